package logins

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A browser follows redirects and keeps cookies, which all loopback ports share.
type browser struct {
	t      *testing.T
	client *http.Client
	header http.Header
	// received holds the last cookie of each name, with its attributes.
	received map[string]*http.Cookie
}

type page struct {
	status    int
	url, body string
}

var site = &url.URL{Scheme: "http", Host: "127.0.0.1", Path: "/"}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	jar, err := cookiejar.New(nil)
	must(t, err)
	b := &browser{t: t, header: http.Header{"Accept": {"text/html"}}, received: map[string]*http.Cookie{}}
	b.client = &http.Client{Jar: recordingJar{jar, b.received}}
	return b
}

type recordingJar struct {
	http.CookieJar
	received map[string]*http.Cookie
}

func (j recordingJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	for _, cookie := range cookies {
		j.received[cookie.Name] = cookie
	}
	j.CookieJar.SetCookies(u, cookies)
}

func (b *browser) get(target string) page {
	b.t.Helper()
	return b.send(http.MethodGet, target, nil)
}

func (b *browser) post(target string, form url.Values) page {
	b.t.Helper()
	return b.send(http.MethodPost, target, form)
}

func (b *browser) send(method, target string, form url.Values) page {
	b.t.Helper()
	r, err := http.NewRequestWithContext(b.t.Context(), method, target, strings.NewReader(form.Encode()))
	must(b.t, err)
	if r.Header = b.header.Clone(); method == http.MethodPost {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := b.client.Do(r)
	must(b.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(b.t, err)
	return page{response.StatusCode, response.Request.URL.String(), string(body)}
}

// inGo runs handle as the service's handler for one request from this browser.
func (b *browser) inGo(s *service, handle func(http.ResponseWriter, *http.Request) error) {
	b.t.Helper()
	r, w := httptest.NewRequestWithContext(b.t.Context(), http.MethodGet, s.url+"/", nil), httptest.NewRecorder()
	for _, cookie := range b.client.Jar.Cookies(site) {
		r.AddCookie(cookie)
	}
	var err error
	s.sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { err = handle(w, r) })).ServeHTTP(w, r)
	must(b.t, err)
	want(b.t, "the status from Go", w.Code, http.StatusOK)
	response := w.Result()
	must(b.t, response.Body.Close())
	b.client.Jar.SetCookies(site, response.Cookies())
}

func (b *browser) logInOnGo(s *service, l security.Login) {
	b.t.Helper()
	b.inGo(s, func(w http.ResponseWriter, r *http.Request) error { return s.Login(w, r, l) })
}

var hiddenToken = regexp.MustCompile(`name="_csrf" type="hidden" value="([^"]+)"`)

// tokenOn returns the CSRF token of the form that Java renders at target.
func (b *browser) tokenOn(target string) string {
	b.t.Helper()
	p := b.get(target)
	match := hiddenToken.FindStringSubmatch(p.body)
	if match == nil {
		b.t.Fatalf("no form at %s: %+v", target, p)
	}
	return match[1]
}

// loginForm fills in the form on Java's login page, and ticks the given boxes.
func (b *browser) loginForm(f *fleet, name string, boxes ...string) url.Values {
	b.t.Helper()
	form := url.Values{"username": {name}, "password": {"secret"}, "_csrf": {b.tokenOn(f.java + "/login")}}
	for _, box := range boxes {
		form.Set(box, "on")
	}
	return form
}

func (b *browser) logInOnJava(f *fleet, name string, boxes ...string) page {
	b.t.Helper()
	return b.post(f.java+"/login", b.loginForm(f, name, boxes...))
}

// session loads the browser's session afresh.
func (b *browser) session(s *service) *springsession.Session {
	b.t.Helper()
	cookie := b.received["SESSION"]
	if cookie == nil {
		b.t.Fatal("the browser has no session")
	}
	id, err := base64.StdEncoding.DecodeString(cookie.Value)
	must(b.t, err)
	session, err := s.sessions.Open(b.t.Context(), string(id))
	must(b.t, err)
	return session
}

// wantUser checks who Go finds. Factors, which vary by release, are left to wantAgreement.
func (b *browser) wantUser(s *service, kind security.Kind, name string, authorities ...string) *security.User {
	b.t.Helper()
	user, err := s.UserOf(b.session(s))
	must(b.t, err)
	want(b.t, "the kind", user.Kind, kind)
	found := slices.DeleteFunc(slices.Clone(user.Authorities), func(a string) bool { return strings.HasPrefix(a, "FACTOR_") })
	want(b.t, "the user", describe(user.Name, found), describe(name, authorities))
	return user
}

// wantAgreement checks that Java finds the same name and authorities.
func (b *browser) wantAgreement(f *fleet, user *security.User) {
	b.t.Helper()
	want(b.t, "the user in Java", b.get(f.java+"/me").body, describe(user.Name, user.Authorities))
}

func describe(name string, authorities []string) string {
	return name + " " + strings.Join(slices.Sorted(slices.Values(authorities)), ",")
}

// changeID changes the session's ID in Go, and checks that the user's index has the new one alone.
func (b *browser) changeID(s *service, name string) {
	b.t.Helper()
	before := b.session(s).ID()
	b.inGo(s, func(_ http.ResponseWriter, r *http.Request) error {
		session, err := springsession.FromContext(r.Context())
		if err != nil {
			return err
		}
		return session.ChangeID()
	})
	after := b.session(s).ID()
	indexed, err := s.sessions.UserSessions(b.t.Context(), name)
	must(b.t, err)
	if after == before || len(indexed) != 1 || indexed[0].ID() != after {
		b.t.Errorf("after a change from %s to %s, the index has %d sessions", before, after, len(indexed))
	}
}
