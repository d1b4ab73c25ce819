package redisrepo_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var allLayouts = []redisrepo.Layout{redisrepo.Indexed, redisrepo.Plain, redisrepo.IndexedZSet, redisrepo.Reactive, redisrepo.ReactiveIndexed}

// A fixture is a repository with a clock that the test moves, behind a proxy.
type fixture struct {
	*redistest.Server
	t          *testing.T
	ctx        context.Context
	layout     redisrepo.Layout
	serializer springsession.Serializer
	repo       *redisrepo.Repository
	proxy      *redistest.Proxy
	millis     atomic.Int64
	split      bool // as on a Cluster
}

func newFixture(t *testing.T, layout redisrepo.Layout, opts redisrepo.Options) *fixture {
	t.Helper()
	f := &fixture{Server: redistest.Start(t), t: t, ctx: t.Context(), layout: layout}
	f.proxy = redistest.StartProxy(t, f.Addr)
	f.millis.Store(time.Now().Truncate(time.Minute).Add(10 * time.Second).UnixMilli())
	f.split = opts.ClusterProxy
	f.withOptions(opts)
	return f
}

// withOptions replaces the repository, as another node on the same keys.
func (f *fixture) withOptions(opts redisrepo.Options) {
	opts.Namespace, opts.Now, opts.ClusterProxy, opts.Logger = f.Namespace, f.now, f.split, quiet
	opts.NoBackground = opts.OnEvent == nil
	f.repo = must(redisrepo.New(redistest.Connect(f.t, f.proxy.Addr), f.layout, &opts))
	f.serializer = f.repo.Serializer()
}

func eachLayout(t *testing.T, test func(t *testing.T, f *fixture)) {
	each(t, allLayouts, redisrepo.Options{}, test)
}

// each runs test on each layout, as on one server and as on a Cluster.
func each(t *testing.T, layouts []redisrepo.Layout, opts redisrepo.Options, test func(t *testing.T, f *fixture)) {
	for _, layout := range layouts {
		for _, split := range []bool{false, true} {
			opts.ClusterProxy = split
			t.Run(fmt.Sprintf("%v,split=%v", layout, split), func(t *testing.T) { test(t, newFixture(t, layout, opts)) })
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) now() time.Time           { return time.UnixMilli(f.millis.Load()) }
func (f *fixture) advance(d time.Duration)  { f.millis.Add(d.Milliseconds()) }
func (f *fixture) encode(v any) []byte      { return must(f.serializer.Marshal(v)) }
func (f *fixture) hashKey(id string) string { return f.Key("sessions:" + id) }

func (f *fixture) hash(id string) map[string]string {
	return must(f.Client.HGetAll(f.ctx, f.hashKey(id)).Result())
}

func (f *fixture) attributes(pairs ...any) map[string][]byte {
	attributes := map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		attributes[pairs[i].(string)] = nil
		if pairs[i+1] != nil {
			attributes[pairs[i].(string)] = f.encode(pairs[i+1])
		}
	}
	return attributes
}

func (f *fixture) create(pairs ...any) springsession.Record {
	f.t.Helper()
	rec := f.repo.New()
	rec.ID, rec.Attributes = sessionid.New(), f.attributes(pairs...)
	f.ok(f.repo.Create(f.ctx, rec))
	return rec
}

// wantTTL checks a key's TTL; -1 is none and -2 is no key.
func (f *fixture) wantTTL(name string, want time.Duration) {
	f.t.Helper()
	if got := must(f.Client.PTTL(f.ctx, f.Key(name)).Result()); got > want || got <= want-10*time.Second || want < 0 && got != want {
		f.t.Errorf("TTL of %s = %v, want %v", name, got, want)
	}
}

// dump describes every key in the namespace, with TTLs to the minute.
func (f *fixture) dump() string {
	var text string
	for _, name := range f.Keys(f.t) {
		key := f.Key(name)
		text += fmt.Sprintln(name, f.Client.PTTL(f.ctx, key).Val().Round(time.Minute),
			f.Client.HGetAll(f.ctx, key).Val(), f.Client.SMembersMap(f.ctx, key).Val(), f.Client.ZRangeWithScores(f.ctx, key, 0, -1).Val())
	}
	return text
}

func (f *fixture) trips(do func()) int64 {
	before := f.proxy.Trips.Load()
	do()
	return f.proxy.Trips.Load() - before
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("never happened: %s\n%s", what, f.dump())
		}
	}
}

// createdMessages returns a function that gives the created messages published so far.
func (f *fixture) createdMessages() func() []*redis.Message {
	subscription := f.Client.PSubscribe(f.ctx, f.Key("event:*"))
	f.t.Cleanup(func() { _ = subscription.Close() })
	must(subscription.Receive(f.ctx))
	return func() []*redis.Message {
		f.ok(f.Client.Publish(f.ctx, f.Key("event:end"), "").Err())
		var messages []*redis.Message
		for {
			message := must(subscription.ReceiveMessage(f.ctx))
			if message.Channel == f.Key("event:end") {
				return messages
			}
			messages = append(messages, message)
		}
	}
}

func bucketName(end time.Time) string {
	return fmt.Sprint("expirations:", end.Truncate(time.Minute).Add(time.Minute).UnixMilli())
}

func (f *fixture) hasEvents() bool { return slices.Contains(indexedLayouts, f.layout) }

var quiet = slog.New(slog.DiscardHandler)

var renew springsession.Access

// followUp is the round trip that the keys beside the hash take on a Cluster.
func (f *fixture) followUp() int64 {
	if f.split && f.hasEvents() {
		return 1
	}
	return 0
}
