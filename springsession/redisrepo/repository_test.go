package redisrepo_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const timeout = 30 * time.Minute

func TestNewRefusesBadSettings(t *testing.T) {
	client, ring := redis.NewClient(&redis.Options{}), redis.NewRing(&redis.RingOptions{})
	defer func() { _, _ = client.Close(), ring.Close() }()
	for name, tc := range map[string]struct {
		client redis.UniversalClient
		layout redisrepo.Layout
		opts   *redisrepo.Options
		want   string
	}{
		"no layout":          {client, 0, nil, "layout"},
		"no client":          {nil, redisrepo.Plain, nil, "client"},
		"ring":               {ring, redisrepo.Plain, nil, "Ring"},
		"fractional timeout": {client, redisrepo.Plain, &redisrepo.Options{Timeout: 1800}, "whole number"},
	} {
		if _, err := redisrepo.New(tc.client, tc.layout, tc.opts); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: error = %v, want one about %q", name, err, tc.want)
		}
	}
}

func TestCreateWritesTheIndexedKeysAndAnnounces(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	messages := f.createdMessages()
	rec := f.create("user", "ann", "gone", nil)

	bucket := bucketName(f.now().Add(timeout))
	f.wantTTL("sessions:"+rec.ID, timeout+5*time.Minute)
	f.wantTTL("sessions:expires:"+rec.ID, timeout)
	f.wantTTL(bucket, timeout+5*time.Minute)
	if got := f.Client.SMembers(f.ctx, f.Key(bucket)).Val(); !slices.Equal(got, []string{string(f.encode("expires:" + rec.ID))}) {
		t.Errorf("bucket = %q", got)
	}
	want := f.attributes("creationTime", f.millis.Load(), "lastAccessedTime", f.millis.Load(),
		"maxInactiveInterval", int32(1800), "sessionAttr:user", "ann", "sessionAttr:gone", nil)
	if got := f.hash(rec.ID); !maps.EqualFunc(got, want, func(a string, b []byte) bool { return a == string(b) }) {
		t.Errorf("hash = %q, want %q", got, want)
	}
	heard := messages()
	if len(heard) != 1 || heard[0].Channel != f.Key("event:0:created:"+rec.ID) {
		t.Fatalf("messages = %v", heard)
	}
	if got := must(springsession.JDK{}.UnmarshalMap([]byte(heard[0].Payload))); !maps.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("created message = %q, want %q", got, want)
	}
}

func TestLoadRenewsAndMovesTheBucket(t *testing.T) {
	f := newFixture(t, redisrepo.Indexed, redisrepo.Options{})
	rec := f.create("user", "ann")
	f.Client.Del(f.ctx, f.Key("sessions:expires:"+rec.ID))
	f.Client.Expire(f.ctx, f.hashKey(rec.ID), time.Minute)
	f.advance(5 * time.Minute)

	got := must(f.repo.Load(f.ctx, rec.ID, renew))
	if !got.LastAccessed.Equal(f.now()) || !got.Created.Equal(rec.Created) || !bytes.Equal(got.Attributes["user"], f.encode("ann")) {
		t.Errorf("loaded %+v", got)
	}
	f.wantTTL("sessions:"+rec.ID, timeout+5*time.Minute)
	f.wantTTL("sessions:expires:"+rec.ID, timeout)
	want := []string{bucketName(f.now().Add(timeout)), "sessions:" + rec.ID, "sessions:expires:" + rec.ID}
	slices.Sort(want)
	f.eventually("the old bucket is left", func() bool { return slices.Equal(f.Keys(t), want) })
}

func TestLoadFollowsTheStoredTimeout(t *testing.T) {
	for _, stored := range []time.Duration{time.Minute, 30 * 24 * time.Hour, -time.Second} {
		t.Run(stored.String(), func(t *testing.T) {
			eachLayout(t, func(t *testing.T, f *fixture) {
				rec := f.create()
				f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Timeout: stored}))
				f.Client.Expire(f.ctx, f.hashKey(rec.ID), 20*time.Second)
				f.advance(time.Second)
				var got springsession.Record
				if trips := f.trips(func() { got = must(f.repo.Load(f.ctx, rec.ID, renew)) }); trips != 2+f.followUp() || got.Timeout != stored {
					t.Errorf("timeout %v in %d round trips", got.Timeout, trips)
				}
				if f.hash(rec.ID)["lastAccessedTime"] != string(f.encode(f.millis.Load())) {
					t.Error("not renewed")
				}
				switch {
				case stored < 0:
					for _, name := range f.Keys(t) {
						f.wantTTL(name, -1)
					}
				case f.hasEvents():
					f.wantTTL("sessions:expires:"+rec.ID, stored)
					f.wantTTL("sessions:"+rec.ID, stored+5*time.Minute)
				default:
					f.wantTTL("sessions:"+rec.ID, stored)
				}
			})
		})
	}
}

