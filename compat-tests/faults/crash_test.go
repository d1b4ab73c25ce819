package faults

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A fuse lets a number of commands reach Redis and no more, as if the process had then died.
type fuse struct {
	pipelinesOnly
	left atomic.Int64
}

func (f *fuse) blown() bool { return f.left.Load() < 0 }

func (f *fuse) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		over := -int(f.left.Add(-int64(len(commands))))
		if over <= 0 {
			return next(ctx, commands)
		}
		if over < len(commands) {
			_ = next(ctx, commands[:len(commands)-over])
		}
		err := errors.New("the process has died")
		for _, command := range commands {
			command.SetErr(err)
		}
		return err
	}
}

func TestCrashAfterAnyCommandLeavesWholeSessionsInTheIndex(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		healthy := st.newNode(requestsOnly())
		for limit, crashed := 0, true; crashed && !t.Failed(); limit++ {
			must(t, st.redis.FlushAll(t.Context()).Err())
			n, f := st.newNode(requestsOnly()), new(fuse)
			must(t, n.client.Ping(t.Context()).Err()) // a new connection's greeting is not to be counted
			f.left.Store(int64(limit))
			n.client.AddHook(f)

			id := n.serve("", n.login("ann")).id
			for _, act := range []action{setTimeout(time.Hour), changeID, n.login("bob"), n.auth.Logout} {
				id = cmp.Or(n.serve(id, act).id, id)
			}
			crashed = f.blown()

			live := st.audit()
			if len(live) > 1 || !crashed && len(live) > 0 {
				t.Errorf("%d sessions live", len(live))
			}
			logins := healthy.loginsAmong(live)
			_, err := healthy.repo.Sweep(t.Context(), &redisrepo.SweepOptions{Rate: 1e6})
			must(t, err)
			st.wantIndex("ann", logins["ann"]...)
			st.wantIndex("bob", logins["bob"]...)
			if t.Failed() {
				t.Logf("the crash came after %d commands", limit)
			}
		}
	})
}
