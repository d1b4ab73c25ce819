package security_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

const rawToken = "3b1f6c52-77aa-4d0e-9c41-5e2d8f90ab13"

var sessionToken = storedCSRF{HeaderName: "X-CSRF-TOKEN", ParameterName: "_csrf", Token: rawToken}

// masked puts text under the pad 0xFF, 0xFE and so on, which needs Base64's URL alphabet.
func masked(text string) string {
	out := make([]byte, 2*len(text))
	for i := range len(text) {
		out[i] = ^byte(i)
		out[len(text)+i] = text[i] ^ out[i]
	}
	return base64.URLEncoding.EncodeToString(out)
}

func (s *site) post(id string, headers ...string) int {
	s.Helper()
	return s.through(s.auth.Authenticated(), request("POST", id, headers...)).Code
}

func (s *site) issue(r *http.Request) (token security.CSRFToken, w *httptest.ResponseRecorder) {
	w = s.serve(r, func(w http.ResponseWriter, r *http.Request) {
		var err error
		token, err = s.auth.CSRFToken(w, r)
		s.must(err)
	})
	return token, w
}

func TestSessionTokens(t *testing.T) {
	for name, c := range map[string]struct {
		opts        security.Options
		raw, masked int
	}{
		"Security 5": {security.Options{Version: "5.7"}, 200, 403},
		"Security 6": {security.Options{Version: "6.5"}, 403, 200},
		"unmasked":   {security.Options{Version: "7.0", UnmaskedTokens: true}, 200, 403},
		"no version": {security.Options{}, 200, 200},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, setup{Options: c.opts})
			id := s.seed(contextName, passwordLogin(ann), csrfName, sessionToken)
			s.equal("raw", s.post(id, "X-CSRF-TOKEN", rawToken), c.raw)
			s.equal("masked", s.post(id, "X-CSRF-TOKEN", masked(rawToken)), c.masked)
			tokenless := s.seed(contextName, passwordLogin(ann))
			for _, wrong := range []string{"", "====", "!", rawToken[1:], masked(rawToken[:35]), masked(rawToken + "0"), masked("4" + rawToken[1:])} {
				s.equal(wrong, s.post(id, "X-CSRF-TOKEN", wrong), 403)
				s.equal(wrong+" where none is stored", s.post(tokenless, "X-CSRF-TOKEN", wrong), 403)
			}
			for method, want := range map[string]int{"GET": 200, "HEAD": 200, "OPTIONS": 200, "TRACE": 200, "PUT": 403, "PATCH": 403, "DELETE": 403, "get": 403} {
				s.equal(method, s.through(s.auth.Authenticated(), request(method, id)).Code, want)
			}
		})
	}
}

func TestTokensInForms(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	id, token := s.seed(csrfName, sessionToken), masked(rawToken)
	for kind, body := range map[string]string{
		"application/x-www-form-urlencoded": "note=hi&_csrf=" + url.QueryEscape(token),
		"multipart/form-data; boundary=b": "--b\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nhi\r\n" +
			"--b\r\nContent-Disposition: form-data; name=\"_csrf\"\r\n\r\n" + token + "\r\n--b--\r\n",
	} {
		// A wrong header is not made good by the field.
		for header, want := range map[string]string{"": "hi", "wrong": ""} {
			r, note := request("POST", id, "Content-Type", kind, "X-CSRF-TOKEN", header), ""
			r.Body = io.NopCloser(strings.NewReader(body))
			s.serve(r, s.auth.CSRF().Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { note = r.FormValue("note") })).ServeHTTP)
			s.equal(kind, note, want)
		}
	}
}

