package redisrepo_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// scanAll returns the sorted IDs on every page, and the pages' errors.
func scanAll(f *fixture, repo *redisrepo.Repository) (ids []string, err error) {
	for cursor, first := "", true; first || cursor != ""; first = false {
		page, next, pageErr := repo.Scan(f.ctx, cursor)
		if err = errors.Join(err, pageErr); !errors.Is(pageErr, springsession.ErrSerializer) {
			f.ok(pageErr)
		}
		for _, rec := range page {
			ids = append(ids, rec.ID)
		}
		cursor = next
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func TestScanFindsOnlyLiveSessionsAndChangesNothing(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		f.create()
		f.advance(timeout)
		forEver := f.create()
		f.ok(f.repo.Save(f.ctx, forEver, springsession.Change{Timeout: -time.Second}))
		want := []string{f.create(login.ContextAttribute, loginOf("ann")).ID, forEver.ID}
		slices.Sort(want)
		f.ok(f.repo.Delete(f.ctx, f.create()))
		f.ok(f.Client.HSet(f.ctx, f.hashKey("partial"), "lastAccessedTime", f.encode(f.millis.Load())).Err())
		f.ok(f.Client.HSet(f.ctx, f.hashKey("sessions:nested"), f.hash(forEver.ID)).Err())
		f.advance(time.Minute)
		before := f.dump()
		if got, err := scanAll(f, f.repo); err != nil || !slices.Equal(got, want) || f.dump() != before {
			t.Errorf("got %q, %v; want %q and no change", got, err, want)
		}
		f.plantJSONSession("json")
		if got, err := scanAll(f, f.repo); !errors.Is(err, springsession.ErrSerializer) || !slices.Equal(got, want) {
			t.Errorf("beside another serializer's session: got %q, %v", got, err)
		}
	})
}

func (f *fixture) plantJSONSession(id string) {
	f.ok(f.Client.HSet(f.ctx, f.hashKey(id), "creationTime", 1700000000000, "lastAccessedTime", 1700000000000, "maxInactiveInterval", 1800).Err())
}

func TestScanGoesOnFromItsCursor(t *testing.T) {
	const sessions = 1500
	f := newFixture(t, redisrepo.Plain, redisrepo.Options{})
	fields, pipeline := f.hash(f.create().ID), f.Client.Pipeline()
	for i := 1; i < sessions; i++ {
		pipeline.HSet(f.ctx, f.hashKey(fmt.Sprint(i)), fields)
	}
	must(pipeline.Exec(f.ctx))
	if page, next, err := f.repo.Scan(f.ctx, ""); err != nil || f.Real && (next == "" || len(page) == sessions) { // miniredis has one page
		t.Errorf("the first page has %d sessions, the cursor %q and the error %v", len(page), next, err)
	}
	if got, err := scanAll(f, f.repo); err != nil || len(got) != sessions {
		t.Errorf("found %d sessions; error %v", len(got), err)
	}
	for _, cursor := range []string{"x", "-1/", "0/no-such-master"} {
		if page, _, err := f.repo.Scan(f.ctx, cursor); err == nil {
			t.Errorf("the cursor %q gives %d sessions", cursor, len(page))
		}
	}
}
