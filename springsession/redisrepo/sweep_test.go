package redisrepo_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const unpaced = 1 << 30

type report = redisrepo.SweepReport

func (f *fixture) sweep(repo *redisrepo.Repository, dryRun bool) report {
	f.t.Helper()
	got, err := repo.Sweep(f.ctx, &redisrepo.SweepOptions{DryRun: dryRun, Rate: unpaced})
	f.ok(err)
	got.Examined = 0
	return got
}

// wantSweep checks a dry run, a real one, and that nothing is left to do.
func (f *fixture) wantSweep(want report) {
	f.t.Helper()
	before := f.dump()
	if got := f.sweep(f.repo, true); got != want || f.dump() != before {
		f.t.Errorf("the dry run counts %+v, want %+v and no change", got, want)
	}
	if got := f.sweep(f.repo, false); got != want {
		f.t.Errorf("the sweep counts %+v, want %+v", got, want)
	}
	if got := f.sweep(f.repo, true); got != (report{Unreadable: want.Unreadable}) {
		f.t.Errorf("afterwards a sweep counts %+v in\n%s", got, f.dump())
	}
}

func (f *fixture) userIndex(name string) string {
	if f.layout == redisrepo.ReactiveIndexed {
		return f.Key("sessions:index:" + login.ShortNameAttribute + ":" + name)
	}
	return f.Key("index:" + login.NameAttribute + ":" + name)
}

// entriesPerLogin is in how many sets that have no TTL a logged-in session is.
var entriesPerLogin = map[redisrepo.Layout]int{redisrepo.Indexed: 1, redisrepo.IndexedZSet: 2, redisrepo.ReactiveIndexed: 3}

func TestSweepRemovesPartialHashes(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		f.ok(f.Client.HSet(f.ctx, f.hashKey("late"), "lastAccessedTime", f.encode(f.millis.Load())).Err())
		f.ok(f.Client.Expire(f.ctx, f.hashKey("late"), timeout).Err())
		f.ok(f.Client.HSet(f.ctx, f.hashKey("attribute"), "sessionAttr:a", f.encode(1), "creationTime", "").Err())
		f.wantSweep(report{PartialHashes: 2})
		if left := f.Keys(t); len(left) > 0 {
			t.Errorf("left %q", left)
		}
	})
}

func TestSweepGivesKeysTheirTTLs(t *testing.T) {
	eachLayout(t, func(_ *testing.T, f *fixture) {
		f.advance(-3 * time.Hour)
		overdue := f.create(login.ContextAttribute, loginOf("ann"))
		f.advance(3 * time.Hour)
		live, shadowless, loggedOut := f.create(), f.create(), f.create()
		f.ok(f.Client.HSet(f.ctx, f.hashKey(loggedOut.ID), "maxInactiveInterval", f.encode(int32(0))).Err())
		want := report{MissingTTLs: 4, DeadMembers: entriesPerLogin[f.layout]}
		if f.hasEvents() {
			f.dropShadow(shadowless.ID)
			f.ok(f.Client.Set(f.ctx, f.shadowKey("orphan"), "", 0).Err())
			if want.MissingTTLs += 4; f.layout == redisrepo.Indexed {
				want.MissingTTLs += 2 // buckets
			} else {
				want.DeadMembers++ // the logout's
			}
		}
		for _, name := range f.Keys(f.t) {
			f.ok(f.Client.Persist(f.ctx, f.Key(name)).Err())
		}
		f.wantSweep(want)
		for _, name := range []string{"sessions:" + overdue.ID, "sessions:expires:" + overdue.ID, "sessions:expires:orphan",
			"sessions:expires:" + loggedOut.ID, bucketName(overdue.LastAccessed.Add(timeout))} {
			f.wantTTL(name, -2)
		}
		f.wantTTL("sessions:"+loggedOut.ID, 5*time.Minute)
		if !f.hasEvents() {
			f.wantTTL("sessions:"+live.ID, timeout)
		} else {
			f.wantTTL("sessions:"+live.ID, timeout+5*time.Minute)
			f.wantTTL("sessions:expires:"+live.ID, timeout)
			f.wantTTL("sessions:expires:"+shadowless.ID, timeout)
		}
		if bucket := f.Key(bucketName(f.now().Add(timeout))); f.layout == redisrepo.Indexed && f.Client.TTL(f.ctx, bucket).Val() < timeout+5*time.Minute {
			f.t.Error("a bucket does not outlast its minute")
		}
		must(f.repo.Load(f.ctx, live.ID, renew))
		must(f.repo.Load(f.ctx, shadowless.ID, renew))
	})
}

