package redisrepo_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// serve sends one request with the session ID through the middleware.
func (f *fixture) serve(id string, use func(*springsession.Session) error) *httptest.ResponseRecorder {
	resolver := must(springsession.NewHeaderResolver(""))
	manager := must(springsession.NewManager(f.repo, &springsession.Options{Resolver: resolver, Logger: quiet}))
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("X-Auth-Token", id)
	manager.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if use == nil {
			return
		}
		if s, err := springsession.Start(r.Context()); err == nil {
			f.ok(use(s))
		}
	})).ServeHTTP(w, r)
	return w
}

func TestRoundTripsPerRequest(t *testing.T) {
	read := func(*springsession.Session) error { return nil }
	write := func(s *springsession.Session) error { return errors.Join(s.Set("a", 1), s.Set("b", 2)) }
	for _, layout := range []redisrepo.Layout{redisrepo.Indexed, redisrepo.Plain, redisrepo.IndexedZSet} {
		f := newFixture(t, layout, redisrepo.Options{})
		for _, tc := range []struct {
			name string
			id   string
			use  func(*springsession.Session) error
			want int64
		}{
			{"ignore", f.create().ID, nil, 0},
			{"read and renew", f.create().ID, read, 1},
			{"write", f.create().ID, write, 2},
			{"create", "", write, 1},
			{"create after a stale ID", "stale", write, 2},
			{"change the ID", f.create().ID, (*springsession.Session).ChangeID, 2},
			{"invalidate", f.create().ID, func(s *springsession.Session) error { return s.Invalidate(f.ctx) }, 2},
		} {
			f.advance(time.Second)
			var status int
			if got := f.trips(func() { status = f.serve(tc.id, tc.use).Code }); got != tc.want || status != http.StatusOK {
				t.Errorf("%s: %d round trips and status %d, want %d", tc.name, got, status, tc.want)
			}
		}
	}
}

func TestConcurrentCallersGetTheirOwnSessions(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		f.Client.Set(f.ctx, f.hashKey("wrong-type"), "", 0)
		var callers sync.WaitGroup
		for n := range 32 {
			id := f.create("n", n).ID
			callers.Go(func() {
				_, bad := f.repo.Load(f.ctx, "wrong-type", renew)
				rec, err := f.repo.Load(f.ctx, id, renew)
				if err != nil || !bytes.Equal(rec.Attributes["n"], f.encode(n)) || !errors.Is(bad, springsession.ErrNoSession) {
					t.Errorf("caller %d: %v, %v, %q", n, bad, err, rec.Attributes)
				}
			})
		}
		callers.Wait()
	})
}

func TestAWriteWhoseReplyIsLostHappensOnce(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		f.create()
		messages := f.createdMessages()
		lose := func(write func() error) {
			t.Helper()
			f.proxy.LoseReply.Store(true)
			if err := write(); err != nil || f.proxy.LoseReply.Load() {
				t.Fatalf("error %v; reply lost: %v", err, !f.proxy.LoseReply.Load())
			}
		}
		var rec springsession.Record
		lose(func() error { rec = f.create("user", "ann", "gone", nil); return nil })
		if heard := messages(); f.hasEvents() && len(heard) != 1 {
			t.Errorf("%d created messages", len(heard))
		}
		old, id := rec.ID, sessionid.New()
		lose(func() error { return f.repo.Save(f.ctx, rec, springsession.Change{ID: id}) })
		lose(func() (err error) { rec, err = f.repo.Load(f.ctx, id, renew); return err })
		lose(func() error { return f.repo.Save(f.ctx, rec, springsession.Change{Timeout: time.Hour}) })
		rec.Timeout = time.Hour
		lose(func() error { return f.repo.Delete(f.ctx, rec) })
		if _, err := f.repo.Load(f.ctx, id, renew); !errors.Is(err, springsession.ErrNoSession) || strings.Contains(f.dump(), old) {
			t.Errorf("after the delete: %v\n%s", err, f.dump())
		}
	})
}

func TestScriptsAreSentAgainAfterAFlush(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec := f.create()
		for range 2 {
			f.advance(time.Second)
			must(f.repo.Load(f.ctx, rec.ID, renew))
			f.ok(f.Client.ScriptFlush(f.ctx).Err())
		}
		if f.hash(rec.ID)["lastAccessedTime"] != string(f.encode(f.millis.Load())) {
			t.Error("not renewed")
		}
	})
}

func TestAStalledOrAbsentRedisGives503AndNoID(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	rec := f.create()
	// Without ours, this client would wait for ever.
	patient := redis.NewClient(&redis.Options{Addr: f.proxy.Addr, ReadTimeout: -1})
	defer func() { _ = patient.Close() }()
	f.ok(patient.Ping(f.ctx).Err())
	f.proxy.Stalled.Store(true)
	for name, client := range map[string]*redis.Client{"stalled": patient, "absent": redistest.Connect(t, redistest.FreeAddr(t))} {
		f.repo = must(redisrepo.New(client, f.layout, &redisrepo.Options{NoBackground: true, CommandTimeout: 50 * time.Millisecond}))
		for _, id := range []string{rec.ID, ""} {
			w := f.serve(id, func(s *springsession.Session) error { return s.Set("n", 1) })
			if _, sent := w.Header()["X-Auth-Token"]; w.Code != http.StatusServiceUnavailable || sent {
				t.Errorf("%s: status %d, headers %v", name, w.Code, w.Header())
			}
		}
	}
}

func TestHangingUpStopsALoadButNotALogout(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec := f.create()
		ctx, cancel := context.WithCancel(f.ctx)
		cancel()
		if _, err := f.repo.Load(ctx, rec.ID, renew); !errors.Is(err, context.Canceled) {
			t.Errorf("load: error = %v", err)
		}
		f.ok(f.repo.Delete(ctx, rec))
		if _, err := f.repo.Load(f.ctx, rec.ID, renew); !errors.Is(err, springsession.ErrNoSession) {
			t.Errorf("after the logout: error = %v", err)
		}
	})
}
