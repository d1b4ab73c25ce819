package logins

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

func (f *fleet) csrf(t *testing.T) {
	masks := f.boot == harness.Boot35 || f.boot == harness.Boot42
	for _, c := range []struct {
		name, path string
		opts       security.Options
	}{
		{"session", "/form", security.Options{}},
		{"cookie", "/cookie/form", security.Options{CSRF: security.CSRFCookie}},
		{"unmasked", "/raw/form", security.Options{UnmaskedTokens: true}},
	} {
		s := f.service(t, c.opts)
		onJava, onGo := f.java+c.path, s.url+"/any/"
		for _, issuer := range []string{"Java", "Go"} {
			t.Run(c.name+" token from "+issuer, func(t *testing.T) {
				b := newBrowser(t)
				b.logInOnGo(s, ann) // leaves no token, so the issuer makes the first
				if issuer == "Java" {
					b.tokenOn(onJava)
				}
				var fromGo security.CSRFToken
				b.inGo(s, func(w http.ResponseWriter, r *http.Request) (err error) {
					fromGo, err = s.CSRFToken(w, r)
					return err
				})
				fromJava := b.tokenOn(onJava)
				want(t, "a difference between the two", fromGo.Value != fromJava, masks && !c.opts.UnmaskedTokens)

				want(t, "Go's answer to Java's form", b.post(onGo, url.Values{"_csrf": {fromJava}}).body, "Go")
				want(t, "Java's answer to Go's form", b.post(onJava, url.Values{fromGo.Parameter: {fromGo.Value}}).body, "ok")
				stranger := newBrowser(t).tokenOn(f.java + "/login")
				for _, target := range []string{onGo, onJava} {
					want(t, "the status without a token", b.post(target, nil).status, http.StatusForbidden)
					want(t, "the status with another's", b.post(target, url.Values{"_csrf": {stranger}}).status, http.StatusForbidden)
				}
				b.header.Set(fromGo.Header, fromJava)
				want(t, "Go's answer to Java's header", b.post(onGo, nil).body, "Go")
				b.header.Set(fromGo.Header, fromGo.Value)
				want(t, "Java's answer to Go's header", b.post(onJava, nil).body, "ok")
			})
		}
	}
}

func (f *fleet) loginFormPostedToGo(t *testing.T) {
	s, b := f.service(t, security.Options{}), newBrowser(t)
	s.mux.Handle("POST /login", s.CSRF().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.Login(w, r, ann); err != nil {
			t.Error(err)
		}
		http.Redirect(w, r, f.java+"/me", http.StatusFound)
	})))
	form := b.loginForm(f, "ann")
	want(t, "the page after the login", b.post(s.url+"/login", form).body, "ann ROLE_USER")
	for _, target := range []string{s.url + "/any/", f.java + "/form"} {
		want(t, "the status with the token from before the login", b.post(target, form).status, http.StatusForbidden)
	}
}