func TestSweepRemovesTheEntriesOfEndedSessions(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		ann := func() string { return f.create(login.ContextAttribute, loginOf("ann")).ID }
		live, gone, loggedOut, lapsed, partial := ann(), ann(), ann(), ann(), ann()
		f.ok(f.Client.Del(f.ctx, f.hashKey(gone)).Err())
		f.ok(f.Client.HSet(f.ctx, f.hashKey(loggedOut), "maxInactiveInterval", f.encode(int32(0))).Err())
		f.lapse(lapsed)
		f.ok(f.Client.HDel(f.ctx, f.hashKey(partial), "creationTime", "sessionAttr:"+login.ContextAttribute).Err())
		f.wantSweep(report{PartialHashes: 1, DeadMembers: 4 * entriesPerLogin[f.layout]})
		f.wantIndex("ann " + live)
	})
}

func TestSweepHarmsNothingLiveOrForeignWhateverItsLayout(t *testing.T) {
	for _, layout := range allLayouts {
		t.Run(layout.String(), func(t *testing.T) {
			f := newFixture(t, layout, redisrepo.Options{})
			ann := func() springsession.Record { return f.create(login.ContextAttribute, loginOf("ann")) }
			f.ok(f.repo.Save(f.ctx, ann(), springsession.Change{Timeout: -time.Second}))
			f.ok(f.Client.SAdd(f.ctx, f.userIndex("by-a-custom-resolver"), f.encode(ann().ID)).Err())
			f.advance(-40 * time.Minute) // a node with a slow clock
			ann()
			f.advance(40 * time.Minute)
			if ending := ann(); !f.hasEvents() {
				f.ok(f.Client.Expire(f.ctx, f.hashKey(ending.ID), time.Minute).Err())
			} else {
				f.dropShadow(ending.ID)
				// Spring Boot 2 goes on using a partial hash.
				f.ok(f.Client.HDel(f.ctx, f.hashKey(ann().ID), "creationTime", "maxInactiveInterval").Err())
			}

			f.plantJSONSession("json")
			f.ok(f.Client.Set(f.ctx, f.shadowKey("json"), "", 0).Err())
			f.ok(f.Client.SAdd(f.ctx, f.userIndex("ann"), `"json"`, `"gone"`).Err())
			f.ok(f.Client.ZAdd(f.ctx, f.Key("sessions:expirations"), redis.Z{Member: `"json"`}).Err())
			f.ok(f.Client.HSet(f.ctx, f.hashKey("statistics"), "visits", 1).Err())
			f.ok(f.Client.Set(f.ctx, f.hashKey("text"), "text", 0).Err())

			namespace := f.Namespace
			for _, inner := range []string{":app", ":index", ":sessions", ":expirations", "2"} {
				for _, f.layout = range []redisrepo.Layout{redisrepo.Indexed, redisrepo.ReactiveIndexed} {
					f.Namespace = namespace + inner
					f.withOptions(redisrepo.Options{})
					ann()
				}
			}
			f.Namespace = namespace

			before := f.dump()
			for _, sweeper := range allLayouts {
				got := f.sweep(f.newNode().start(sweeper, redisrepo.Options{NoBackground: true}).Repository, false)
				if got.Unreadable < 2 || got != (report{Unreadable: got.Unreadable}) {
					t.Errorf("a sweep as %v counts %+v", sweeper, got)
				}
			}
			if after := f.dump(); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestSweepSparesAnotherNamespacesSessionsInASharedSortedSet(t *testing.T) {
	f := newFixture(t, redisrepo.IndexedZSet, redisrepo.Options{})
	opts, base := redisrepo.Options{SortedSetNamespace: f.Key("shared")}, f.Namespace
	f.Namespace += ":other"
	f.withOptions(opts)
	f.create()
	f.Namespace = base
	f.withOptions(opts)
	f.ok(f.Client.ZAdd(f.ctx, f.Key("shared:sessions:expirations"), redis.Z{Score: 1, Member: f.encode("gone")}).Err())
	f.wantSweep(report{DeadMembers: 1})
}

// sweepInterrupted sweeps, and runs meanwhile just before the first write.
func (f *fixture) sweepInterrupted(meanwhile func()) report {
	n, ran := f.idleNode(), false
	var once sync.Once
	n.before = func(commands []redis.Cmder) error {
		if slices.ContainsFunc(commands, func(c redis.Cmder) bool {
			return c.Name() == "srem" || c.Name() == "zrem" || c.Name() == "eval" && c.Args()[1] != "return 0"
		}) {
			once.Do(func() { meanwhile(); ran = true })
		}
		return nil
	}
	got := f.sweep(n.Repository, false)
	if !ran {
		f.t.Fatal("the sweep wrote nothing")
	}
	return got
}

func TestSweepKeepsALoginMadeMeanwhile(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		// On a Cluster the index entry goes ahead of the login's script.
		rec := f.create()
		f.ok(f.Client.SAdd(f.ctx, f.userIndex("ann"), f.encode("new")).Err())
		if got := f.sweepInterrupted(func() { f.ok(f.logIn(rec, "new", "ann")) }); got != (report{}) {
			t.Errorf("counted %+v", got)
		}
		f.wantIndex("ann new")
	})
}

func TestSweepKeepsASessionThatComesAliveMeanwhile(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		for _, field := range []string{"creationTime", "lastAccessedTime"} {
			rec := f.create()
			whole := f.hash(rec.ID)
			f.ok(f.Client.Persist(f.ctx, f.hashKey(rec.ID)).Err())
			f.ok(f.Client.Del(f.ctx, f.shadowKey(rec.ID), f.Key("sessions:expirations")).Err())
			if field == "creationTime" {
				f.ok(f.Client.HDel(f.ctx, f.hashKey(rec.ID), field).Err())
			} else {
				f.ok(f.Client.HSet(f.ctx, f.hashKey(rec.ID), field, f.encode(int64(1700000000000))).Err())
			}
			got := f.sweepInterrupted(func() { f.ok(f.Client.HSet(f.ctx, f.hashKey(rec.ID), whole).Err()) })
			if _, err := f.repo.Load(f.ctx, rec.ID, renew); err != nil || got != (report{}) {
				t.Errorf("with %s put right: error %v, counts %+v", field, err, got)
			}
		}
	})
}

