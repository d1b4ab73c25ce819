package security

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A Guard decides whether a request may go on. Use it with [Guard.Handler], or with
// Require in the gin and echo adapters, behind the session middleware.
//
// Every guard also checks for forged requests; see [CSRFMode]. A refusal is a 401
// without a login and a 403 with one, unless [Options] say otherwise.
type Guard struct {
	auth  *Auth
	check func(*User) error // nil if no login is needed
}

// Authenticated admits anyone who is logged in.
func (a *Auth) Authenticated() Guard { return Guard{a, func(*User) error { return nil }} }

// FullyAuthenticated is like [Auth.Authenticated], but a user whom only the
// remember-me cookie identifies must log in again.
func (a *Auth) FullyAuthenticated() Guard {
	return Guard{a, func(u *User) error {
		if u.Kind == RememberMe {
			return fmt.Errorf("%w: only remembered", ErrNotLoggedIn)
		}
		return nil
	}}
}

// Role admits users who have any of the roles.
func (a *Auth) Role(roles ...string) Guard { return a.anyOf(roles, (*User).HasRole) }

// Authority admits users who have any of the authorities.
func (a *Auth) Authority(authorities ...string) Guard {
	return a.anyOf(authorities, (*User).HasAuthority)
}

// CSRF admits anyone, but checks for forged requests. Put it on a login form's target.
func (a *Auth) CSRF() Guard { return Guard{auth: a} }

func (a *Auth) anyOf(names []string, has func(*User, string) bool) Guard {
	names = slices.Clone(names)
	return Guard{a, func(u *User) error {
		if !slices.ContainsFunc(names, func(name string) bool { return has(u, name) }) {
			return ErrForbidden
		}
		return nil
	}}
}

// Handler returns next behind the guard.
func (g Guard) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.Allow(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

// Allow reports whether r may go on. If not, it has written the response.
func (g Guard) Allow(w http.ResponseWriter, r *http.Request) bool {
	a, err := g.auth, g.decide(r)
	if err == nil {
		return true
	}
	if errors.Is(err, errUnreadable) || StatusCode(err) == http.StatusInternalServerError {
		a.sessions.Logger().ErrorContext(r.Context(), "cannot tell who is logged in", "error", err)
	}
	if errors.Is(err, ErrEvicted) {
		_ = a.Logout(w, r) // as Java does; a failure replaces the response
	}
	if a.opts.LoginURL != "" && errors.Is(err, ErrNotLoggedIn) && isNavigation(r) {
		if err := a.saveRequest(r); err != nil && !errors.Is(err, springsession.ErrUnavailable) {
			a.sessions.Logger().WarnContext(r.Context(), "cannot store where to return after the login", "error", err)
		}
		http.Redirect(w, r, a.opts.LoginURL, http.StatusFound)
		return false
	}
	a.opts.Denied(w, r, err)
	return false
}

func (g Guard) decide(r *http.Request) error {
	if g.check == nil {
		return g.auth.checkCSRF(r)
	}
	user, err := g.auth.User(r.Context())
	if err == nil {
		err = g.check(user)
	}
	if err == nil {
		err = g.auth.checkCSRF(r)
	}
	if err == nil && g.auth.opts.LoginURL != "" {
		g.auth.forgetRequest(user.session, r)
	}
	return err
}
