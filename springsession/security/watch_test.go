package security_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// watchLogin watches a session's login, and returns once a reading has found it in order.
func (s *site) watchLogin(id string, check func(*springsession.Session) error) (context.Context, context.CancelFunc) {
	s.Helper()
	read := make(chan struct{}, 1)
	ctx, cancel := s.auth.Watch(springsession.NewContext(s.Context(), s.open(id)), &springsession.WatchOptions{
		Interval: 5 * time.Millisecond,
		Check: func(session *springsession.Session) error {
			select {
			case read <- struct{}{}:
			default:
			}
			return check(session)
		},
	})
	select {
	case <-read:
	case <-ctx.Done():
		s.Fatalf("the watch ended by itself: %v", context.Cause(ctx))
	}
	return ctx, cancel
}

func (s *site) causeOf(ctx context.Context) error {
	s.Helper()
	select {
	case <-ctx.Done():
	case <-time.After(30 * time.Second):
		s.Fatal("the watch goes on")
	}
	return context.Cause(ctx)
}

func TestWatchEndsWithTheLogin(t *testing.T) {
	errBanned := errors.New("banned")
	tests := map[string]struct {
		change func(*site, *springsession.Session) error
		want   error
	}{
		"logout": {func(_ *site, session *springsession.Session) error {
			return session.SetTimeout(0)
		}, springsession.ErrEnded},
		"the login is removed": {func(_ *site, session *springsession.Session) error {
			return session.Remove(contextName)
		}, security.ErrNotLoggedIn},
		"eviction": {func(_ *site, session *springsession.Session) error {
			return session.Set(evictedName, true)
		}, security.ErrEvicted},
		"another user under the same ID": {func(s *site, session *springsession.Session) error {
			other, err := s.open(s.logIn("", "bob")).Raw(contextName)
			return errors.Join(err, session.SetRaw(contextName, other))
		}, security.ErrNotLoggedIn},
		"the caller's check": {func(_ *site, session *springsession.Session) error {
			return session.Set("banned", true)
		}, errBanned},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, versioned("6.5"))
			id := s.logIn("", "alice")
			ctx, cancel := s.watchLogin(id, func(session *springsession.Session) error {
				if session.Has("banned") {
					return errBanned
				}
				return nil
			})
			defer cancel()
			session := s.open(id)
			s.must(test.change(s, session))
			s.must(session.Save(t.Context()))
			s.wantError(s.causeOf(ctx), test.want)
		})
	}
}

func TestWatchOutlastsOtherChangesUntilItIsCancelled(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	id := s.logIn("", "alice")
	noticed, notice := context.WithTimeout(t.Context(), time.Minute)
	defer notice()
	ctx, cancel := s.watchLogin(id, func(session *springsession.Session) error {
		if session.Has("cart") {
			notice()
		}
		return nil
	})
	session := s.open(id)
	s.must(errors.Join(session.Set("cart", "book"), session.Save(t.Context())))
	s.wantError(s.causeOf(noticed), context.Canceled)
	s.must(ctx.Err())

	cancel()
	s.wantError(s.causeOf(ctx), context.Canceled)
	s.equal("the user", s.userOf(s.open(id)).Name, "alice")
}

func TestWatchWithoutALoginHasEndedAlready(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	for name, id := range map[string]string{"no session": "", "no login": s.seed("cart", "book")} {
		var cause error
		s.serve(request("GET", id), func(_ http.ResponseWriter, r *http.Request) {
			ctx, cancel := s.auth.Watch(r.Context(), nil)
			defer cancel()
			cause = context.Cause(ctx)
		})
		s.equal("ErrNotLoggedIn with "+name, errors.Is(cause, security.ErrNotLoggedIn), true)
	}
}
