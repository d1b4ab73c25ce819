package redisrepo_test

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A node is another repository on the fixture's keys, whose commands and log the test sees.
type node struct {
	*redisrepo.Repository
	f      *fixture
	client *redis.Client
	events chan *redisrepo.Event

	mu          sync.Mutex
	log         strings.Builder
	commands    map[string]int
	pipelines   int
	connections []*net.TCPConn
	// answer, if set, may settle a lone command in Redis's place.
	answer func(redis.Cmder) bool
	// before, if set, sees each pipeline, and may fail it.
	before func([]redis.Cmder) error
}

func (f *fixture) newNode() *node {
	n := &node{f: f, client: redistest.Connect(f.t, f.Addr), events: make(chan *redisrepo.Event, 1000), commands: map[string]int{}}
	n.client.AddHook(n)
	return n
}

func (n *node) start(layout redisrepo.Layout, opts redisrepo.Options) *node {
	opts.Namespace, opts.ClusterProxy = cmp.Or(opts.Namespace, n.f.Namespace), n.f.split
	opts.Logger = slog.New(slog.NewTextHandler(n, nil))
	n.Repository = must(redisrepo.New(n.client, layout, &opts))
	n.f.t.Cleanup(n.Close)
	if !opts.NoBackground || opts.OnEvent != nil {
		n.f.eventually("the subscription", n.Listening)
	}
	return n
}

// idleNode returns a node that does nothing by itself.
func (f *fixture) idleNode() *node {
	return f.newNode().start(f.layout, redisrepo.Options{NoBackground: true})
}

// listener returns a node that collects its events.
func (f *fixture) listener(opts redisrepo.Options) *node {
	n := f.newNode()
	opts.OnEvent = func(_ context.Context, e *redisrepo.Event) { n.events <- e }
	return n.start(f.layout, opts)
}

func (n *node) want(kind redisrepo.EventKind, id string) *redisrepo.Event {
	n.f.t.Helper()
	e := receive(n.f, n.events)
	if e.Kind != kind || e.ID != id {
		n.f.t.Fatalf("got %s %s, want %s %s", e.Kind, e.ID, kind, id)
	}
	return e
}

// wantNothing sends one more event after the notices so far, and expects no other.
func (n *node) wantNothing() {
	n.f.t.Helper()
	n.want(redisrepo.Created, n.f.create().ID)
	select {
	case e := <-n.events:
		n.f.t.Errorf("an event too many: %s %s", e.Kind, e.ID)
	case <-time.After(15 * time.Millisecond):
	}
}

func receive[T any](f *fixture, c <-chan T) (v T) {
	f.t.Helper()
	select {
	case v = <-c:
	case <-time.After(10 * time.Second):
		f.t.Fatalf("no %T came", v)
	}
	return v
}

func (n *node) Write(line []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.Write(line)
}

func (n *node) logged(text string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Count(n.log.String(), text)
}

// sent counts the pipelined commands with that name, or all of them.
func (n *node) sent(name string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.commands[name]
}

func (n *node) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := next(ctx, network, addr)
		if tcp, ok := conn.(*net.TCPConn); ok {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.connections = append(n.connections, tcp)
		}
		return conn, err
	}
}

// disconnect makes every connection read as if Redis had closed it.
func (n *node) disconnect() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, conn := range n.connections {
		_ = conn.CloseRead()
	}
}

func (n *node) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if n.answer != nil && n.answer(command) {
			return command.Err()
		}
		return next(ctx, command)
	}
}

func (n *node) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if commands[0].Name() == "client" { // a new connection's greeting
			return next(ctx, commands)
		}
		n.mu.Lock()
		n.pipelines++
		n.commands[""] += len(commands)
		for _, command := range commands {
			n.commands[command.Name()]++
		}
		n.mu.Unlock()
		if n.before != nil {
			if err := n.before(commands); err != nil {
				return err
			}
		}
		return next(ctx, commands)
	}
}

func (f *fixture) shadowKey(id string) string { return f.Key("sessions:expires:" + id) }

// notice publishes what Redis does when a key is deleted ("del") or has "expired".
func (f *fixture) notice(event, key string) {
	f.ok(f.Client.Publish(f.ctx, "__keyevent@0__:"+event, key).Err())
}

// raised stands in for the keyspace event that a real server has just raised.
func (f *fixture) raised(event, id string) {
	if !f.Real {
		f.notice(event, f.shadowKey(id))
	}
}

// lapse leaves a session's keys as the end of its timeout does, and raises no event.
func (f *fixture) lapse(id string) {
	f.ok(f.Client.HSet(f.ctx, f.hashKey(id), "lastAccessedTime", f.encode(time.Now().Add(-timeout-time.Minute).UnixMilli())).Err())
	f.ok(f.Client.PExpire(f.ctx, f.hashKey(id), 4*time.Minute).Err())
	f.dropShadow(id)
}

func (f *fixture) dropShadow(id string) {
	f.ok(f.Client.Rename(f.ctx, f.shadowKey(id), f.Key("dropped")).Err())
	f.ok(f.Client.Del(f.ctx, f.Key("dropped")).Err())
}

// expire ends a session's timeout, with the event.
func (f *fixture) expire(id string) {
	f.lapse(id)
	if f.Real {
		f.ok(f.Client.Set(f.ctx, f.shadowKey(id), "", time.Millisecond).Err())
		f.eventually("the expiry", func() bool { return f.Client.Exists(f.ctx, f.shadowKey(id)).Val() == 0 })
	}
	f.raised("expired", id)
}
