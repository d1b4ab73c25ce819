package springsession_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func causeOf(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(10 * time.Second):
		return nil
	}
}

func TestWatchEndsWithTheSession(t *testing.T) {
	errBanned := errors.New("banned")
	for name, tc := range map[string]struct {
		end  func(other *springsession.Session) error
		want error
	}{
		"logout":    {func(s *springsession.Session) error { return s.Invalidate(t.Context()) }, springsession.ErrEnded},
		"ID change": {func(s *springsession.Session) error { return errors.Join(s.ChangeID(), s.Save(t.Context())) }, springsession.ErrEnded},
		"expiry": {func(s *springsession.Session) error {
			return errors.Join(s.SetTimeout(time.Second), s.Save(t.Context()))
		}, springsession.ErrEnded},
		"check": {func(s *springsession.Session) error { return errors.Join(s.Set("banned", true), s.Save(t.Context())) }, errBanned},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, springsession.Options{})
			id := a.stored()
			ctx, cancel := a.open(id).Watch(t.Context(), &springsession.WatchOptions{
				Interval: 10 * time.Millisecond,
				Check: func(s *springsession.Session) error {
					if s.Has("banned") {
						return errBanned
					}
					return nil
				},
			})
			defer cancel()
			ok(t, ctx.Err(), tc.end(a.open(id)))
			if err := causeOf(ctx); !errors.Is(err, tc.want) {
				t.Errorf("cause = %v, want %v", err, tc.want)
			}
		})
	}
}

func TestKeepAliveRenewsUntilTheMaximumAge(t *testing.T) {
	a := newApp(t, springsession.Options{MaxAge: 2500 * time.Millisecond})
	s := must(a.Create(t.Context()))
	ok(t, s.SetTimeout(2*time.Second))
	var renewed bool
	ctx, cancel := s.Watch(t.Context(), &springsession.WatchOptions{KeepAlive: true, Check: func(now *springsession.Session) error {
		renewed = now.LastAccessed().After(now.Created())
		return nil
	}})
	defer cancel()
	if err := causeOf(ctx); !errors.Is(err, springsession.ErrEnded) || !renewed {
		t.Errorf("cause = %v, renewed = %v", err, renewed)
	}
}
