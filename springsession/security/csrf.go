package security

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/forwarded"
	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// A CSRFMode is a way to tell forged requests from the user's own. GET, HEAD,
// OPTIONS and TRACE are never checked.
type CSRFMode int

const (
	// CSRFDefault is CSRFSession or, with [Options.Identify], CSRFOrigin. It leaves out
	// requests whose session ID came in a header, which no other site can forge.
	CSRFDefault CSRFMode = iota
	// CSRFSession expects the token that is kept in the session, Spring Security's default.
	CSRFSession
	// CSRFCookie expects the token of the XSRF-TOKEN cookie, like CookieCsrfTokenRepository.
	CSRFCookie
	// CSRFOrigin needs no token: [http.CrossOriginProtection] refuses what browsers
	// send from other origins. Use it if the Java side has switched tokens off.
	CSRFOrigin
	// InsecureNoCSRF checks nothing.
	InsecureNoCSRF
)

const (
	csrfCookie    = "XSRF-TOKEN"
	csrfParameter = "_csrf"
)

// A CSRFToken is what a page must send back with its next unsafe request.
type CSRFToken struct {
	// Header and Parameter name the request header and the form field; either will do.
	Header    string `java:"headerName"`
	Parameter string `java:"parameterName"`
	Value     string `java:"token"`
}

func (a *Auth) tokenAttribute() string {
	if a.webFlux {
		return login.Package + "web.server.csrf.WebSessionServerCsrfTokenRepository.CSRF_TOKEN"
	}
	return login.Package + "web.csrf.HttpSessionCsrfTokenRepository.CSRF_TOKEN"
}

func (a *Auth) csrfMode() CSRFMode {
	if a.opts.Identify != nil {
		return cmp.Or(a.opts.CSRF, CSRFOrigin)
	}
	return cmp.Or(a.opts.CSRF, CSRFSession)
}

func (a *Auth) masks() bool { return a.version >= 600 && !a.opts.UnmaskedTokens }

// CSRFToken returns the token for a form or script to send, which Go and Java both
// accept. If there is none it creates one and, to keep it in, a session or a
// cookie. From Spring Security 6 the value is masked anew on each call.
func (a *Auth) CSRFToken(w http.ResponseWriter, r *http.Request) (CSRFToken, error) {
	if !a.version.named() {
		return CSRFToken{}, errNoVersion
	}
	token, err := a.storedToken(r)
	if err == nil && token.Value == "" {
		token, err = a.issueToken(w, r)
	}
	if err != nil {
		return CSRFToken{}, err
	}
	if a.masks() {
		token.Value = mask(token.Value)
	}
	return token, nil
}

// storedToken returns a token without a Value if there is none.
func (a *Auth) storedToken(r *http.Request) (CSRFToken, error) {
	if a.csrfMode() == CSRFCookie {
		token := CSRFToken{Header: "X-XSRF-TOKEN", Parameter: csrfParameter}
		if cookie, err := r.Cookie(csrfCookie); err == nil {
			token.Value = cookie.Value
		}
		return token, nil
	}
	var token CSRFToken
	s, err := springsession.FromContext(r.Context())
	if err == nil {
		err = s.Get(a.tokenAttribute(), &token)
	}
	if errors.Is(err, springsession.ErrNoSession) || errors.Is(err, springsession.ErrNoAttribute) {
		return CSRFToken{}, nil
	}
	return token, err
}

func (a *Auth) issueToken(w http.ResponseWriter, r *http.Request) (CSRFToken, error) {
	if a.csrfMode() == CSRFCookie {
		a.setCookie(w, r, csrfCookie, sessionid.New())
		return a.storedToken(r)
	}
	s, err := springsession.Start(r.Context())
	if err != nil {
		return CSRFToken{}, err
	}
	token := CSRFToken{Header: "X-CSRF-TOKEN", Parameter: csrfParameter, Value: sessionid.New()}
	return token, s.Replace(a.tokenAttribute(), a.tokenBuilder(token))
}

// dropToken makes a token from before a login or logout worthless.
func (a *Auth) dropToken(w http.ResponseWriter, r *http.Request, s *springsession.Session) error {
	if _, err := r.Cookie(csrfCookie); err == nil && a.csrfMode() == CSRFCookie {
		a.setCookie(w, r, csrfCookie, "")
	}
	if s != nil && s.Has(a.tokenAttribute()) {
		return s.Remove(a.tokenAttribute())
	}
	return nil
}

// setCookie sets one of Spring Security's cookies or, with no value, removes it.
// The request is changed to match, so that the rest of its handling sees the same.
func (a *Auth) setCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	cookie := &http.Cookie{Name: name, Value: value, Path: a.opts.CookiePath, Secure: forwarded.Scheme(r) == "https"}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
	r.Header["Cookie"] = append([]string{name + "=" + value}, r.Header["Cookie"]...)
}

func (a *Auth) checkCSRF(r *http.Request) error {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
		return nil
	}
	if a.opts.CSRF == InsecureNoCSRF || a.opts.CSRF == CSRFDefault && springsession.IDInHeader(r.Context()) {
		return nil
	}
	if a.csrfMode() == CSRFOrigin {
		if err := a.opts.Origins.Check(r); err != nil {
			return fmt.Errorf("%w: %w", ErrCSRF, err)
		}
		return nil
	}
	token, err := a.storedToken(r)
	if err != nil {
		return err
	}
	if token.Value == "" {
		return fmt.Errorf("%w: no token has been issued", ErrCSRF)
	}
	sent := r.Header.Get(token.Header)
	if sent == "" {
		sent = r.FormValue(token.Parameter)
	}
	// Scripts copy the cookie's token as it is, beside forms that carry it masked.
	either := !a.version.named() || a.csrfMode() == CSRFCookie
	if (either || !a.masks()) && equal(sent, token.Value) || (either || a.masks()) && equal(unmask(sent), token.Value) {
		return nil
	}
	return fmt.Errorf("%w: the token is missing or wrong", ErrCSRF)
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// mask returns random bytes followed by the token XORed with them, so that a
// compressed page does not give the token away.
func mask(token string) string {
	masked := make([]byte, 2*len(token))
	_, _ = rand.Read(masked[:len(token)]) // documented never to fail
	subtle.XORBytes(masked[len(token):], masked[:len(token)], []byte(token))
	return base64.URLEncoding.EncodeToString(masked)
}

// unmask returns "" for what is not a masked token.
func unmask(sent string) string {
	masked, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(sent, "="))
	if err != nil || len(masked)%2 != 0 {
		return ""
	}
	token := masked[len(masked)/2:]
	subtle.XORBytes(token, token, masked[:len(token)])
	return string(token)
}
