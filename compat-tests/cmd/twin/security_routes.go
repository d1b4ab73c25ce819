package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// logins serves the routes that Spring Security serves or guards in the Java twin.
type logins struct {
	auth     *security.Auth
	sessions *springsession.Manager
	factors  []string
}

func newLogins(c config, sessions *springsession.Manager) (logins, error) {
	auth, err := security.New(sessions, security.Options{
		Version:         c.security,
		CSRF:            security.CSRFSession, // as in Java, even if the ID comes in a header
		MaxSessions:     c.maxSessions,
		RefuseOverLimit: c.refuseOverLimit,
		Denied:          func(w http.ResponseWriter, _ *http.Request, err error) { w.WriteHeader(security.StatusCode(err)) },
	})
	if err != nil {
		return logins{}, fmt.Errorf("-security or -max-sessions: %w", err)
	}
	l := logins{auth: auth, sessions: sessions}
	if strings.HasPrefix(c.security, "7.") && !strings.HasPrefix(c.layout, "reactive") {
		l.factors = []string{"FACTOR_PASSWORD"} // which its servlet form login grants
	}
	return l, nil
}

func (l logins) routes() []route {
	return []route{
		{http.MethodPost, "/login", l.login, nil},
		{http.MethodPost, "/logout", l.logout, nil},
		{http.MethodGet, "/me", l.me, nil}, // a guard would look at the login a second time
		{http.MethodGet, "/admin", ok, new(l.auth.Role("ADMIN"))},
		{http.MethodGet, "/csrf", l.csrf, new(l.auth.Authenticated())},
		{http.MethodPost, "/guarded", ok, new(l.auth.Authenticated())},
		{http.MethodGet, "/sessions/{name}", l.userSessions, nil},
	}
}

func (l logins) login(c call) (string, error) {
	// Spring Security renews the session before it checks the password.
	if _, err := c.session(); err != nil && !errors.Is(err, springsession.ErrNoSession) {
		return "", err
	}
	r := c.request()
	login := security.Login{Name: strings.TrimSpace(r.FormValue("username")), Authorities: []string{"ROLE_USER"}, Factors: l.factors}
	if login.Name == "" || r.FormValue("password") != "secret" {
		return "", unauthorized
	}
	if login.Name == "admin" {
		login.Authorities = append(login.Authorities, "ROLE_ADMIN")
	}
	return "", l.auth.Login(c.writer(), r, login)
}

func (l logins) logout(c call) (string, error) { return "", l.auth.Logout(c.writer(), c.request()) }

func (l logins) me(c call) (string, error) {
	user, err := l.auth.User(c.request().Context())
	if err != nil {
		return "", err
	}
	roles := slices.DeleteFunc(user.Authorities, func(authority string) bool { return !strings.HasPrefix(authority, "ROLE_") })
	slices.Sort(roles)
	return user.Name + " " + strings.Join(roles, ","), nil
}

func (l logins) csrf(c call) (string, error) {
	token, err := l.auth.CSRFToken(c.writer(), c.request())
	return token.Value, err
}

func (l logins) userSessions(c call) (string, error) {
	sessions, err := l.sessions.UserSessions(c.request().Context(), c.name())
	if errors.Is(err, springsession.ErrNoIndex) {
		return "", notFound
	}
	ids := make([]string, len(sessions))
	for i, s := range sessions {
		ids[i] = s.ID()
	}
	return sortedLines(ids), err
}
