package faults

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// lossyNode returns a node, and an action after which the node's next write is
// carried out but its reply lost. retries is go-redis's MaxRetries.
func lossyNode(st *store, retries int) (n *node, loseReply action) {
	proxy, with := redistest.StartProxy(st.t, st.addr), requestsOnly()
	with.client = redis.Options{Addr: proxy.Addr, MaxRetries: retries}
	n = st.newNode(with)
	var armed, lost atomic.Int32
	st.t.Cleanup(func() {
		if lost.Load() == 0 || lost.Load() != armed.Load() || proxy.LoseReply.Load() {
			st.t.Errorf("only %d of %d replies were lost", lost.Load(), armed.Load())
		}
	})
	return n, do(func() {
		armed.Add(1)
		n.scripts.beforeNext(func() {
			lost.Add(1)
			proxy.LoseReply.Store(true)
		})
	})
}

func TestRetriedCreationIsAnnouncedOnce(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		channel := st.namespace + ":event:0:created:"
		subscription := st.redis.PSubscribe(t.Context(), channel+"*")
		defer func() { _ = subscription.Close() }()
		_, err := subscription.ReceiveTimeout(t.Context(), patience)
		must(t, err)

		n, loseReply := lossyNode(st, 3)
		id := n.newSession(loseReply, n.login("ann"))
		st.wantLive(id)
		st.wantIndex("ann", id)

		want := []string{channel + "last"}
		must(t, st.redis.Publish(t.Context(), want[0], "").Err())
		if st.indexed() {
			want = []string{channel + id, want[0]}
		}
		for _, name := range want {
			message, err := subscription.ReceiveMessage(t.Context())
			must(t, err)
			equal(t, "the next message's channel", message.Channel, name)
		}
	})
}

func TestRetriedWritesSucceed(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		n, loseReply := lossyNode(st, 3)
		old := n.newSession(n.login("ann"))

		n.serve(old, steps(loseReply, read)).ok(t)
		n.serve(old, steps(read, loseReply, set("cart", "book"))).ok(t)
		n.serve(old, steps(read, loseReply, setTimeout(2*time.Hour))).ok(t)
		id := n.serve(old, steps(read, loseReply, changeID)).newID(t)
		st.wantLive(id)
		st.wantIndex("ann", id)
		equal(t, "the old shadow key's TTL", st.ttl(st.shadow(old)), -2)

		id = n.serve(id, steps(read, loseReply, n.login("bob"))).newID(t)
		st.wantLive(id)
		st.wantIndex("ann")
		st.wantIndex("bob", id)
		equal(t, "the cart", attribute[string](n, id, "cart"), "book")
		if ttl := st.ttl(st.hash(id)); ttl < time.Hour {
			t.Errorf("the TTL is %v after a timeout of two hours was set", ttl)
		}

		n.serve(id, steps(read, loseReply, n.auth.Logout)).ok(t)
		st.wantLive()
		st.wantIndex("bob")
		equal(t, "the shadow key's TTL", st.ttl(st.shadow(id)), -2)
	})
}

func TestUpdateWhoseReplyIsLostIsAppliedOnce(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		n, loseReply := lossyNode(st, 3)
		id := n.newSession(create, increment("visits"))

		a := n.serve(id, steps(read, loseReply, increment("visits")))
		wantError(t, "updating", a.err, springsession.ErrOutcomeUnknown)
		equal(t, "the status", a.status, http.StatusServiceUnavailable)
		equal(t, "the counter", attribute[int32](n, id, "visits"), 2)
		st.wantLive(id)
	})
}

func TestLogoutAfterASaveOfUnknownOutcomeEndsTheSession(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		n, loseReply := lossyNode(st, -1)
		giveUp := onSession(func(ctx context.Context, s *springsession.Session) error {
			wantError(t, "saving", s.Save(ctx), springsession.ErrUnavailable)
			return s.Invalidate(ctx)
		})
		must(t, n.serve("", steps(create, loseReply, giveUp)).err)
		st.wantLive()

		id := n.newSession(n.login("ann"))
		must(t, n.serve(id, steps(changeID, loseReply, giveUp)).err)
		st.wantLive()
	})
}
