package topology

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// liveOnEachLayout takes sessions through their whole life, in a namespace for each layout.
func liveOnEachLayout(t *testing.T, s setup) {
	onEachLayout(t, func(t *testing.T, layout redisrepo.Layout) { newNode(t, layout, s).live(t) })
}

// live needs a namespace with no live session, and leaves one so.
func (n *node) live(t *testing.T) {
	ctx := t.Context()
	first := must(n.begin(ctx, ""))(t).ID()
	n.wantStored(t, first, "")
	eventually(t, func() error { return n.checkHeard(first, redisrepo.Created) })

	s := must(n.Open(ctx, first))(t)
	wantAttribute(t, s, "cart", "three apples")
	check(t, errors.Join(s.Set("cart", "two pears"), s.Save(ctx)))

	// A login, as far as Redis is concerned: a name and a new ID in one save.
	check(t, errors.Join(s.Set(n.nameAttribute(), "grace"), s.ChangeID(), s.Save(ctx)))
	second := s.ID()
	n.wantStored(t, second, "grace")
	check(t, errors.Join(s.ChangeID(), s.Save(ctx)))
	id := s.ID()
	for _, former := range []string{first, second} {
		n.wantNoSession(t, former)
		n.wantTraces(t, former)
	}
	for _, timeout := range []time.Duration{-time.Second, time.Hour} {
		check(t, errors.Join(s.SetTimeout(timeout), s.Save(ctx)))
		if s = must(n.Open(ctx, id))(t); s.Timeout() != timeout {
			t.Errorf("the timeout is %v, want %v", s.Timeout(), timeout)
		}
	}
	for range 2 {
		must(springsession.Update(ctx, s, "visits", func(n *int) error { *n++; return nil }))(t)
	}
	wantAttribute(t, must(n.Peek(ctx, id))(t), "visits", 2)
	n.wantStored(t, id, "grace")
	n.wantUserSessions(t, "grace", id)

	others := n.populate(t, 12)
	n.wantScan(t, append(others, id)...)
	n.sweepLeaks(t, id)
	n.wantStored(t, id, "grace")

	check(t, s.Invalidate(ctx))
	n.wantEnded(t, id)
	n.wantLastEvent(t, id, redisrepo.Deleted, "two pears")
	check(t, errors.Join(n.checkHeard(first, redisrepo.Created), n.checkHeard(second)))
	n.endAll(t, others)
	n.expire(t)
	n.wantScan(t)
}

// sweepLeaks leaves what Java would beside a live session of grace, and sweeps it up.
func (n *node) sweepLeaks(t *testing.T, id string) {
	t.Helper()
	const dead = "00000000-0000-4000-8000-000000000000"
	ctx, want := t.Context(), redisrepo.SweepReport{PartialHashes: 1, MissingTTLs: 1}
	check(t, n.admin.HSet(ctx, n.hashKey(dead), "sessionAttr:late", "x").Err())
	check(t, n.admin.Persist(ctx, n.hashKey(id)).Err())
	if indexed(n.layout) {
		want.DeadMembers++
		check(t, n.admin.SAdd(ctx, n.indexKey("grace"), must(springsession.JDK{}.Marshal(dead))(t)).Err())
	}
	got := must(n.repo.Sweep(ctx, nil))(t)
	if got.Examined = 0; got != want {
		t.Errorf("the sweep reports %+v, want %+v", got, want)
	}
	n.wantTraces(t, dead)
}

// endAll logs ada out everywhere.
func (n *node) endAll(t *testing.T, ids []string) {
	t.Helper()
	if !indexed(n.layout) {
		for _, id := range ids {
			check(t, must(n.Peek(t.Context(), id))(t).Invalidate(t.Context()))
		}
	} else if ended := must(n.EndUserSessions(t.Context(), "ada"))(t); ended != len(ids) {
		t.Errorf("ended %d sessions, want %d", ended, len(ids))
	}
	n.wantUserSessions(t, "ada")
}

func (n *node) expire(t *testing.T) {
	t.Helper()
	id := n.shortLived(t)
	n.awaitExpiry(t, id)
	n.wantNoSession(t, id)
	n.wantLastEvent(t, id, redisrepo.Expired, "three apples")
	if n.deaf {
		must(n.repo.Sweep(t.Context(), nil))(t)
	}
	eventually(t, func() error {
		if slices.Contains(n.traces(t, id), n.indexKey("grace")) {
			return errors.New("an expired session is still in the user index")
		}
		return nil
	})
}

// shortLived returns the ID of a session of grace that expires in a second.
func (n *node) shortLived(t *testing.T) string {
	t.Helper()
	s := must(n.Create(t.Context()))(t)
	check(t, errors.Join(s.Set("cart", "three apples"), s.Set(n.nameAttribute(), "grace"), s.SetTimeout(time.Second), s.Save(t.Context())))
	return s.ID()
}

// awaitExpiry asks for the session's keys, as the clean-up job would at the end of the minute.
func (n *node) awaitExpiry(t *testing.T, id string) {
	t.Helper()
	key := n.hashKey(id)
	if indexed(n.layout) {
		key = n.shadowKey(id)
	}
	eventually(t, func() error {
		if left := must(n.admin.PTTL(t.Context(), key).Result())(t); left != -2 {
			time.Sleep(min(left, time.Second))
			return fmt.Errorf("%s has the TTL %v", key, left)
		}
		return nil
	})
}

// wantLastEvent waits for the one ending of a session of grace.
func (n *node) wantLastEvent(t *testing.T, id string, kind redisrepo.EventKind, cart string) {
	t.Helper()
	if n.deaf {
		return
	}
	eventually(t, func() error {
		endings := slices.DeleteFunc(n.heard(id), func(e *redisrepo.Event) bool { return e.Kind == redisrepo.Created })
		if len(endings) != 1 {
			return fmt.Errorf("heard %d endings, want one: %s", len(endings), kind)
		}
		var got string
		if e := endings[0]; e.Get("cart", &got) != nil || got != cart || e.Kind != kind || e.User != "grace" {
			t.Errorf("heard %s of %q with %q, want %s of grace with %q", e.Kind, e.User, got, kind, cart)
		}
		return nil
	})
}

func (n *node) wantNoSession(t *testing.T, id string) {
	t.Helper()
	if _, err := n.Open(t.Context(), id); !errors.Is(err, springsession.ErrNoSession) {
		t.Errorf("opening an ended session: %v", err)
	}
}

func (n *node) wantUserSessions(t *testing.T, user string, want ...string) {
	t.Helper()
	if !indexed(n.layout) {
		return
	}
	var got []string
	for _, s := range must(n.UserSessions(t.Context(), user))(t) {
		got = append(got, s.ID())
	}
	wantSameIDs(t, "the user index", got, want)
}

func (n *node) wantScan(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for cursor, first := "", true; first || cursor != ""; first = false {
		page, next, err := n.repo.Scan(t.Context(), cursor)
		check(t, err)
		for _, record := range page {
			got = append(got, record.ID)
		}
		cursor = next
	}
	slices.Sort(got)
	wantSameIDs(t, "Scan", slices.Compact(got), want)
}

func wantSameIDs(t *testing.T, source string, got, want []string) {
	t.Helper()
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("%s gives\n%v, want\n%v", source, got, want)
	}
}

func wantAttribute[T comparable](t *testing.T, s *springsession.Session, name string, want T) {
	t.Helper()
	if got := must(springsession.Get[T](s, name))(t); got != want {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}
