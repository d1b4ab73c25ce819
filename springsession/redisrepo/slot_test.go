package redisrepo

import (
	"regexp"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

func TestSlotsAreRedisClusters(t *testing.T) {
	// From CLUSTER KEYSLOT.
	for k, want := range map[key]uint16{"123456789": 12739, "foo": 12182, "a{foo}b": 12182, "{foo}{bar}": 12182} {
		if got := slotOf(k); got != want {
			t.Errorf("slot of %q = %d, want %d", k, got, want)
		}
	}
}

func TestANewIDKeepsAllTheSessionsKeysInTheirSlots(t *testing.T) {
	r := &Repository{split: true, keys: keyspace{prefix: "spring:session:"}}
	uuid := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	for _, generate := range []func() string{nil, nil, nil, sessionid.New} {
		old := sessionid.New()
		id, err := r.drawID(old, generate)
		if err != nil || !uuid.MatchString(id) || id[:23] == old[:23] ||
			slotOf(r.keys.hash(id)) != slotOf(r.keys.hash(old)) || slotOf(r.keys.shadow(id)) != slotOf(r.keys.shadow(old)) {
			t.Errorf("%s became %s: %v", old, id, err)
		}
	}
}
