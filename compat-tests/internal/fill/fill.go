// Package fill stores the logged-in sessions that the benchmarks work on.
package fill

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Profile is the attribute that brings a logged-in session to about 2 KB.
var Profile = strings.Repeat("x", 400)

// Logins stores count sessions as Spring Security 6.5 would, the i-th for user(i), and returns their IDs.
func Logins(ctx context.Context, sessions *springsession.Manager, count int, user func(i int) string) ([]string, error) {
	auth, err := security.New(sessions, security.Options{Version: "6.5"})
	if err != nil {
		return nil, err
	}
	ids := make([]string, count)
	return ids, Parallel(ctx, count, func(i int) error {
		s, err := sessions.Create(ctx)
		if err != nil {
			return err
		}
		ids[i] = s.ID()
		r := (&http.Request{RemoteAddr: "127.0.0.1:1"}).WithContext(springsession.NewContext(ctx, s))
		return errors.Join(s.Set("note", "none"), s.Set("profile", Profile),
			auth.Login(nil, r, security.Login{Name: user(i), Authorities: []string{"ROLE_USER"}}))
	})
}

// Parallel calls do for 0 to count-1 from 32 goroutines, until one fails.
func Parallel(ctx context.Context, count int, do func(i int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range 32 {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					fail(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
