package topology

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func (n *node) hashKey(id string) string   { return n.namespace + ":sessions:" + id }
func (n *node) shadowKey(id string) string { return n.hashKey("expires:" + id) }

func (n *node) indexKey(user string) string {
	if n.layout == redisrepo.ReactiveIndexed {
		return n.hashKey("index:" + n.nameAttribute() + ":" + user)
	}
	return n.namespace + ":index:" + n.nameAttribute() + ":" + user
}

// keys returns the keys of the node's namespace, on every master.
func (n *node) keys(t *testing.T) []string {
	t.Helper()
	cluster, ok := n.admin.(*redis.ClusterClient)
	if !ok {
		return must(n.admin.Keys(t.Context(), n.namespace+":*").Result())(t)
	}
	var mu sync.Mutex
	var all []string
	check(t, cluster.ForEachMaster(t.Context(), func(ctx context.Context, master *redis.Client) error {
		keys, err := master.Keys(ctx, n.namespace+":*").Result()
		mu.Lock()
		defer mu.Unlock()
		all = append(all, keys...)
		return err
	}))
	return all
}

var bucketMinute = regexp.MustCompile(`:expirations:\d+$`)

// traces returns, sorted, the keys that hold an ID in their name or among their members.
func (n *node) traces(t *testing.T, id string) []string {
	t.Helper()
	var found []string
	for _, key := range n.keys(t) {
		var members []string
		switch {
		case key == n.hashKey("expirations"):
			members = must(n.admin.ZRange(t.Context(), key, 0, -1).Result())(t)
		case bucketMinute.MatchString(key), strings.Contains(key, ":index:"):
			members = must(n.admin.SMembers(t.Context(), key).Result())(t)
		}
		if strings.Contains(key+strings.Join(members, ""), id) {
			found = append(found, bucketMinute.ReplaceAllString(key, ":expirations:MINUTE"))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (n *node) wantTraces(t *testing.T, id string, want ...string) {
	t.Helper()
	slices.Sort(want)
	eventually(t, func() error {
		if got := n.traces(t, id); !slices.Equal(got, want) {
			return fmt.Errorf("the session is in\n%q, want\n%q", got, want)
		}
		return nil
	})
}

// wantStored checks that a live session has exactly its layout's keys, complete and with TTLs.
func (n *node) wantStored(t *testing.T, id, user string) {
	t.Helper()
	want := []string{n.hashKey(id)}
	if indexed(n.layout) {
		want = append(want, n.shadowKey(id))
	}
	for _, key := range want {
		if ttl := must(n.admin.PTTL(t.Context(), key).Result())(t); ttl <= 0 {
			t.Errorf("%s has the TTL %d", key, ttl)
		}
	}
	fields := must(n.admin.HGetAll(t.Context(), n.hashKey(id)).Result())(t)
	for _, field := range []string{"creationTime", "lastAccessedTime", "maxInactiveInterval", "sessionAttr:cart"} {
		if fields[field] == "" {
			t.Fatalf("the hash of %s lacks %s", id, field)
		}
	}
	if n.layout == redisrepo.Indexed {
		want = append(want, n.namespace+":expirations:MINUTE")
	} else if indexed(n.layout) {
		want = append(want, n.hashKey("expirations"))
	}
	if user != "" && indexed(n.layout) {
		want = append(want, n.indexKey(user))
	}
	if user != "" && n.layout == redisrepo.ReactiveIndexed {
		want = append(want, n.hashKey(id+":idx"))
	}
	n.wantTraces(t, id, want...)
}

// wantEnded checks that only the hash is left of a session, and only where listeners need it.
func (n *node) wantEnded(t *testing.T, id string) {
	t.Helper()
	n.wantNoSession(t, id)
	if !indexed(n.layout) {
		n.wantTraces(t, id)
		return
	}
	n.wantTraces(t, id, n.hashKey(id))
	if ttl := must(n.admin.PTTL(t.Context(), n.hashKey(id)).Result())(t); ttl <= 0 || ttl.Minutes() > 5 {
		t.Errorf("the hash of an ended session has the TTL %v", ttl)
	}
}
