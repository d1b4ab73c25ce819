package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
)

// sampleSize is how many sessions of a namespace are read to learn its settings.
const sampleSize = 300

// A namespace is what the keys under one prefix show.
type namespace struct {
	name            string
	hashes, shadows int
	servletIndex    bool
	reactiveIndex   bool
	// sortedSetMember is one member of the sorted set of expirations, if there is one.
	sortedSetMember string
	sample          []sampled
	sampledAt       time.Time
}

// A sampled is one session's keys, undecoded.
type sampled struct {
	id     string
	fields map[string]string
	ttl    time.Duration
	shadow bool
}

func (n *namespace) key(rest string) string { return n.name + ":sessions:" + rest }

// survey finds the namespaces that hold sessions, largest first. With only, it looks
// at that one, and no longer than it must.
func (a *app) survey(ctx context.Context, only string) ([]*namespace, error) {
	masters, err := a.masters(ctx)
	if err != nil {
		return nil, err
	}
	found, seen := map[string]*namespace{}, 0
	enough := func() bool { return only != "" && found[only] != nil && found[only].hashes > 10*sampleSize }
	for _, master := range masters {
		// "ion" is in "sessions:" and in the name of the user index.
		for cursor, first := uint64(0), true; (first || cursor != 0) && !enough(); first = false {
			var keys []string
			if keys, cursor, err = master.Scan(ctx, cursor, "*ion*", 2000).Result(); err != nil {
				return nil, err
			}
			for _, key := range keys {
				classify(found, key)
			}
			seen += len(keys)
			a.progress(seen, "keys scanned")
		}
	}
	var namespaces []*namespace
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if n := found[name]; (only == "" || name == only) && n.hashes > 0 {
			if err := a.readSample(ctx, n); err != nil {
				return nil, err
			}
			if len(n.sample) > 0 {
				namespaces = append(namespaces, n)
			}
		}
	}
	slices.SortStableFunc(namespaces, func(a, b *namespace) int { return b.hashes - a.hashes })
	return namespaces, nil
}

func classify(found map[string]*namespace, key string) {
	in := func(name string) *namespace {
		if found[name] == nil {
			found[name] = &namespace{name: name}
		}
		return found[name]
	}
	if name, _, ok := strings.Cut(key, ":index:"+login.NameAttribute+":"); ok {
		in(name).servletIndex = true
		return
	}
	if name, _, ok := strings.Cut(key, ":sessions:index:"); ok {
		in(name).reactiveIndex = true
		return
	}
	at := strings.LastIndex(key, ":sessions:")
	if at < 0 {
		return
	}
	switch n, rest := in(key[:at]), key[at+len(":sessions:"):]; {
	case strings.HasPrefix(rest, "expires:"):
		n.shadows++
	case strings.HasSuffix(rest, ":idx"):
		n.reactiveIndex = true
	case rest != "expirations" && !strings.Contains(rest, ":"):
		if n.hashes++; len(n.sample) < sampleSize {
			n.sample = append(n.sample, sampled{id: rest})
		}
	}
}

// readSample reads the sampled sessions, and drops what another program stored under such keys.
func (a *app) readSample(ctx context.Context, n *namespace) error {
	pipeline := a.client.Pipeline()
	member := pipeline.ZRange(ctx, n.key("expirations"), 0, 0)
	for _, s := range n.sample {
		pipeline.HGetAll(ctx, n.key(s.id))
		pipeline.PTTL(ctx, n.key(s.id))
		pipeline.Exists(ctx, n.key("expires:"+s.id))
	}
	commands, _ := pipeline.Exec(ctx)
	n.sampledAt = time.Now()
	for _, command := range commands[1:] {
		if err := command.Err(); err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
			return err
		}
	}
	n.sortedSetMember = strings.Join(member.Val(), "")
	for i := range n.sample {
		s, replies := &n.sample[i], commands[1+3*i:]
		s.fields, s.ttl = replies[0].(*redis.MapStringStringCmd).Val(), replies[1].(*redis.DurationCmd).Val()
		s.shadow = replies[2].(*redis.IntCmd).Val() == 1
	}
	n.sample = slices.DeleteFunc(n.sample, func(s sampled) bool { return s.fields["lastAccessedTime"] == "" })
	return nil
}
