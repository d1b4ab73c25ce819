package springsession_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func increment(n *int) error { *n++; return nil }

func TestConcurrentUpdatesAreAllKept(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	s := a.open(id)
	ok(t, s.Set("n", int64(0)), s.Save(t.Context()))
	repo := must(redisrepo.New(redistest.Connect(t, a.redis.Addr), redisrepo.Indexed, &redisrepo.Options{Namespace: a.redis.Namespace, NoBackground: true}))
	nodes := []*springsession.Manager{a.Manager, must(springsession.NewManager(repo, nil))}
	var requests sync.WaitGroup
	for i := range 100 {
		s := must(nodes[i%2].Open(t.Context(), id))
		requests.Go(func() {
			if n, err := springsession.Update(t.Context(), s, "n", increment); err != nil || must(springsession.Get[int](s, "n")) != n {
				t.Errorf("n = %d, error = %v", n, err)
			}
		})
	}
	requests.Wait()
	if got := must(springsession.Get[any](a.open(id), "n")); got != int64(100) {
		t.Errorf("n = %#v", got)
	}
}

func TestAnUpdateIsNeverRepeated(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id := a.stored()
	_, err := springsession.Update(t.Context(), a.open(id), "n", func(n *int) error {
		a.proxy.LoseReply.Store(true)
		return increment(n)
	})
	if n := must(springsession.Get[int](a.open(id), "n")); n != 1 || !errors.Is(err, springsession.ErrOutcomeUnknown) {
		t.Errorf("n = %d, error = %v", n, err)
	}
}

func TestAnUpdateThatFailsStoresNothing(t *testing.T) {
	a := newApp(t, springsession.Options{})
	id, refusal := a.stored(), errors.New("out of stock")
	w := a.serve(cookieFor(id), func(ctx context.Context, _ http.ResponseWriter) {
		_, err := springsession.Update(ctx, must(springsession.FromContext(ctx)), "n", func(n *int) error { *n = 1; return refusal })
		if !errors.Is(err, refusal) {
			t.Errorf("error = %v", err)
		}
	})
	s := a.open(id)
	if w.Code != http.StatusOK || s.Has("n") {
		t.Errorf("status %d, names %q", w.Code, s.Names())
	}
	ok(t, a.open(id).Invalidate(t.Context()))
	if _, err := springsession.Update(t.Context(), s, "n", increment); !errors.Is(err, springsession.ErrEnded) {
		t.Errorf("after a logout: error = %v", err)
	}
}

func TestEndUserSessionsSparesTheNamedOnes(t *testing.T) {
	a := newApp(t, springsession.Options{})
	var ids []string
	for _, name := range []string{"ann", "ann", "ann", "bob"} {
		s := must(a.Create(t.Context()))
		ok(t, s.Set(login.NameAttribute, name), s.Save(t.Context()))
		ids = append(ids, s.ID())
	}
	if n := must(a.EndUserSessions(t.Context(), "ann", ids[2])); n != 2 || a.lives(ids[0]) || a.lives(ids[1]) || !a.lives(ids[2]) || !a.lives(ids[3]) {
		t.Errorf("ended %d", n)
	}
}

func TestPassiveRequestsAndPeekDoNotRenew(t *testing.T) {
	a := newApp(t, springsession.Options{Passive: func(*http.Request) bool { return true }})
	id := a.stored()
	key := a.redis.Key("sessions:expires:" + id)
	a.redis.Client.Del(t.Context(), key) // any renewal would restore it
	a.serve(cookieFor(id), func(ctx context.Context, _ http.ResponseWriter) { must(springsession.FromContext(ctx)) })
	must(a.Peek(t.Context(), id))
	if a.redis.Client.Exists(t.Context(), key).Val() != 0 {
		t.Error("renewed")
	}
}
