package security

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// failureAttribute holds the exception of a failed Java login.
const failureAttribute = "SPRING_SECURITY_LAST_EXCEPTION"

// A Login describes a user whose credentials the caller has checked.
type Login struct {
	Name string
	// Authorities are whole, so a role has its prefix: "ROLE_USER".
	Authorities []string

	// Principal is what Java code gets from getPrincipal. The default is Spring
	// Security's User. If that code casts it to a class of its own, give a struct
	// that declares the class; its [springsession.NameRule] must yield Name.
	Principal any

	// Factors, such as "FACTOR_PASSWORD", are for Spring Security 7 rules that demand
	// one. An older node cannot read a session that has any.
	Factors []string

	// Remember keeps the user logged in for 30 idle days; see [springsession.Session.Remember].
	Remember bool
}

// Login logs a user in as Spring Security's form login does once the password has
// matched: it applies the session limit, changes the session's ID or creates a
// session, drops the CSRF token, stores the context, and saves. It needs
// [Options.Version], and must be called before the response begins.
func (a *Auth) Login(w http.ResponseWriter, r *http.Request, l Login) error {
	switch {
	case a.opts.Identify != nil:
		return errors.New("security: with Options.Identify a login is the application's own: call ChangeID and set its attribute")
	case !a.version.named():
		return errNoVersion
	case l.Name == "" || slices.Contains(l.Authorities, "") || slices.Contains(l.Factors, ""):
		return errors.New("security: a login's name and authorities must not be empty")
	case len(l.Factors) > 0 && a.version < 700:
		return errors.New("security: factors need Spring Security 7")
	}
	ctx := r.Context()
	current, err := springsession.FromContext(ctx)
	if err == nil && evicted(current) {
		current, err = nil, current.Invalidate(ctx)
	}
	if err != nil && !errors.Is(err, springsession.ErrNoSession) {
		return err
	}
	details := details{remoteAddress: r.RemoteAddr}
	if host, _, err := net.SplitHostPort(r.RemoteAddr); err == nil {
		details.remoteAddress = host
	}
	if current != nil {
		details.sessionID = current.ID()
	}
	context, err := a.encodeContext(&l, details)
	if err != nil {
		return err
	}
	surplus, err := a.surplus(ctx, l.Name, details.sessionID)
	if err != nil {
		return err
	}

	s := current
	if s == nil {
		s, err = springsession.Start(ctx)
	} else if !s.IsNew() {
		err = s.ChangeID()
	}
	if err != nil {
		return err
	}
	if err := evict(ctx, surplus); err != nil {
		return err
	}
	return a.store(w, r, s, &l, context)
}

func (a *Auth) store(w http.ResponseWriter, r *http.Request, s *springsession.Session, l *Login, context []byte) error {
	errs := []error{a.dropToken(w, r, s)}
	if s.Has(failureAttribute) {
		errs = append(errs, s.Remove(failureAttribute))
	}
	// Such an attribute would keep the session indexed under an earlier user.
	for _, name := range []string{login.NameAttribute, login.ShortNameAttribute} {
		if s.Has(name) {
			errs = append(errs, s.Replace(name, l.Name))
		}
	}
	if l.Remember {
		errs = append(errs, s.Remember())
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	if err := s.SetRaw(login.ContextAttribute, context); err != nil {
		return err
	}
	return s.Save(r.Context())
}

// surplus returns the sessions that must go for the user to log in on the current one.
func (a *Auth) surplus(ctx context.Context, name, currentID string) ([]*springsession.Session, error) {
	if a.opts.MaxSessions == 0 {
		return nil, nil
	}
	others, err := a.sessions.UserSessions(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("security: counting sessions for MaxSessions: %w", err)
	}
	others = slices.DeleteFunc(others, func(s *springsession.Session) bool { return s.ID() == currentID || evicted(s) })
	excess := len(others) + 1 - a.opts.MaxSessions
	switch {
	case excess <= 0:
		return nil, nil
	case a.opts.RefuseOverLimit:
		return nil, ErrTooManySessions
	}
	slices.SortFunc(others, func(a, b *springsession.Session) int { return a.LastAccessed().Compare(b.LastAccessed()) })
	return others[:excess], nil
}

// evict marks sessions rather than deleting them, so that Java can tell their user why.
func evict(ctx context.Context, sessions []*springsession.Session) error {
	for _, s := range sessions {
		err := s.Replace(evictedAttribute, true)
		if err == nil {
			err = s.Save(ctx)
		}
		if err != nil && !errors.Is(err, springsession.ErrEnded) {
			return err
		}
	}
	return nil
}

// Logout ends the request's session for Go and Java, even if the client has hung
// up. It also removes Spring Security's remember-me cookie, with which Java would
// log the user straight back in. Without a session it is no error.
func (a *Auth) Logout(w http.ResponseWriter, r *http.Request) error {
	ctx := context.WithoutCancel(r.Context())
	s, err := springsession.FromContext(ctx)
	if err == nil {
		err = s.Invalidate(ctx)
	}
	if err != nil && !errors.Is(err, springsession.ErrNoSession) {
		return err
	}
	if _, err := r.Cookie("remember-me"); err == nil {
		a.setCookie(w, r, "remember-me", "")
	}
	return a.dropToken(w, r, nil)
}