func TestSweepRepairsSharePipelines(t *testing.T) {
	const each = 100
	t.Setenv(redistest.AddrVariable, "") // other tests' keys would spread these over many pages
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	pipeline := f.Client.Pipeline()
	for i := range each {
		pipeline.HSet(f.ctx, f.hashKey(fmt.Sprint("partial", i)), "sessionAttr:a", "")
		pipeline.Set(f.ctx, f.shadowKey(fmt.Sprint(i)), "", 0)
		pipeline.SAdd(f.ctx, f.Key(fmt.Sprint("expirations:", i)), "")
		pipeline.SAdd(f.ctx, f.userIndex(fmt.Sprint(i)), f.encode("gone"))
	}
	must(pipeline.Exec(f.ctx))
	n := f.idleNode()
	n.before = func([]redis.Cmder) error { time.Sleep(time.Millisecond); return nil } // a network's delay
	if got := f.sweep(n.Repository, false); got != (report{PartialHashes: each, MissingTTLs: 2 * each, DeadMembers: each}) || len(f.Keys(t)) > 0 {
		t.Errorf("counted %+v, and left %d keys", got, len(f.Keys(t)))
	}
	if n.pipelines >= each {
		t.Errorf("%d repairs took %d pipelines", 4*each, n.pipelines)
	}
}

func TestSweepPagesThroughALargeIndex(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	var members []any
	for i := range 350 {
		members = append(members, f.encode(fmt.Sprint("gone", i)))
	}
	f.ok(f.Client.SAdd(f.ctx, f.userIndex("ann"), members...).Err())
	if got := f.sweep(f.repo, true); got.DeadMembers != len(members) {
		t.Errorf("counted %+v", got)
	}
}

func TestSweepKeepsToItsRateAndStopsWithItsContext(t *testing.T) {
	f := newFixture(t, redisrepo.Plain, redisrepo.Options{})
	for range 10 {
		f.create()
	}
	var last report
	started := time.Now()
	got, err := f.repo.Sweep(f.ctx, &redisrepo.SweepOptions{Rate: 100, Progress: func(r report) { last = r }})
	if took := time.Since(started); err != nil || got.Examined != 10 || last != got || took < 100*time.Millisecond {
		t.Errorf("%+v (progress %+v) in %v; error %v", got, last, took, err)
	}
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	if got, err := f.repo.Sweep(ctx, &redisrepo.SweepOptions{Rate: 1, Progress: func(report) { cancel() }}); !errors.Is(err, context.Canceled) || got.Examined == 0 {
		t.Errorf("cancelled: %+v, %v", got, err)
	}
	if _, err := f.repo.Sweep(f.ctx, &redisrepo.SweepOptions{Rate: -1}); err == nil || !strings.Contains(err.Error(), "rate") {
		t.Errorf("a negative rate: %v", err)
	}
}
