package redisrepo

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

const (
	// heartbeat is how long a subscription may be silent before it is probed, and
	// then before it is given up.
	heartbeat = 3 * time.Second
	// topologyInterval is how often a Cluster is asked for its masters.
	topologyInterval = 2 * time.Second
)

// listen keeps the subscriptions alive. On a Cluster each master announces only its
// own keys, while a published message reaches every node.
func (b *background) listen(started func()) {
	if _, ok := b.client.(clusterClient); !ok {
		b.startSubscription(b.ctx, b.client, true, b.handlers != nil)
		started()
		return
	}
	if b.handlers != nil {
		b.startSubscription(b.ctx, b.client, false, true)
	}
	listening := make(map[redis.UniversalClient]context.CancelFunc)
	for live := true; live; live = sleep(b.ctx, topologyInterval) {
		masters, err := b.masters(b.ctx)
		if b.report("cannot list the masters of the Redis Cluster", err); err != nil {
			continue
		}
		former := listening
		listening = make(map[redis.UniversalClient]context.CancelFunc)
		for _, master := range masters {
			if listening[master] = former[master]; listening[master] == nil {
				ctx, cancel := context.WithCancel(b.ctx)
				listening[master] = cancel
				b.startSubscription(ctx, master, true, false)
			}
			delete(former, master)
		}
		for _, cancel := range former {
			cancel()
		}
		started()
	}
}

func (b *background) startSubscription(ctx context.Context, server redis.UniversalClient, endings, creations bool) {
	settled := b.expectSubscription()
	b.running.Go(func() {
		const task, shortest = "not hearing session events from Redis; trying again", 50 * time.Millisecond
		defer func() { settled() }()
		for pause := shortest; ; pause = min(2*pause, time.Second) {
			// Each time, since a restart or a failover loses the setting, and again once
			// subscribed, since one may have come in between.
			configure := func() bool { return !endings || !b.configure || b.enableKeyspaceEvents(ctx, server) }
			configure()
			attempt, end := context.WithCancel(ctx)
			err := b.subscribe(attempt, server, endings, creations, func() {
				if !configure() {
					b.running.Go(func() {
						for done := false; !done && sleep(attempt, time.Second); {
							done = configure()
						}
					})
				}
				pause = shortest
				settled()
				b.report(task, nil)
			})
			end()
			if ctx.Err() != nil {
				return
			}
			if !errors.Is(err, net.ErrClosed) { // by the client itself; the next attempt tells why
				b.report(task, unavailable(err))
			}
			wait := time.Minute
			if settled(); !redis.HasErrorPrefix(err, "NOPERM") && !redis.HasErrorPrefix(err, "unknown command") {
				wait, settled = pause, b.expectSubscription()
			}
			if !sleep(ctx, wait) {
				return
			}
		}
	})
}

func (b *background) expectSubscription() (settled func()) {
	b.unheard.Add(1)
	return sync.OnceFunc(func() { b.unheard.Add(-1) })
}

// awaitSubscriptions waits a little for those that are being made, since Redis
// announces an expiry only once. It reports whether the background work goes on.
func (b *background) awaitSubscriptions() bool {
	for deadline := time.Now().Add(heartbeat); b.unheard.Load() > 0 && time.Now().Before(deadline); {
		if !sleep(b.ctx, 10*time.Millisecond) {
			return false
		}
	}
	return true
}

// subscribe passes messages on until the connection fails.
func (b *background) subscribe(ctx context.Context, server redis.UniversalClient, endings, creations bool, confirmed func()) error {
	subscription := server.Subscribe(ctx)
	closeIt := func() { _ = subscription.Close() }
	defer closeIt()
	defer context.AfterFunc(ctx, closeIt)()
	keyEvents := fmt.Sprintf("__keyevent@%d__:", b.keys.database)
	var err error
	asked, granted := 0, 0
	if endings {
		asked += 2
		err = subscription.Subscribe(ctx, keyEvents+"del", keyEvents+"expired")
	}
	if creations && err == nil {
		asked += 2
		// The second is the channel of Spring Session before 2.0.7.
		err = subscription.PSubscribe(ctx, startingWith(b.keys.createdChannel("")), startingWith(b.keys.prefix+"event:created:"))
	}
	for probing := false; err == nil; {
		var received any
		received, err = subscription.ReceiveTimeout(ctx, heartbeat)
		if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() && !probing {
			probing, err = true, subscription.Ping(ctx)
			continue
		}
		// An ACL may allow the channels, but not the patterns or PING. A refusal is an answer too.
		if granted > 0 && redis.HasErrorPrefix(err, "NOPERM") {
			if granted < asked {
				b.report("not hearing of created sessions", unavailable(err))
				confirmed()
			}
			err = nil
		}
		probing = false
		switch m := received.(type) {
		case *redis.Subscription:
			if granted++; granted == asked {
				confirmed()
			}
		case *redis.Message:
			if m.Pattern == "" {
				b.hearOfKey(key(m.Payload), m.Channel == keyEvents+"del")
			} else if id := m.Channel[strings.LastIndexByte(m.Channel, ':')+1:]; sessionid.Valid(id) {
				b.post(notice{kind: Created, id: id, payload: m.Payload})
			}
		}
	}
	return err
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// startingWith returns the pattern for names with that prefix.
func startingWith(prefix string) string { return globEscaper.Replace(prefix) + "*" }

// enableKeyspaceEvents adds to the server's setting what Spring would: events by
// name (E) for DEL and the like (g) and for expiry (x). It reports whether
// the server has given its answer, even if that is no.
func (b *background) enableKeyspaceEvents(ctx context.Context, server redis.UniversalClient) bool {
	const setting = "notify-keyspace-events"
	values, err := server.ConfigGet(ctx, setting).Result()
	flags := values[setting]
	for _, flag := range []string{"E", "g", "x"} {
		if !strings.Contains(flags, flag) && (flag == "E" || !strings.Contains(flags, "A")) {
			flags += flag
		}
	}
	if err == nil && flags != values[setting] {
		err = server.ConfigSet(ctx, setting, flags).Err()
	}
	_, refused := errors.AsType[redis.Error](err)
	if refused = refused && !redis.HasErrorPrefix(err, "LOADING") && !redis.HasErrorPrefix(err, "BUSY"); refused {
		b.report("Redis refuses CONFIG. Unless "+setting+" holds Egx, no node hears that a session has ended: "+
			"set it on the server, and set redisrepo.Options.NoKeyspaceConfig", err)
	}
	return err == nil || refused
}
