package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

func (a *app) checkServer(ctx context.Context, fleets []*fleet, indexed bool) []*problem {
	problems := []*problem{a.checkEviction(ctx), a.checkClocks(ctx, fleets)}
	if indexed {
		problems = append(problems, a.checkKeyspaceEvents(ctx))
	}
	if len(fleets) > 0 {
		problems = append(problems, a.checkCommands(ctx, fleets[0].store.found.key("doctor"), indexed)...)
	}
	return problems
}

var databaseLine = regexp.MustCompile(`(?m)^db(\d+):keys=`)

func (a *app) noSessionsProblem(ctx context.Context, otherNamespaces []string) *problem {
	if len(otherNamespaces) > 0 {
		return &problem{"no-sessions", "The namespace " + a.namespace + " holds no session.", "These do: " + strings.Join(otherNamespaces, ", ") + "."}
	}
	p := &problem{"no-sessions", fmt.Sprintf("Database %d holds no Spring session.", a.options.DB), "Log in to the Java app once, and check the address and --namespace."}
	var used []string
	for _, match := range databaseLine.FindAllStringSubmatch(a.client.Info(ctx, "keyspace").Val(), -1) {
		used = append(used, match[1])
	}
	if len(used) > 0 {
		p.Remedy += " These databases hold keys: " + strings.Join(used, ", ") + "."
	}
	return p
}

// anyMaster returns the first problem that check finds on a master.
func (a *app) anyMaster(ctx context.Context, check func(*redis.Client) *problem) *problem {
	masters, _ := a.masters(ctx) // the survey has just listed them
	for _, master := range masters {
		if p := check(master); p != nil {
			return p
		}
	}
	return nil
}

func (a *app) checkKeyspaceEvents(ctx context.Context) *problem {
	const setting = "notify-keyspace-events"
	return a.anyMaster(ctx, func(master *redis.Client) *problem {
		values, err := master.ConfigGet(ctx, setting).Result()
		flags := strings.ReplaceAll(values[setting], "A", "gx")
		if err != nil || strings.Contains(flags, "E") && strings.Contains(flags, "g") && strings.Contains(flags, "x") {
			return nil
		}
		return &problem{"keyspace-events-off", "Keyspace events are off, so no node hears that a session has ended, and the user index grows.",
			"Add Egx to " + setting + " on every master."}
	})
}

func (a *app) checkEviction(ctx context.Context) *problem {
	return a.anyMaster(ctx, func(master *redis.Client) *problem {
		memory := master.InfoMap(ctx, "memory")
		if policy := memory.Item("Memory", "maxmemory_policy"); policy != "" && policy != "noeviction" {
			return &problem{"eviction-policy", "The eviction policy is " + policy + ", so Redis logs users out when its memory runs short.",
				"Set maxmemory-policy to noeviction, and keep caches on another Redis."}
		}
		return nil
	})
}

// checkClocks compares Redis's clock with this machine's, and with those of the nodes
// that wrote the sessions: a relative TTL tells when, by Redis's clock, they did so.
func (a *app) checkClocks(ctx context.Context, fleets []*fleet) *problem {
	const tolerance, remedy = 30 * time.Second, "Synchronise the clocks with NTP. A node that is ahead ends sessions early."
	now, err := a.client.Time(ctx).Result()
	if err != nil {
		return nil
	}
	offset := time.Until(now)
	if offset.Abs() > tolerance {
		return &problem{"clock-skew", "This machine's clock and Redis's differ by " + span(offset.Abs()) + ".", remedy}
	}
	for _, f := range fleets {
		n := f.store.found
		for _, s := range n.sample {
			accessed, timeout, ok := s.times()
			if s.shadow {
				timeout += 5 * time.Minute
			}
			skew := accessed.Add(timeout).Sub(n.sampledAt.Add(offset + s.ttl))
			// A slow request makes its node look a little behind.
			if ok && s.ttl > 0 && (s.shadow || !f.store.indexed()) && (skew > tolerance || skew < -10*tolerance) {
				return &problem{"clock-skew", n.name + ": a node's clock and Redis's differ by about " + span(skew.Abs()) + ".", remedy}
			}
		}
	}
	return nil
}

// checkCommands asks Redis to queue each command in a transaction, which is then
// discarded: a forbidden command is refused at once, and none of them runs.
func (a *app) checkCommands(ctx context.Context, key string, indexed bool) []*problem {
	type group struct {
		commands [][]any
		effect   string
	}
	groups := []group{{[][]any{
		{"EVAL", "return 0", 0}, {"EVALSHA", "0", 0}, {"HGETALL", key}, {"HMGET", key, "f"}, {"HGET", key, "f"}, {"HSET", key, "f", "v"},
		{"EXISTS", key}, {"DEL", key}, {"PEXPIRE", key, 1}, {"PERSIST", key},
	}, "A Go service cannot work as this user: allow them."},
		{[][]any{{"RENAME", key, key}}, "Go does without it, but a Java node cannot change a session's ID, and so cannot log anyone in."}}
	if indexed {
		groups[0].commands = append(groups[0].commands, []any{"SET", key, "v"}, []any{"PTTL", key},
			[]any{"SADD", key, "m"}, []any{"SREM", key, "m"}, []any{"SMEMBERS", key}, []any{"SPOP", key})
		groups = append(groups,
			group{[][]any{{"PUBLISH", key, "m"}, {"SUBSCRIBE", key}, {"PSUBSCRIBE", key}}, "There are no events: allow them, or run 'springsession sweep' hourly."},
			group{[][]any{{"CONFIG", "GET", "notify-keyspace-events"}},
				"Make sure that notify-keyspace-events holds Egx, then set configure-action=none in Java and NoKeyspaceConfig in Go."})
	}
	masters, err := a.masters(ctx)
	if err != nil {
		return nil
	}
	conn := masters[0].Conn()
	defer func() { _ = conn.Close() }()
	var problems []*problem
	for _, g := range groups {
		var names []string
		for _, command := range g.commands {
			if forbidden, known := probe(ctx, conn, command); !known {
				a.notef("Redis refuses MULTI or DISCARD, so doctor cannot tell which other commands it refuses.")
				return problems
			} else if forbidden {
				names = append(names, command[0].(string))
			}
		}
		if len(names) > 0 {
			problems = append(problems, &problem{"refused-commands", "Redis refuses this user " + strings.Join(slices.Compact(names), ", ") + ".", g.effect})
		}
	}
	return problems
}

// probe reports whether Redis refuses to queue a command. Without transactions that is not known.
func probe(ctx context.Context, conn *redis.Conn, command []any) (forbidden, known bool) {
	if conn.Do(ctx, "MULTI").Err() != nil {
		return false, false
	}
	err := conn.Do(ctx, command...).Err()
	return refused(err), conn.Do(ctx, "DISCARD").Err() == nil
}
