package faults

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

var skews = []time.Duration{40 * time.Minute, -40 * time.Minute}

func skewedBy(d time.Duration) setup {
	return setup{Options: redisrepo.Options{Now: func() time.Time { return time.Now().Add(d) }}}
}

// runSkewed has a node with a wrong clock run the clean-up job, load each session, and sweep.
func runSkewed(st *store, skew time.Duration, ids []string) {
	t := st.t
	t.Helper()
	cleanedUp := fileAsDue(st, ids)
	n := st.newNode(skewedBy(skew))
	eventually(t, "the clean-up job has run", cleanedUp)
	for _, id := range ids {
		before := accessTime(st, id)
		if a := n.serve(id, set("seen", "yes")); skew < 0 {
			a.ok(t)
		} else if a.err != nil {
			wantError(t, "loading", a.err, springsession.ErrNoSession)
		}
		if after := accessTime(st, id); after < before {
			t.Errorf("the access time went back by %d ms", before-after)
		}
	}
	report, err := n.repo.Sweep(t.Context(), nil)
	must(t, err)
	if report.Examined < len(ids) || report.PartialHashes > 0 {
		t.Errorf("the sweep of %d sessions reports %+v", len(ids), report)
	}
}

// fileAsDue puts live sessions before the clean-up job, as a renewal on a node whose
// clock is behind does. done reports whether the job has taken them.
func fileAsDue(st *store, ids []string) (done func() bool) {
	t, ctx := st.t, st.t.Context()
	now := time.Now().Truncate(time.Minute).UnixMilli()
	bucket, sortedSet := fmt.Sprint(st.namespace, ":expirations:", now), st.hash("expirations")
	for _, id := range ids {
		if st.layout == redisrepo.Indexed {
			must(t, st.redis.SAdd(ctx, bucket, encode(t, "expires:"+id)).Err())
		} else if st.indexed() {
			must(t, st.redis.Do(ctx, "zadd", sortedSet, now, encode(t, id)).Err())
		}
	}
	return func() bool {
		due, err := st.redis.ZCount(ctx, sortedSet, "-inf", fmt.Sprint(now)).Result()
		must(t, err)
		return due == 0 && st.ttl(bucket) == -2
	}
}

func encode(t *testing.T, text string) []byte {
	data, err := javaser.Marshal(text)
	must(t, err)
	return data
}

func accessTime(st *store, id string) (millis int64) {
	st.t.Helper()
	must(st.t, javaser.Unmarshal([]byte(st.fields(id)["lastAccessedTime"]), &millis))
	return millis
}

func TestWrongClockEndsNoSessionOfJavas(t *testing.T) {
	for _, skew := range skews {
		t.Run(skew.String(), func(t *testing.T) {
			besideSpring(t, func(t *testing.T, java *spring) {
				ann, bob := java.login("", "ann"), java.login("", "bob")
				java.ask(bob, "PUT /timeout", "7200") // so that a clock that is ahead accepts it

				runSkewed(java.store, skew, []string{ann, bob})
				java.wantLive(ann, bob)
				for user, id := range map[string]string{"ann": ann, "bob": bob} {
					java.wantIndex(user, id)
					java.wantUser(id, user)
					if java.indexed() {
						equal(t, "the endings that Java heard", java.heard("expired", id)+java.heard("deleted", id), 0)
					}
				}
			})
		})
	}
}

func TestWrongClockEndsNoSessionInAnyLayout(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		right := st.newNode(requestsOnly())
		var ids []string
		for _, timeout := range []time.Duration{4 * time.Minute, 30 * time.Minute, 2 * time.Hour} {
			ids = append(ids, right.newSession(right.login("ann"), setTimeout(timeout)))
		}
		// Its maker's clock has this one expire ten minutes before it began.
		behind := st.newNode(skewedBy(skews[1]))
		backdated := behind.newSession(behind.login("ann"))
		behind.repo.Close()

		for _, skew := range skews {
			all := append(slices.Clone(ids), backdated)
			runSkewed(st, skew, all)
			st.wantLive(all...)
			st.wantIndex("ann", all...)
		}
		for _, id := range ids {
			right.serve(id, read).ok(t)
		}
	})
}
