package security

import (
	"cmp"
	"context"
	"fmt"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Watch is [springsession.Session.Watch] for the request's login: the context also
// ends, with [ErrNotLoggedIn] as its cause, when the session lives on but the user
// has been logged out, evicted or replaced by another. If nobody is logged in it has
// ended already. opts may be nil.
func (a *Auth) Watch(ctx context.Context, opts *springsession.WatchOptions) (_ context.Context, cancel context.CancelFunc) {
	user, err := a.User(ctx)
	if err != nil {
		ctx, end := context.WithCancelCause(context.WithoutCancel(ctx))
		end(err)
		return ctx, func() {}
	}
	o := *cmp.Or(opts, &springsession.WatchOptions{})
	check := o.Check
	o.Check = func(s *springsession.Session) error {
		switch now, err := a.UserOf(s); {
		case err != nil:
			return err
		case now.Name != user.Name:
			return fmt.Errorf("%w: another user has logged in", ErrNotLoggedIn)
		case check != nil:
			return check(s)
		}
		return nil
	}
	return user.session.Watch(ctx, &o)
}
