package topology

import (
	"net"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestReshardingUnderLoad(t *testing.T) {
	t.Parallel()
	for name, namespace := range map[string]func() string{"spread": func() string { return "" }, "hash tag": taggedNamespace} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := harness.NewCluster(t)
			client, r := harness.NewClusterClient(t, cluster), newResharder(t, cluster)
			disturb(t, true, func() setup { return setup{client: client, namespace: namespace()} }, func(loads []*load) {
				for range 2 {
					for _, slot := range r.busySlots(t, loads) {
						r.move(t, slot)
					}
				}
			})
		})
	}
}

// A resharder moves slots as redis-cli does, but key by key, so that requests meet every stage.
type resharder struct {
	masters []*redis.Client
	ids     []string
}

func newResharder(t *testing.T, cluster *harness.Cluster) *resharder {
	r := new(resharder)
	for _, master := range cluster.Masters {
		client := harness.NewClient(t, master, 0)
		r.masters, r.ids = append(r.masters, client), append(r.ids, must(client.ClusterMyID(t.Context()).Result())(t))
	}
	return r
}

// A placedSlot is a slot and the index of its master.
type placedSlot struct{ slot, master int }

// busySlots returns the slots of all keys but the hashes of sessions that have ended.
func (r *resharder) busySlots(t *testing.T, loads []*load) (slots []placedSlot) {
	for i, master := range r.masters {
		for _, l := range loads {
			for _, key := range must(master.Keys(t.Context(), l.namespace+":*").Result())(t) {
				if ttl := must(l.admin.PTTL(t.Context(), key).Result())(t); ttl > 0 && ttl <= 5*time.Minute {
					continue
				}
				if slot := (placedSlot{int(must(master.ClusterKeySlot(t.Context(), key).Result())(t)), i}); !slices.Contains(slots, slot) {
					slots = append(slots, slot)
				}
			}
		}
	}
	return slots
}

// move gives a slot to the next master.
func (r *resharder) move(t *testing.T, s placedSlot) {
	ctx, next := t.Context(), (s.master+1)%len(r.masters)
	from, to := r.masters[s.master], r.masters[next]
	host, port, err := net.SplitHostPort(to.Options().Addr)
	check(t, err)
	check(t, to.Do(ctx, "cluster", "setslot", s.slot, "importing", r.ids[s.master]).Err())
	check(t, from.Do(ctx, "cluster", "setslot", s.slot, "migrating", r.ids[next]).Err())
	for range 1000 {
		time.Sleep(10 * time.Millisecond)
		keys := must(from.ClusterGetKeysInSlot(ctx, s.slot, 1).Result())(t)
		if len(keys) == 0 {
			break
		}
		check(t, from.Migrate(ctx, host, port, keys[0], 0, patience).Err())
	}
	for i := range r.masters { // the new master first
		check(t, r.masters[(next+i)%len(r.masters)].Do(ctx, "cluster", "setslot", s.slot, "node", r.ids[next]).Err())
	}
}
