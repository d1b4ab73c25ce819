package redisrepo_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestEventsCarryTheContentsAndTheUser(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		n := f.listener(redisrepo.Options{})
		want := func(kind redisrepo.EventKind, id, cart string) {
			t.Helper()
			e, got := n.want(kind, id), ""
			if err := e.Get("cart", &got); err != nil || got != cart || e.User != "ann" || !e.Created.Equal(f.now()) {
				t.Errorf("%s: cart %q, error %v, user %q, created %v", kind, got, err, e.User, e.Created)
			}
			if err := e.Get("other", &got); !errors.Is(err, springsession.ErrNoAttribute) {
				t.Errorf("%s: a missing attribute gives %v", kind, err)
			}
		}
		for _, ending := range []redisrepo.EventKind{redisrepo.Deleted, redisrepo.Expired} {
			rec := f.create("cart", "first", login.ContextAttribute, loginOf("ann"))
			f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes("cart", "last")}))
			want(redisrepo.Created, rec.ID, "first")
			if ending == redisrepo.Expired {
				f.expire(rec.ID)
			} else {
				f.ok(f.repo.Delete(f.ctx, rec))
				f.raised("del", rec.ID)
			}
			want(ending, rec.ID, "last")
		}
		n.wantNothing()
		f.wantIndex()
		if members := f.Client.ZCard(f.ctx, f.Key("sessions:expirations")).Val(); members > 1 ||
			slices.ContainsFunc(f.Keys(t), func(name string) bool { return strings.HasSuffix(name, ":idx") }) {
			t.Errorf("ended sessions are still filed:\n%s", f.dump())
		}
	})
}

func TestAnEmptyCreatedMessageIsFilledFromTheHash(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	rec := f.create(login.ContextAttribute, loginOf("ann"))
	n := f.listener(redisrepo.Options{})
	for channel, payload := range map[string][]byte{
		"event:0:created:": f.encode(map[string]any{}),
		"event:created:":   []byte("not a map"),
	} {
		f.ok(f.Client.Publish(f.ctx, f.Key(channel+rec.ID), payload).Err())
		if e := n.want(redisrepo.Created, rec.ID); e.User != "ann" {
			t.Errorf("on %s the user is %q", channel, e.User)
		}
	}
}

func TestFalseNoticesRaiseNothingAndKeepTheIndex(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		renewed, shadowless, moved, ended := f.create(login.ContextAttribute, loginOf("ann")), f.create(login.ContextAttribute, loginOf("bob")), f.create(), f.create()
		f.ok(f.repo.Delete(f.ctx, ended))
		f.dropShadow(shadowless.ID)
		n := f.listener(redisrepo.Options{})
		f.ok(f.repo.Save(f.ctx, moved, springsession.Change{ID: sessionid.New()}))
		for _, event := range []string{"del", "expired"} {
			f.notice(event, f.shadowKey(renewed.ID))
			f.notice(event, f.shadowKey(shadowless.ID))
			f.notice(event, f.hashKey(ended.ID))
			f.notice(event, f.Key("inner:sessions:expires:"+ended.ID))
			f.notice(event, "other:"+f.shadowKey(ended.ID))
			f.notice(event, f.shadowKey("inner:"+ended.ID))
		}
		// An ID change without RENAME, or across slots.
		f.notice("del", f.hashKey(moved.ID))
		f.notice("del", f.shadowKey(moved.ID))
		f.notice("expired", f.shadowKey(ended.ID))
		f.ok(f.Client.Publish(f.ctx, "__keyevent@1__:del", f.shadowKey(ended.ID)).Err())
		f.ok(f.Client.Publish(f.ctx, f.Key("event:1:created:"+renewed.ID), "").Err())
		n.wantNothing()
		f.wantIndex("ann "+renewed.ID, "bob "+shadowless.ID)
	})
}

