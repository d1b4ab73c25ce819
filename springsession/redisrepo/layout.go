package redisrepo

import (
	"fmt"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/login"
)

// A Layout is the set of keys that one of Spring Session's repositories keeps.
// It must be the Java side's, so it has no default.
type Layout int

const (
	// Indexed is RedisIndexedSessionRepository, called RedisOperationsSessionRepository
	// up to Spring Session 2.1. It is the default of Spring Boot 1.5 and 2.
	Indexed Layout = iota + 1
	// Plain is RedisSessionRepository, the default from Spring Boot 3.
	Plain
	// IndexedZSet is RedisIndexedSessionRepository with a SortedSetRedisSessionExpirationStore.
	IndexedZSet
	// Reactive is ReactiveRedisSessionRepository, WebFlux's default.
	Reactive
	// ReactiveIndexed is ReactiveRedisIndexedSessionRepository.
	ReactiveIndexed
)

// traits are all that the rest of the package knows of a layout.
type traits struct {
	name     string
	reactive bool
	events   bool // a shadow key, a created message, and a hash that outlives the session
	// A session is filed by its time of expiry in minute buckets or in one sorted set.
	buckets, sortedSet bool
	// nameAttribute overrides the name in the user index. It is empty if there is no index.
	nameAttribute string
	// companion is a set beside each session that lists the indexes it is in.
	companion bool
}

var layouts = [...]traits{
	Indexed:     {name: "indexed", events: true, buckets: true, nameAttribute: login.NameAttribute},
	Plain:       {name: "plain"},
	IndexedZSet: {name: "indexed-zset", events: true, sortedSet: true, nameAttribute: login.NameAttribute},
	Reactive:    {name: "reactive", reactive: true},
	ReactiveIndexed: {
		name: "reactive-indexed", reactive: true, events: true, sortedSet: true,
		nameAttribute: login.ShortNameAttribute, companion: true,
	},
}

func (l Layout) known() bool { return l > 0 && int(l) < len(layouts) }

// String returns the layout's name, as [ParseLayout] takes it.
func (l Layout) String() string {
	if !l.known() {
		return fmt.Sprintf("Layout(%d)", int(l))
	}
	return layouts[l].name
}

// ParseLayout returns the layout with that name, in any letter case: "indexed",
// "plain", "indexed-zset", "reactive" or "reactive-indexed".
func ParseLayout(name string) (Layout, error) {
	var names []string
	for l := Layout(1); l.known(); l++ {
		if strings.EqualFold(name, l.String()) {
			return l, nil
		}
		names = append(names, l.String())
	}
	return 0, fmt.Errorf("redisrepo: unknown layout %q: use %s", name, strings.Join(names, ", "))
}
