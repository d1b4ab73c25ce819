package topology

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// request opens a session and changes it. It returns the ID that it tried to save under.
func (n *node) request(ctx context.Context, id string, changeID bool) (string, error) {
	s, err := n.Open(ctx, id)
	if err == nil {
		err = s.Set("seen", time.Now().UnixNano())
	}
	if err == nil && changeID {
		err = s.ChangeID()
	}
	if err != nil {
		return id, err
	}
	return s.ID(), s.Save(ctx)
}

// A load is one visitor for each of some sessions of ada, making request after request.
type load struct {
	*node
	ids    []string
	served []atomic.Int64
	failed atomic.Bool
	stop   func()
}

// startLoad fails the test on any answer but success and, where IDs stay as they are,
// "unavailable". After that a visitor could not know which ID is the session's.
func (n *node) startLoad(t *testing.T, ids []string, changeIDs bool) *load {
	const pause = 40 * time.Millisecond
	ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
	var visitors sync.WaitGroup
	l := &load{node: n, ids: ids, served: make([]atomic.Int64, len(ids)), stop: func() { cancel(); visitors.Wait() }}
	t.Cleanup(l.stop)
	for i := range ids {
		visitors.Go(func() {
			for round := 0; ctx.Err() == nil; round++ {
				id, err := n.request(context.WithoutCancel(ctx), ids[i], changeIDs && round%4 == 3)
				if err == nil {
					ids[i] = id
					l.served[i].Add(1)
				} else if changeIDs || !errors.Is(err, springsession.ErrUnavailable) {
					t.Errorf("%s: a request for a live session: %v", n.layout, err)
					l.failed.Store(true)
					return
				}
				time.Sleep(pause)
			}
		})
	}
	return l
}

// awaitProgress waits until every visitor has been served a few more times.
func (l *load) awaitProgress(t *testing.T) {
	t.Helper()
	goals := make([]int64, len(l.served))
	for i := range goals {
		goals[i] = l.served[i].Load() + 3
	}
	eventually(t, func() error {
		for i, goal := range goals {
			if l.served[i].Load() < goal && !l.failed.Load() {
				return fmt.Errorf("%s: visitor %d is not being served", l.layout, i)
			}
		}
		return nil
	})
}

// finish checks that the sessions came through whole, and that everything works again.
func (l *load) finish(t *testing.T) {
	t.Helper()
	for _, id := range l.ids {
		l.wantStored(t, id, "ada")
	}
	l.wantUserSessions(t, "ada", l.ids...)
	l.wantScan(t, l.ids...)
	l.mu.Lock()
	for _, events := range l.events {
		for _, e := range events {
			if e.Kind == redisrepo.Expired || e.Kind == redisrepo.Deleted && (e.User != "" || e.Attributes == nil) {
				t.Errorf("heard a false %s event for %q", e.Kind, e.User) // the probes are whole, and have no user
			}
		}
	}
	l.mu.Unlock()
	l.endAll(t, l.ids)
	l.live(t)
}

// disturb puts every layout under load, makes the disturbance, and checks what is left.
func disturb(t *testing.T, changeIDs bool, setUp func() setup, disturbance func(loads []*load)) {
	var loads []*load
	for _, layout := range layouts {
		n := newNode(t, layout, setUp())
		loads = append(loads, n.startLoad(t, n.populate(t, 3), changeIDs))
	}
	for _, l := range loads {
		l.awaitProgress(t)
	}
	disturbance(loads)
	for _, l := range loads {
		l.awaitListening(t)
		l.awaitProgress(t)
		l.stop()
	}
	t.Run("afterwards", func(t *testing.T) {
		for _, l := range loads {
			t.Run(l.layout.String(), func(t *testing.T) {
				t.Parallel()
				l.finish(t)
			})
		}
	})
}