func TestLoadNeverMovesTheAccessTimeBack(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec := f.create()
		before := f.dump()
		f.advance(-40 * time.Minute)
		if got := must(f.repo.Load(f.ctx, rec.ID, renew)); !got.LastAccessed.Equal(rec.LastAccessed) || f.dump() != before {
			t.Errorf("access time %v, keys\n%s\nwant\n%s", got.LastAccessed, f.dump(), before)
		}
	})
}

func TestLoadLeavesWhatIsNoSessionUntouched(t *testing.T) {
	set := func(pairs ...any) func(*fixture, string) string {
		return func(f *fixture, id string) string {
			for field, value := range f.attributes(pairs...) {
				f.Client.HSet(f.ctx, f.hashKey(id), field, value)
			}
			return id
		}
	}
	drop := func(field string) func(*fixture, string) string {
		return func(f *fixture, id string) string { f.Client.HDel(f.ctx, f.hashKey(id), field); return id }
	}
	for name, tc := range map[string]struct {
		spoil func(f *fixture, id string) string
		want  error
	}{
		"unknown":            {func(*fixture, string) string { return "unknown" }, springsession.ErrNoSession},
		"the shadow key":     {func(_ *fixture, id string) string { return "expires:" + id }, springsession.ErrNoSession},
		"not UTF-8":          {func(*fixture, string) string { return "\xff" }, springsession.ErrNoSession},
		"no creation time":   {drop("creationTime"), springsession.ErrNoSession},
		"no access time":     {drop("lastAccessedTime"), springsession.ErrNoSession},
		"no timeout":         {drop("maxInactiveInterval"), springsession.ErrNoSession},
		"empty access time":  {set("lastAccessedTime", nil), springsession.ErrNoSession},
		"logged out":         {set("maxInactiveInterval", int32(0)), springsession.ErrNoSession},
		"logged out, skewed": {set("maxInactiveInterval", int32(0), "lastAccessedTime", int64(1)<<42), springsession.ErrNoSession},
		"expired":            {func(f *fixture, id string) string { f.advance(timeout - time.Second); return id }, springsession.ErrNoSession},
		"a string as a time": {set("creationTime", "noon"), springsession.ErrSerializer},
		"a key of another type": {func(f *fixture, _ string) string {
			f.Client.SAdd(f.ctx, f.hashKey("a-set"), "member")
			return "a-set"
		}, springsession.ErrNoSession},
		"JSON": {func(f *fixture, id string) string {
			f.Client.HSet(f.ctx, f.hashKey(id), "creationTime", f.millis.Load(), "lastAccessedTime", f.millis.Load(), "maxInactiveInterval", 1800)
			return id
		}, springsession.ErrSerializer},
	} {
		t.Run(name, func(t *testing.T) {
			eachLayout(t, func(t *testing.T, f *fixture) {
				rec := f.create("user", "ann")
				f.Client.Expire(f.ctx, f.hashKey(rec.ID), 3*time.Minute)
				f.advance(time.Second)
				id := tc.spoil(f, rec.ID)
				before := f.dump()
				if _, err := f.repo.Load(f.ctx, id, renew); !errors.Is(err, tc.want) {
					t.Errorf("error = %v, want %v", err, tc.want)
				}
				if after := f.dump(); after != before {
					t.Errorf("keys changed from\n%s\nto\n%s", before, after)
				}
			})
		})
	}
}

func TestSaveWritesOnlyWhatChanged(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec := f.create("theirs", "old", "gone", "old")
		f.Client.HSet(f.ctx, f.hashKey(rec.ID), "sessionAttr:theirs", f.encode("new"))
		change := springsession.Change{Attributes: f.attributes("gone", nil)}
		for i := range 5000 {
			change.Attributes[fmt.Sprint("n", i)] = f.encode(i)
		}
		f.ok(f.repo.Save(f.ctx, rec, change))
		hash := f.hash(rec.ID)
		if gone, ok := hash["sessionAttr:gone"]; len(hash) != 5005 || gone != "" || !ok ||
			hash["sessionAttr:theirs"] != string(f.encode("new")) || hash["sessionAttr:n4999"] != string(f.encode(4999)) {
			t.Errorf("%d fields; gone = %q, theirs = %q", len(hash), gone, hash["sessionAttr:theirs"])
		}
	})
}

