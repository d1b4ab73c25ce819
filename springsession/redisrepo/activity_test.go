package redisrepo_test

import (
	"errors"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestAccessDecidesWhetherALoadRenews(t *testing.T) {
	type access = springsession.Access
	for name, tc := range map[string]struct {
		access         access
		idle           time.Duration
		found, renewed bool
	}{
		"passive":                     {access{Passive: true}, time.Minute, true, false},
		"passive and expired":         {access{Passive: true}, timeout, false, false},
		"within the interval":         {access{RenewInterval: time.Minute}, 59 * time.Second, true, false},
		"past the interval":           {access{RenewInterval: time.Minute}, time.Minute, true, true},
		"an interval beyond the idle": {access{RenewInterval: time.Hour}, timeout / 2, true, true},
		"young enough":                {access{MaxAge: time.Minute}, 59 * time.Second, true, true},
		"too old":                     {access{MaxAge: time.Minute}, time.Minute, false, false},
	} {
		for _, opts := range []redisrepo.Options{{}, {Serializer: reversed{}}} {
			f := newFixture(t, redisrepo.Plain, opts)
			rec := f.create()
			f.advance(tc.idle)
			got, err := f.repo.Load(f.ctx, rec.ID, tc.access)
			renewed := f.hash(rec.ID)["lastAccessedTime"] == string(f.encode(f.millis.Load()))
			if (err == nil) != tc.found || err != nil && !errors.Is(err, springsession.ErrNoSession) ||
				renewed != tc.renewed || got.LastAccessed.Equal(f.now()) != tc.renewed {
				t.Errorf("%s with %T: error %v, renewed %v", name, f.serializer, err, renewed)
			}
		}
	}
}

func TestRenewalRescoresTheSortedSet(t *testing.T) {
	each(t, []redisrepo.Layout{redisrepo.IndexedZSet, redisrepo.ReactiveIndexed}, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		rec := f.create()
		f.advance(time.Second)
		want := float64(f.now().Add(timeout).UnixMilli())
		for _, skew := range []time.Duration{0, -time.Minute} {
			f.advance(skew)
			must(f.repo.Load(f.ctx, rec.ID, renew))
			if got := f.Client.ZScore(f.ctx, f.Key("sessions:expirations"), string(f.encode(rec.ID))).Val(); got != want {
				t.Errorf("with the clock off by %v: score %.0f, want %.0f", skew, got, want)
			}
		}
	})
}