func TestIssuedTokensAreAccepted(t *testing.T) {
	for name, serializer := range loginSerializers {
		for _, opts := range []struct {
			Version string
			WebFlux bool
		}{{"5.7", false}, {"6.5", false}, {"6.5", true}} {
			t.Run(name, func(t *testing.T) {
				s := newSite(t, setup{Options: security.Options{Version: opts.Version}, webFlux: opts.WebFlux, repo: redisrepo.Options{Serializer: serializer}})
				first, w := s.issue(request("GET", ""))
				id := announced(w)
				second, _ := s.issue(request("GET", id))
				s.equal("masked anew", first.Value != second.Value, opts.Version == "6.5")
				s.equal("the servlet attribute", s.open(id).Has(csrfName), !opts.WebFlux)
				_, w = s.issue(request("GET", ""))
				for _, token := range []security.CSRFToken{first, second} {
					s.equal("its own session", s.through(s.auth.CSRF(), request("POST", id, token.Header, token.Value)).Code, 200)
					s.equal("another session", s.through(s.auth.CSRF(), request("POST", announced(w), token.Header, token.Value)).Code, 403)
				}
			})
		}
	}
}

func TestCookieTokens(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Version: "6.5", CSRF: security.CSRFCookie, CookiePath: "/shop"}})
	id := s.logIn("", "ann")
	token, w := s.issue(request("GET", id, "X-Forwarded-Proto", "https"))
	cookie := cookieSet(w, "XSRF-TOKEN")
	s.equal("the cookie", []any{cookie.Path, cookie.Secure, cookie.HttpOnly}, []any{"/shop", true, false})
	for sent, want := range map[string]int{token.Value: 200, cookie.Value: 200, rawToken: 403, "": 403} {
		s.equal(sent, s.post(id, "Cookie", "XSRF-TOKEN="+cookie.Value, "X-XSRF-TOKEN", sent), want)
		s.equal(sent+" with an empty cookie", s.post(id, "Cookie", "XSRF-TOKEN=", "X-XSRF-TOKEN", sent), 403)
	}
	w = s.serve(request("POST", id, "Cookie", "XSRF-TOKEN="+cookie.Value), func(w http.ResponseWriter, r *http.Request) {
		s.must(s.auth.Login(w, r, security.Login{Name: "bob"}))
	})
	s.equal("removed at login", cookieSet(w, "XSRF-TOKEN").MaxAge, -1)
}

func TestOriginCheck(t *testing.T) {
	origins := http.NewCrossOriginProtection()
	if err := origins.AddTrustedOrigin("https://friend.test"); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		opts security.Options
		want []int
	}{
		"chosen":   {security.Options{CSRF: security.CSRFOrigin}, []int{200, 403, 403}},
		"trusting": {security.Options{CSRF: security.CSRFOrigin, Origins: origins}, []int{200, 403, 200}},
		"Identify": {security.Options{Identify: func(*springsession.Session) (*security.User, error) { return &security.User{Name: "ann"}, nil }}, []int{200, 403, 403}},
		"off":      {security.Options{CSRF: security.InsecureNoCSRF}, []int{200, 200, 200}},
	} {
		s := newSite(t, setup{Options: c.opts})
		id := s.seed(contextName, passwordLogin(ann))
		s.equal(name, []int{
			s.post(id, "Sec-Fetch-Site", "same-origin"), s.post(id, "Sec-Fetch-Site", "cross-site"), s.post(id, "Origin", "https://friend.test"),
		}, c.want)
	}
}

func TestOnlyAnIDFromAHeaderSparesTheCheck(t *testing.T) {
	header, err1 := springsession.NewHeaderResolver("X-Auth-Token")
	cookie, err2 := springsession.NewCookieResolver(nil)
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	for _, resolver := range []springsession.IDResolver{springsession.CombineResolvers(header, cookie), springsession.CombineResolvers(cookie, header)} {
		for mode, want := range map[security.CSRFMode]int{security.CSRFDefault: 200, security.CSRFSession: 403} {
			s := newSite(t, setup{Options: security.Options{CSRF: mode}, resolver: resolver})
			id := s.seed(contextName, passwordLogin(ann))
			s.equal("a header", s.post("", "X-Auth-Token", id), want)
			s.equal("a cookie", s.post(id), 403)
			s.equal("a cookie beside a dead header", s.post(id, "X-Auth-Token", rawToken), 403)
		}
	}
}
