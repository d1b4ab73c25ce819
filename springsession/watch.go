package springsession

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// WatchOptions configure [Session.Watch].
type WatchOptions struct {
	// KeepAlive renews the session for as long as it is watched, so that an open
	// connection counts as activity. [Options.MaxAge] still applies.
	KeepAlive bool
	// Interval is how often the session is read. The default is 5 seconds.
	Interval time.Duration
	// Check is given the session as each reading finds it. An error ends the context.
	Check func(*Session) error
}

// Watch returns a context that ends when the session does, for WebSocket and
// event-stream handlers. Its [context.Cause] is then [ErrEnded], also if another
// request has changed the session's ID. Call cancel when done. opts may be nil.
//
// Watch saves the session and then reads it at intervals, so it needs no keyspace
// events; with them it hears sooner. While Redis fails, the context lasts until the
// session would have expired.
func (s *Session) Watch(ctx context.Context, opts *WatchOptions) (_ context.Context, cancel context.CancelFunc) {
	if e, request, err := exchangeOf(ctx); err == nil && e == s.exchange {
		ctx = request // not a framework's own context, which is pooled
	}
	ctx, end := context.WithCancelCause(ctx)
	o := *cmp.Or(opts, &WatchOptions{})
	if o.Interval <= 0 {
		o.Interval = 5 * time.Second
	}
	if err := s.Save(ctx); err != nil {
		end(err)
		return ctx, func() {}
	}
	wake, stop := make(chan struct{}, 1), func() {}
	if notifier, ok := s.manager.given.(interface {
		Notify(id string, wake chan<- struct{}) (stop func())
	}); ok {
		stop = notifier.Notify(s.storedID(), wake)
	}
	go func() {
		defer stop()
		end(s.watch(ctx, &o, wake))
	}()
	return ctx, func() { end(nil) }
}

func (s *Session) watch(ctx context.Context, o *WatchOptions, wake <-chan struct{}) error {
	m := s.manager
	timeout, accessed := s.Timeout(), s.LastAccessed()
	for {
		wait := o.Interval
		if timeout > 0 {
			wait = min(wait, timeout/3)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-time.After(wait):
		}
		id := s.storedID()
		rec, err := m.repo.Load(ctx, id, Access{Passive: !o.KeepAlive, RenewInterval: timeout.Abs() / 3, MaxAge: m.access.MaxAge})
		switch {
		case errors.Is(err, ErrNoSession) && id == s.storedID():
			return ErrEnded
		case errors.Is(err, ErrNoSession): // its own handler has just changed the ID
		case errors.Is(err, ErrUnavailable) && (timeout < 0 || time.Since(accessed) < timeout):
		case err != nil:
			return err
		default:
			timeout, accessed = rec.Timeout, rec.LastAccessed
			if o.Check != nil {
				if err := o.Check(m.loaded(ctx, rec, nil)); err != nil {
					return err
				}
			}
		}
	}
}

func (s *Session) storedID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored.ID
}
