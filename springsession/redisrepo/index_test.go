package redisrepo_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

type (
	securityContext struct {
		_              java.Class `java:"org.springframework.security.core.context.SecurityContextImpl,uid=620"`
		Authentication *token
	}
	token struct {
		_         java.Class `java:"org.springframework.security.authentication.UsernamePasswordAuthenticationToken,uid=620"`
		Principal any
		Details   string
	}
	member struct {
		_        java.Class `java:"com.shop.Member,uid=1"`
		Username string
	}
)

func loginOf(principal any) securityContext {
	return securityContext{Authentication: &token{Principal: principal}}
}

func (f *fixture) logIn(rec springsession.Record, id string, principal any) error {
	return f.repo.Save(f.ctx, rec, springsession.Change{ID: id, Attributes: f.attributes(login.ContextAttribute, loginOf(principal))})
}

// wantIndex checks the whole user index, given as "name id" entries.
func (f *fixture) wantIndex(want ...string) {
	f.t.Helper()
	var got []string
	for _, name := range f.Keys(f.t) {
		if _, user, ok := strings.Cut(name, "PRINCIPAL_NAME_INDEX_NAME:"); ok {
			for _, entry := range f.Client.SMembers(f.ctx, f.Key(name)).Val() {
				var id string
				f.ok(f.serializer.Unmarshal([]byte(entry), &id))
				got = append(got, user+" "+id)
			}
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("index = %q, want %q", got, want)
	}
}

var indexedLayouts = []redisrepo.Layout{redisrepo.Indexed, redisrepo.IndexedZSet, redisrepo.ReactiveIndexed}

func eachIndexedLayout(t *testing.T, opts redisrepo.Options, test func(t *testing.T, f *fixture)) {
	each(t, indexedLayouts, opts, test)
}

func TestTheIndexFollowsLoginsIDChangesAndLogouts(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		rec := f.create(login.ContextAttribute, loginOf("ann"))
		f.wantIndex("ann " + rec.ID)
		id := sessionid.New()
		f.ok(f.logIn(rec, id, "bob:{x}"))
		f.wantIndex("bob:{x} " + id)

		rec = must(f.repo.Load(f.ctx, id, renew))
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes(login.NameAttribute, "cy", login.ShortNameAttribute, "cy")}))
		f.wantIndex("cy " + id)
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes(login.NameAttribute, nil, login.ShortNameAttribute, nil)}))
		f.wantIndex("bob:{x} " + id)
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes(login.ContextAttribute, securityContext{})}))
		f.wantIndex()
	})
}

func TestTheIndexFollowsALoginThatTheRequestDidNotSee(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		anonymous, id := f.create(), sessionid.New()
		f.ok(f.logIn(anonymous, "", "ann"))
		f.ok(f.repo.Save(f.ctx, anonymous, springsession.Change{ID: id}))
		f.wantIndex("ann " + id)
		anonymous.ID = id
		f.ok(f.repo.Delete(f.ctx, anonymous))
		f.wantIndex()
	})
}

func TestTheIndexIsNeverWrittenFromAGuess(t *testing.T) {
	rule := springsession.NameOf("com.shop.Member", func(m member) string { return m.Username })
	eachIndexedLayout(t, redisrepo.Options{Names: []springsession.NameRule{rule}}, func(t *testing.T, f *fixture) {
		rec := f.create(login.ContextAttribute, loginOf(member{Username: "ann"}))
		f.withOptions(redisrepo.Options{})
		before := f.dump()
		_, drawErr := f.repo.NextID(rec, nil)
		for _, err := range []error{
			drawErr,
			f.repo.Save(f.ctx, rec, springsession.Change{ID: sessionid.New()}),
			f.logIn(rec, "", member{Username: "bob"}),
			f.logIn(rec, "", "bob"),
		} {
			if !errors.Is(err, springsession.ErrNoNameRule) || !strings.Contains(err.Error(), "com.shop.Member") || f.dump() != before {
				t.Errorf("error %v, keys\n%s", err, f.dump())
			}
		}
		sameUser := loginOf(member{Username: "ann"})
		sameUser.Authentication.Details = "changed"
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes(login.ContextAttribute, sameUser)}))
		f.wantIndex("ann " + rec.ID)
		if found := must(f.repo.FindByUser(f.ctx, "ann")); len(found) != 1 {
			t.Errorf("found %d sessions", len(found))
		}
		f.ok(f.repo.Delete(f.ctx, rec))
		if _, err := f.repo.Load(f.ctx, rec.ID, renew); !errors.Is(err, springsession.ErrNoSession) {
			t.Errorf("after the logout: %v", err)
		}
	})
}