func TestSaveMovesEveryKeyToTheNewID(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec, id := f.create("user", "ann"), sessionid.New()
		want := f.hash(rec.ID)
		// Another request lengthens the timeout first.
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Timeout: time.Hour}))
		want["maxInactiveInterval"] = string(f.encode(int32(3600)))

		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{ID: id}))
		if !maps.Equal(f.hash(id), want) || strings.Contains(f.dump(), rec.ID) {
			t.Errorf("keys after the move:\n%s", f.dump())
		}
		if f.hasEvents() {
			f.wantTTL("sessions:expires:"+id, time.Hour)
		} else {
			f.wantTTL("sessions:"+id, time.Hour)
		}
	})
}

func TestARepeatedIDNeverOverwritesASession(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		ann, bob := f.create("user", "ann"), f.create("user", "bob")
		before := f.dump()
		moveErr := f.repo.Save(f.ctx, bob, springsession.Change{ID: ann.ID})
		bob.ID = ann.ID
		if createErr := f.repo.Create(f.ctx, bob); moveErr == nil || createErr == nil || f.dump() != before {
			t.Errorf("move: %v; create: %v; keys:\n%s", moveErr, createErr, f.dump())
		}
	})
}

func TestDeleteLeavesAnIndexedHashForTheListeners(t *testing.T) {
	eachLayout(t, func(t *testing.T, f *fixture) {
		rec := f.create("user", "ann")
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Timeout: time.Hour}))
		for range 2 {
			f.ok(f.repo.Delete(f.ctx, rec))
		}
		var want []string
		if f.hasEvents() {
			want = []string{"sessions:" + rec.ID}
			f.wantTTL(want[0], 5*time.Minute)
			if hash := f.hash(rec.ID); hash["maxInactiveInterval"] != string(f.encode(int32(0))) || len(hash) != 4 {
				t.Errorf("hash = %q", hash)
			}
		}
		if got := f.Keys(t); !slices.Equal(got, want) {
			t.Errorf("keys = %q, want %q", got, want)
		}
	})
}

func TestALateSaveNeverBringsASessionBack(t *testing.T) {
	for ending, end := range map[string]func(*fixture, springsession.Record){
		"logout": func(f *fixture, rec springsession.Record) { f.ok(f.repo.Delete(f.ctx, rec)) },
		"ID change": func(f *fixture, rec springsession.Record) {
			f.ok(f.repo.Save(f.ctx, rec, springsession.Change{ID: sessionid.New()}))
		},
		"expiry": func(f *fixture, _ springsession.Record) { f.advance(timeout) },
	} {
		t.Run(ending, func(t *testing.T) {
			eachLayout(t, func(t *testing.T, f *fixture) {
				rec := f.create("user", "ann")
				end(f, rec)
				before := f.dump()
				for _, change := range []springsession.Change{
					{Attributes: f.attributes("n", 1)}, {Timeout: time.Hour}, {ID: sessionid.New()},
				} {
					if err := f.repo.Save(f.ctx, rec, change); !errors.Is(err, springsession.ErrEnded) || f.dump() != before {
						t.Errorf("save of %+v: error %v, keys\n%s", change, err, f.dump())
					}
				}
			})
		})
	}
}

// reversed is a serializer whose numbers Lua cannot read.
type reversed struct{}

func reverse(data []byte) []byte {
	data = bytes.Clone(data)
	slices.Reverse(data)
	return data
}

func (reversed) Marshal(v any) ([]byte, error) {
	data, err := springsession.JDK{}.Marshal(v)
	return reverse(data), err
}
func (reversed) Unmarshal(data []byte, v any) error {
	return springsession.JDK{}.Unmarshal(reverse(data), v)
}
func (r reversed) Edit(_ []byte, v any) ([]byte, error) { return r.Marshal(v) }

func TestASerializerThatLuaCannotReadIsStillGuarded(t *testing.T) {
	f := newFixture(t, redisrepo.Plain, redisrepo.Options{Serializer: reversed{}})
	rec := f.create()
	f.advance(time.Minute)
	must(f.repo.Load(f.ctx, rec.ID, renew))
	f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes("n", 1)}))
	if hash := f.hash(rec.ID); hash["lastAccessedTime"] != string(f.encode(f.millis.Load())) || len(hash) != 4 {
		t.Errorf("hash = %q", hash)
	}
	f.advance(timeout)
	if _, err := f.repo.Load(f.ctx, rec.ID, renew); !errors.Is(err, springsession.ErrNoSession) {
		t.Errorf("expired session: error = %v", err)
	}
}
