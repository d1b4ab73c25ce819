package logins

import (
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession/security"
)

const savedRequestAttribute = "SPRING_SECURITY_SAVED_REQUEST"

func (f *fleet) loginURL(t *testing.T) {
	s := f.service(t, security.Options{LoginURL: f.java + "/login"})
	for _, target := range []string{"/any/", "/any/caf%C3%A9%20menu?q=a%26b+c&page=2&flag"} {
		b := newBrowser(t)
		want(t, "where Go's guard leads", b.get(s.url+target).url, f.java+"/login")
		want(t, "a saved request before the login", b.session(s).Has(savedRequestAttribute), true)
		want(t, "the page after the login", b.logInOnJava(f, "ann"), page{http.StatusOK, s.url + target, "Go"})
		want(t, "a saved request afterwards", b.session(s).Has(savedRequestAttribute), false)
	}

	// Java compares each of its own requests with the saved one, and must cope with Go's.
	b := newBrowser(t)
	b.get(s.url + "/any/?q=1")
	b.logInOnGo(s, ann)
	for _, target := range []string{"/me", "/me?continue"} {
		want(t, "Java's answer beside Go's saved request", b.get(f.java+target).body, "ann ROLE_USER")
	}
}

func (f *fleet) savedByJava(t *testing.T) {
	s, target := f.service(t, security.Options{}), f.java+"/me?q=a%26b&page=2"
	reference := newBrowser(t)
	reference.get(target)
	// From Security 6, Java adds a marker by which it knows the request when it comes back.
	want(t, "where Java's own login leads", strings.TrimSuffix(reference.logInOnJava(f, "ann").url, "&continue"), target)

	b := newBrowser(t)
	want(t, "where Java's rule leads", b.get(target).url, f.java+"/login")
	b.logInOnGo(s, ann)
	for _, expected := range []string{target, ""} {
		b.inGo(s, func(_ http.ResponseWriter, r *http.Request) error {
			saved, err := s.TakeSavedURL(r.Context())
			want(t, "the saved URL", saved, expected)
			return err
		})
	}
	want(t, "Java's answer there", b.get(target).body, "ann ROLE_USER")

	session := b.session(s)
	must(t, session.Replace(savedRequestAttribute, map[string]string{"redirectUrl": target}))
	must(t, session.Save(t.Context()))
	b.inGo(s, func(_ http.ResponseWriter, r *http.Request) error {
		if saved, err := s.TakeSavedURL(r.Context()); err == nil {
			t.Errorf("a saved request of another class gives the URL %q", saved)
		}
		return nil
	})
}