func TestGlobCharactersInANamespaceStandForThemselves(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	base := f.Namespace
	n := f.listener(redisrepo.Options{Namespace: base + `:[ab]*?\`})
	for _, namespace := range []string{":ax", `:axy\`, `:[ab]xy\`, `:[ab]*?\`} {
		f.Namespace = base + namespace
		f.withOptions(redisrepo.Options{})
		if id := f.create().ID; strings.Contains(namespace, "*") {
			n.want(redisrepo.Created, id)
			if got, _ := scanAll(f, n.Repository); !slices.Equal(got, []string{id}) {
				t.Errorf("Scan finds %q, want only %s", got, id)
			}
		}
	}
	n.wantNothing()
}

func TestASessionRenewedWhileItsExpiryIsHandledStaysInTheIndex(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		rec, n := f.create(login.ContextAttribute, loginOf("ann")), f.newNode()
		n.before = func(commands []redis.Cmder) error {
			for _, command := range commands {
				if stored, _ := command.Args()[len(command.Args())-1].([]byte); command.Name() == "eval" && stored != nil {
					// A slow Java request saves just before the listener's script.
					return f.Client.HSet(f.ctx, f.hashKey(rec.ID), "lastAccessedTime", f.encode(time.Now().UnixMilli())).Err()
				}
			}
			return nil
		}
		n.start(f.layout, redisrepo.Options{OnEvent: func(_ context.Context, e *redisrepo.Event) { n.events <- e }})
		f.expire(rec.ID)
		n.want(redisrepo.Expired, rec.ID)
		f.wantIndex("ann " + rec.ID)
	})
}

func TestJavaDeletesTheShadowKeyBeforeItMarksTheHash(t *testing.T) {
	for _, lasts := range []time.Duration{timeout, -time.Second} {
		f := newFixture(t, redisrepo.Indexed, redisrepo.Options{Timeout: lasts})
		rec := f.create(login.ContextAttribute, loginOf("ann"))
		n := f.listener(redisrepo.Options{})
		f.ok(f.Client.Del(f.ctx, f.shadowKey(rec.ID)).Err())
		f.raised("del", rec.ID)
		f.eventually("a second look", func() bool { return n.sent("hgetall") > 1 })
		f.ok(f.Client.HSet(f.ctx, f.hashKey(rec.ID), "maxInactiveInterval", f.encode(int32(0))).Err())
		if e := n.want(redisrepo.Deleted, rec.ID); e.User != "ann" {
			t.Errorf("with a timeout of %v the user is %q", lasts, e.User)
		}
		n.wantNothing()
	}
}

func TestReactiveJavaRemovesTheHashBeforeAnyoneCanReadIt(t *testing.T) {
	f := newFixture(t, redisrepo.ReactiveIndexed, redisrepo.Options{})
	rec := f.create("cart", "full")
	n := f.listener(redisrepo.Options{})
	f.ok(f.Client.Del(f.ctx, f.shadowKey(rec.ID), f.hashKey(rec.ID)).Err())
	if f.raised("del", rec.ID); !f.Real {
		f.notice("del", f.hashKey(rec.ID))
	}
	if e := n.want(redisrepo.Deleted, rec.ID); len(e.Attributes) > 0 {
		t.Errorf("attributes = %v", e.Attributes)
	}
}

func TestHandlersAreBoundedAndInOrderPerSession(t *testing.T) {
	const sessions, limit = 40, 16
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	var running, handled atomic.Int32
	var mu sync.Mutex
	order, gate := map[string][]redisrepo.EventKind{}, make(chan struct{})
	f.newNode().start(f.layout, redisrepo.Options{OnEvent: func(ctx context.Context, e *redisrepo.Event) {
		if now := running.Add(1); now > limit {
			t.Errorf("%d handlers at once", now)
		}
		if e.Kind == redisrepo.Created {
			select {
			case <-gate:
			case <-ctx.Done():
			}
		}
		mu.Lock()
		defer mu.Unlock()
		order[e.ID] = append(order[e.ID], e.Kind)
		running.Add(-1)
		handled.Add(1)
	}})
	var all []springsession.Record
	for range sessions {
		all = append(all, f.create())
	}
	f.eventually("a full pool", func() bool { return running.Load() == limit })
	for _, rec := range all {
		f.ok(f.repo.Delete(f.ctx, rec))
		f.raised("del", rec.ID)
	}
	close(gate)
	f.eventually("every event", func() bool { return handled.Load() == 2*sessions })
	for _, kinds := range order {
		if !slices.Equal(kinds, []redisrepo.EventKind{redisrepo.Created, redisrepo.Deleted}) {
			t.Errorf("a session's events were %v", kinds)
		}
	}
}

func TestASlowOrPanickingHandlerDoesNotStopTheRest(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	n := f.newNode()
	n.start(f.layout, redisrepo.Options{OnEvent: func(ctx context.Context, e *redisrepo.Event) {
		switch {
		case e.Attributes["slow"] != nil:
			<-ctx.Done()
		case e.Attributes["panic"] != nil && e.Kind == redisrepo.Created:
			panic("secret " + e.ID)
		default:
			n.events <- e
		}
	}})
	f.create("slow", 1)
	var rec springsession.Record
	for range 20 {
		rec = f.create("panic", 1)
	}
	f.ok(f.repo.Delete(f.ctx, rec))
	f.raised("del", rec.ID)
	n.want(redisrepo.Deleted, rec.ID)
	f.eventually("a log line for each panic", func() bool { return n.logged("handler panicked") == 20 })
	if n.logged("secret") > 0 {
		t.Error("the log quotes the panic")
	}
}

func TestKeyspaceEventsAreSwitchedOnAsSpringDoes(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	for _, tc := range []struct {
		has, want string
		optOut    bool
	}{
		{"", "get set Egx get", false},
		{"Kx", "get set KxEg get", false},
		{"AK", "get set AKE get", false},
		{"gxE", "get get", false},
		{"AE", "get get", false},
		{"", "", true},
	} {
		n := f.newNode()
		var got []string
		flags := tc.has
		n.answer = func(command redis.Cmder) bool {
			if command.Name() != "config" {
				return false
			}
			got = append(got, command.Args()[1].(string))
			if get, ok := command.(*redis.MapStringStringCmd); ok {
				get.SetVal(map[string]string{"notify-keyspace-events": flags})
			} else {
				flags = command.Args()[3].(string)
				got = append(got, flags)
			}
			return true
		}
		n.start(f.layout, redisrepo.Options{NoKeyspaceConfig: tc.optOut}).Close()
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%+v: CONFIG %q", tc, got)
		}
	}
}

func TestWithNoBackgroundANodeOnlyListens(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		f.newNode().start(f.layout, redisrepo.Options{}).Close() // switches the keyspace events on
		rec, n := f.create(login.ContextAttribute, loginOf("ann")), f.newNode()
		n.answer = func(command redis.Cmder) bool {
			if command.Name() == "config" {
				t.Error("it sent CONFIG")
			}
			return false
		}
		n.start(f.layout, redisrepo.Options{NoBackground: true, OnEvent: func(_ context.Context, e *redisrepo.Event) { n.events <- e }})
		f.expire(rec.ID)
		n.want(redisrepo.Expired, rec.ID)
		f.wantIndex("ann " + rec.ID)
		if n.Close(); n.sent("") != n.sent("hgetall")+n.sent("pttl") {
			t.Errorf("it sent %v", n.commands)
		}
	})
}

type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) RedisError()     {}

func TestARefusedConfigIsLoggedOnceAndALostSubscriptionComesBack(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	n := f.newNode()
	var refusals atomic.Int32
	n.answer = func(command redis.Cmder) bool {
		if command.Name() == "config" {
			refusals.Add(1)
			command.SetErr(refusal("NOPERM this user has no permissions to run the 'config' command"))
		}
		return command.Err() != nil
	}
	n.start(f.layout, redisrepo.Options{OnEvent: func(_ context.Context, e *redisrepo.Event) { n.events <- e }})
	for attempt := int32(2); attempt < 4; attempt++ {
		n.disconnect()
		f.eventually("a new subscription", func() bool { return refusals.Load() >= 2*attempt && n.Listening() })
		n.want(redisrepo.Created, f.create().ID)
	}
	if got := n.logged("Redis refuses CONFIG"); got != 1 {
		t.Errorf("logged %d times", got)
	}
}

func TestClosingEndsEveryGoroutine(t *testing.T) {
	for name, end := range map[string]func(*node){
		"the repository": func(n *node) { n.Close() },
		"the client":     func(n *node) { _ = n.client.Close(); n.AwaitBackground() },
	} {
		t.Run(name, func(t *testing.T) {
			before := goleak.IgnoreCurrent()
			t.Cleanup(func() { goleak.VerifyNone(t, before) })
			f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
			n := f.newNode()
			var returned atomic.Bool
			n.start(f.layout, redisrepo.Options{OnEvent: func(ctx context.Context, e *redisrepo.Event) {
				n.events <- e
				<-ctx.Done()
				returned.Store(true)
			}})
			n.want(redisrepo.Created, f.create().ID)
			ended := make(chan bool)
			go func() {
				end(n)
				ended <- returned.Load()
			}()
			if !receive(f, ended) || n.logged("not hearing") > 0 {
				t.Errorf("the handler returned: %v; the log:\n%s", returned.Load(), &n.log)
			}
		})
	}
}

func TestAnEventWakesWatchAtOnce(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	rec, n := f.create(), f.newNode().start(f.layout, redisrepo.Options{})
	sessions := must(springsession.NewManager(n.Repository, &springsession.Options{Resolver: must(springsession.NewHeaderResolver("")), Logger: quiet}))
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Header.Set("X-Auth-Token", rec.ID)
	sessions.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		ctx, cancel := must(springsession.Start(r.Context())).Watch(r.Context(), &springsession.WatchOptions{Interval: time.Hour})
		defer cancel()
		f.ok(f.repo.Delete(f.ctx, rec))
		f.eventually("the end of the context", func() bool {
			f.notice("del", f.shadowKey(rec.ID)) // again, in case Watch has not begun yet
			return errors.Is(context.Cause(ctx), springsession.ErrEnded)
		})
	})).ServeHTTP(httptest.NewRecorder(), request)
}

func TestNotifyWakesOnlyThatSessionsWatchers(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	n := f.newNode().start(f.layout, redisrepo.Options{})
	stopped, other, woken := make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	defer n.Notify("a", make(chan struct{}))() // nobody receives
	defer n.Notify("a", woken)()
	defer n.Notify("b", other)()
	n.Notify("a", stopped)()
	f.notice("expired", f.shadowKey("a"))
	receive(f, woken)
	if n.Close(); len(stopped)+len(other) > 0 {
		t.Errorf("woken after stop: %d; for another session: %d", len(stopped), len(other))
	}
}