func TestFindByUserReturnsOnlyThatUsersLiveSessions(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		create := func() string { return f.create(login.ContextAttribute, loginOf("ann")).ID }
		create()
		f.advance(timeout)
		f.Client.Del(f.ctx, f.hashKey(create()))
		f.Client.HSet(f.ctx, f.hashKey(create()), "sessionAttr:"+login.ContextAttribute, f.encode(loginOf("bob")))
		var want, got []string
		for range 120 {
			want = append(want, create())
		}
		created := f.now()
		f.advance(timeout / 2)
		for _, rec := range must(f.repo.FindByUser(f.ctx, "ann")) {
			if rec.LastAccessed.Equal(created) {
				got = append(got, rec.ID)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("found %d sessions that were not renewed, want %d", len(got), len(want))
		}
	})
	f := newFixture(t, redisrepo.Plain, redisrepo.Options{})
	if _, err := f.repo.FindByUser(f.ctx, "ann"); !errors.Is(err, springsession.ErrNoIndex) {
		t.Errorf("plain layout: %v", err)
	}
}

func TestCustomIndexesFollowTheSessionEvenIfOnlyJavaKnowsThem(t *testing.T) {
	team := redisrepo.IndexOf("team", "profile", func(m member) string { return m.Username })
	opts := redisrepo.Options{Indexes: []redisrepo.Index{team}}
	each(t, []redisrepo.Layout{redisrepo.ReactiveIndexed}, opts, func(t *testing.T, f *fixture) {
		want := func(value string, ids ...string) {
			t.Helper()
			var got []string
			for _, rec := range must(f.repo.FindByIndex(f.ctx, "team", value)) {
				got = append(got, rec.ID)
			}
			if members := f.Client.SCard(f.ctx, f.Key("sessions:index:team:"+value)).Val(); !slices.Equal(got, ids) || int(members) != len(ids) {
				t.Errorf("team %s: found %q among %d members, want %q", value, got, members, ids)
			}
		}
		rec, id := f.create("profile", member{Username: "a:red"}), sessionid.New()
		want("a:red", rec.ID)
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{Attributes: f.attributes("profile", member{Username: "blue"})}))
		want("a:red")
		want("blue", rec.ID)

		f.withOptions(redisrepo.Options{})
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{ID: id}))
		want("blue", id)
		f.ok(f.repo.Delete(f.ctx, must(f.repo.Load(f.ctx, id, renew))))
		if got := f.Keys(t); !slices.Equal(got, []string{"sessions:" + id}) {
			t.Errorf("keys after the logout = %q", got)
		}
	})
}

func TestALoginWhoseReplyIsLostStillLeavesTheOldName(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(_ *testing.T, f *fixture) {
		rec := f.create(login.ContextAttribute, loginOf("ann"))
		f.proxy.LoseReply.Store(true)
		f.ok(f.logIn(rec, "", "bob"))
		f.wantIndex("bob " + rec.ID)
	})
}

func TestTwoIDChangesLeaveOneSuccessor(t *testing.T) {
	eachIndexedLayout(t, redisrepo.Options{}, func(t *testing.T, f *fixture) {
		rec := f.create(login.ContextAttribute, loginOf("ann"))
		winner, loser := must(f.repo.NextID(rec, nil)), must(f.repo.NextID(rec, nil))
		f.ok(f.repo.Save(f.ctx, rec, springsession.Change{ID: winner}))
		if err := f.repo.Save(f.ctx, rec, springsession.Change{ID: loser}); !errors.Is(err, springsession.ErrEnded) || strings.Contains(f.dump(), loser) {
			t.Errorf("error %v, keys\n%s", err, f.dump())
		}
		f.wantIndex("ann " + winner)
	})
}
