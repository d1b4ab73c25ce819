package faults

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A store is one namespace of a real Redis, which it inspects without the repository's help.
type store struct {
	t         *testing.T
	addr      string
	redis     *redis.Client
	namespace string
	layout    redisrepo.Layout
	slots     bool // the server refuses commands that span Cluster slots
	withJava  bool
}

func newStore(t *testing.T, server *harness.Redis, layout redisrepo.Layout, namespace string) *store {
	client := redis.NewClient(&redis.Options{Addr: server.Addr, ReadTimeout: patience})
	t.Cleanup(func() { _ = client.Close() })
	return &store{t: t, addr: server.Addr, redis: client, namespace: namespace, layout: layout}
}

// A Cluster of one master enforces slots on an ordinary client, as some cloud proxies do.
var slotServer = sync.OnceValues(func() (*harness.Redis, error) {
	server, err := harness.StartRedis("--cluster-enabled", "yes")
	if err != nil {
		return nil, err
	}
	stopSlotServer = server.Stop
	client, ctx := server.Client(0), context.Background()
	defer func() { _ = client.Close() }()
	if err := client.ClusterAddSlotsRange(ctx, 0, 16383).Err(); err != nil {
		return nil, err
	}
	return server, await(func() error { return client.Del(ctx, "probe").Err() })
})

var stopSlotServer = func() {}

// inEveryLayout runs a test for each layout, on an ordinary server and on one that enforces slots.
func inEveryLayout(t *testing.T, test func(*testing.T, *store)) {
	ordinary := harness.NewRedis(t)
	slotted, err := slotServer()
	must(t, err)
	for _, layout := range []redisrepo.Layout{
		redisrepo.Plain, redisrepo.Indexed, redisrepo.IndexedZSet, redisrepo.Reactive, redisrepo.ReactiveIndexed,
	} {
		for _, slots := range []bool{false, true} {
			name, server := layout.String(), ordinary
			if slots {
				name, server = name+",slots", slotted
			}
			t.Run(name, func(t *testing.T) {
				st := newStore(t, server, layout, rand.Text())
				st.slots = slots
				must(t, st.redis.FlushAll(t.Context()).Err())
				test(t, st)
			})
		}
	}
}

func (st *store) indexed() bool {
	return st.layout != redisrepo.Plain && st.layout != redisrepo.Reactive
}

func (st *store) hash(id string) string   { return st.namespace + ":sessions:" + id }
func (st *store) shadow(id string) string { return st.hash("expires:" + id) }

func (st *store) keys() []string {
	st.t.Helper()
	keys, err := st.redis.Keys(st.t.Context(), st.namespace+":*").Result()
	must(st.t, err)
	slices.Sort(keys)
	return keys
}

func (st *store) fields(id string) map[string]string {
	st.t.Helper()
	fields, err := st.redis.HGetAll(st.t.Context(), st.hash(id)).Result()
	must(st.t, err)
	return fields
}

// ttl is -1 for a key that has none, and -2 for no key.
func (st *store) ttl(key string) time.Duration {
	st.t.Helper()
	ttl, err := st.redis.PTTL(st.t.Context(), key).Result()
	must(st.t, err)
	return ttl
}

// index returns the sorted IDs that are filed under a user, live or not.
func (st *store) index(user string) (ids []string) {
	st.t.Helper()
	key := ":index:org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME:"
	if st.layout == redisrepo.ReactiveIndexed {
		key = ":sessions:index:PRINCIPAL_NAME_INDEX_NAME:"
	}
	ids, err := st.redis.SMembers(st.t.Context(), st.namespace+key+user).Result()
	must(st.t, err)
	for i, member := range ids {
		must(st.t, javaser.Unmarshal([]byte(member), &ids[i]))
	}
	return slices.Sorted(slices.Values(ids))
}

// wantIndex checks, in the layouts that have one, that the user's index holds just these IDs.
func (st *store) wantIndex(user string, ids ...string) {
	st.t.Helper()
	if st.indexed() {
		equal(st.t, "the index of "+user, st.index(user), slices.Sorted(slices.Values(ids)))
	}
}

// audit checks that every hash is complete and that whatever should expire will. It
// returns the sorted IDs of the hashes that are not marked as logged out.
func (st *store) audit() (live []string) {
	st.t.Helper()
	for _, key := range st.keys() {
		if strings.Contains(key, ":index:") || strings.HasSuffix(key, ":idx") || key == st.hash("expirations") {
			continue // Spring gives these no TTL
		}
		if st.withJava && strings.HasPrefix(key, st.namespace+":expirations:") {
			continue // Spring Session 3.5 itself makes each new bucket without one
		}
		if st.ttl(key) == -1 {
			st.t.Errorf("%s has no TTL", key)
		}
		id, isSession := strings.CutPrefix(key, st.hash(""))
		if !isSession || strings.Contains(id, ":") {
			continue
		}
		fields := st.fields(id)
		var timeout int32
		if len(fields) > 0 && (fields["creationTime"] == "" || fields["lastAccessedTime"] == "" ||
			javaser.Unmarshal([]byte(fields["maxInactiveInterval"]), &timeout) != nil) {
			st.t.Errorf("%s is a partial hash", key)
		}
		if timeout != 0 {
			live = append(live, id)
		}
	}
	return live
}

// wantLive audits the store, and checks that just these sessions are in it.
func (st *store) wantLive(ids ...string) {
	st.t.Helper()
	equal(st.t, "the live sessions", st.audit(), slices.Sorted(slices.Values(ids)))
	for _, id := range ids {
		if st.indexed() && st.ttl(st.shadow(id)) <= 0 {
			st.t.Errorf("%s has no shadow key with a TTL", id)
		}
	}
}

// configure changes a setting of the server until the test ends.
func (st *store) configure(name, value string) {
	st.t.Helper()
	before, err := st.redis.ConfigGet(st.t.Context(), name).Result()
	must(st.t, err)
	must(st.t, st.redis.ConfigSet(st.t.Context(), name, value).Err())
	st.t.Cleanup(func() { must(st.t, st.redis.ConfigSet(context.Background(), name, before[name]).Err()) })
}
