package faults

import (
	"cmp"
	"net/http"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestFullRedisKeepsUsersLoggedInAndRefusesNewSessions(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		n := st.newNode(setup{})
		staying := n.newSession(n.login("ann"), set("cart", "book"))
		leaving := n.newSession(n.login("bob"))
		// As if the user had been idle for a long time.
		expiring := []string{st.hash(staying)}
		must(t, st.redis.Expire(t.Context(), expiring[0], 10*time.Minute).Err())
		if st.indexed() {
			expiring = append(expiring, st.shadow(staying))
			must(t, st.redis.Expire(t.Context(), expiring[1], 5*time.Minute).Err())
		}
		accessed := accessTime(st, staying)
		eventually(t, "the clock moves on", func() bool { return time.Now().UnixMilli() > accessed })
		st.configure("maxmemory", "1")
		if err := st.redis.Set(t.Context(), "probe", "", 0).Err(); !redis.HasErrorPrefix(err, "OOM") {
			t.Fatalf("Redis is not full: %v", err)
		}

		n.serve(staying, read).ok(t)
		if accessTime(st, staying) <= accessed {
			t.Error("the access time was not renewed")
		}
		for _, key := range expiring {
			if ttl := st.ttl(key); ttl <= 10*time.Minute {
				t.Errorf("%s was not renewed: its TTL is %v", key, ttl)
			}
		}

		for name, a := range map[string]answer{
			"a new session": n.serve("", steps(create, set("cart", "pen"))),
			"a new login":   n.serve("", n.login("eve")),
			"a change":      n.serve(staying, set("cart", "pen")),
			"an update":     n.serve(staying, increment("visits")),
			"a new timeout": n.serve(staying, setTimeout(time.Hour)),
		} {
			equal(t, "the status of "+name, a.status, http.StatusServiceUnavailable)
			equal(t, "the cookie of "+name, a.id, "")
		}
		equal(t, "the cart", attribute[string](n, staying, "cart"), "book")
		st.wantLive(staying, leaving)
		st.wantIndex("eve")

		n.serve(leaving, n.auth.Logout).ok(t)
		st.wantLive(staying)
		st.wantIndex("bob")

		// An ID change may go either way, but wholly.
		id := cmp.Or(n.serve(staying, changeID).id, staying)
		st.wantLive(id)
		st.wantIndex("ann", id)
	})
}
