package security_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

func onEverySerializer(t *testing.T, opts security.Options, test func(*site)) {
	for name, serializer := range loginSerializers {
		t.Run(name, func(t *testing.T) {
			test(newSite(t, setup{Options: opts, repo: redisrepo.Options{Serializer: serializer}}))
		})
	}
}

func TestLoginChangesTheIDAndDropsTheToken(t *testing.T) {
	onEverySerializer(t, security.Options{Version: "6.5"}, func(s *site) {
		before := s.seed("cart", "tea", csrfName, sessionToken, "SPRING_SECURITY_LAST_EXCEPTION", "failed")
		id := s.logIn(before, "ann", "ROLE_USER", "ROLE_ADMIN", "ROLE_USER")
		s.wantGone(before)
		session := s.open(id)
		s.equal("the attributes", session.Names(), []string{contextName, "cart"})
		user := s.userOf(session)
		s.equal("the user", []any{user.Name, user.Kind, user.Roles()}, []any{"ann", security.Password, []string{"ADMIN", "USER"}})
		s.equal("the index", s.indexed("ann"), []string{id})

		next := s.logIn(id, "bob")
		s.equal("the indexes", [][]string{s.indexed("ann"), s.indexed("bob")}, [][]string{{}, {next}})
	})
}

func (s *site) contextUID(id string) int64 {
	data, err := s.open(id).Raw(contextName)
	s.must(err)
	tree, err := stream.Parse(data)
	s.must(err)
	return tree.Contents[0].(*stream.Object).Class.UID
}

func TestLoginWritesTheNamedVersion(t *testing.T) {
	for version, uid := range map[string]int64{"4.2": 420, "5.1.13.RELEASE": 510, "5.7": 570, "6.0": 600, "6.1": 610, "6.5.3": 620, "7.2": 620} {
		s := newSite(t, versioned(version))
		s.equal(version, s.contextUID(s.logIn("", "ann")), uid)
	}
}

func TestARefusedLoginChangesNothing(t *testing.T) {
	current, valid := security.Options{Version: "6.5"}, security.Login{Name: "ann"}
	with := func(serializer springsession.Serializer) setup {
		return setup{Options: current, repo: redisrepo.Options{Serializer: serializer}}
	}
	for name, c := range map[string]struct {
		setup setup
		login security.Login
		part  string
	}{
		"no version":        {setup{}, valid, "Options.Version"},
		"no name":           {with(nil), security.Login{}, "empty"},
		"empty authority":   {with(nil), security.Login{Name: "ann", Authorities: []string{""}}, "empty"},
		"factor before 7":   {with(nil), security.Login{Name: "ann", Factors: []string{"FACTOR_PASSWORD"}}, "Security 7"},
		"no rule":           {with(nil), security.Login{Name: "ann", Principal: shopUser{}}, "com.shop.LoginUser"},
		"another name":      {with(nil), security.Login{Name: "ann", Principal: "bob"}, "not the login's Name"},
		"generic Jackson 2": {with(jackson.Generic2(nil)), valid, "modules"},
		"plain Jackson 2":   {with(jackson.Plain2(nil)), valid, "modules"},
		"unsafe Jackson 3":  {with(jackson.UnsafeTyping3(nil)), valid, "modules"},
		"plain Jackson 3":   {with(jackson.Plain3(nil)), valid, "modules"},
		"limit, no index":   {setup{Options: security.Options{Version: "6.5", MaxSessions: 1}, layout: redisrepo.Plain}, valid, "index"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.setup)
			before := s.seed("cart", "tea")
			for _, id := range []string{"", before} {
				newID, err := s.tryLogin(id, c.login)
				s.wantError(err, nil, c.part)
				s.equal("the new ID", newID, "")
			}
			s.equal("the attributes", s.open(before).Names(), []string{"cart"})
		})
	}
}

func TestLoginWithFactorsAndRemember(t *testing.T) {
	withTime := jackson.Security2(&jackson.Options{Allow: []string{"java.time.Instant"}})
	for _, serializer := range []springsession.Serializer{springsession.JDK{}, withTime, jackson.Security3(nil)} {
		s := newSite(t, setup{Options: security.Options{Version: "7.0"}, repo: redisrepo.Options{Serializer: serializer}})
		id, err := s.tryLogin("", security.Login{Name: "ann", Factors: []string{"FACTOR_PASSWORD"}, Remember: true})
		s.must(err)
		s.equal("the authorities", s.userOf(s.open(id)).Authorities, []string{"FACTOR_PASSWORD"})
		s.equal("the timeout", s.open(id).Timeout(), 30*24*time.Hour)
	}
}

func TestLoginWithAnOwnPrincipal(t *testing.T) {
	with := versioned("6.5")
	with.repo.Names = []springsession.NameRule{springsession.NameOf("com.shop.LoginUser", func(u shopUser) string { return u.Email })}
	s := newSite(t, with)
	id, err := s.tryLogin("", security.Login{Name: "ann", Principal: shopUser{Email: "ann", Username: "Ann"}})
	s.must(err)
	var principal shopUser
	s.must(s.userOf(s.open(id)).Principal(&principal))
	s.equal("the principal and the index", []any{principal.Username, s.indexed("ann")}, []any{"Ann", []string{id}})
}

func TestALoginOfUnknownNameCannotBeReplacedButCanEnd(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	id := s.seed(contextName, passwordLogin(shopUser{Email: "bob"}))
	newID, err := s.tryLogin(id, security.Login{Name: "ann"})
	s.wantError(err, springsession.ErrNoNameRule)
	s.equal("the new ID and the index", []any{newID, s.indexed("ann")}, []any{"", []string{}})
	s.serve(request("POST", id), func(w http.ResponseWriter, r *http.Request) { s.must(s.auth.Logout(w, r)) })
	s.wantGone(id)
}

func TestTheSessionLimitEvictsTheLeastRecentlyUsed(t *testing.T) {
	now := time.Now()
	s := newSite(t, setup{Options: security.Options{Version: "6.5", MaxSessions: 2}, repo: redisrepo.Options{Now: func() time.Time { return now }}})
	status := func(id string) int {
		now = now.Add(time.Second)
		return s.through(s.auth.Authenticated(), request("GET", id)).Code
	}
	first, second, other := s.logIn("", "ann"), s.logIn("", "ann"), s.logIn("", "bob")
	second = s.logIn(second, "ann") // the current session does not count twice
	s.equal("within the limit", []int{status(second), status(first)}, []int{200, 200})
	third := s.logIn("", "ann")
	s.equal("marked, not deleted", []any{s.open(second).Has(evictedName), len(s.indexed("ann"))}, []any{true, 3})
	s.equal("over the limit", []int{status(first), status(second), status(third), status(other)}, []int{200, 401, 200, 200})
}

func TestLoginOnAnEvictedSessionStartsAfresh(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	before := s.seed(contextName, passwordLogin(ann), evictedName, true, "cart", "tea")
	id := s.logIn(before, "ann")
	s.wantGone(before)
	s.equal("the attributes", s.open(id).Names(), []string{contextName})
}

func TestRefuseOverLimit(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Version: "6.5", MaxSessions: 1, RefuseOverLimit: true}})
	first := s.logIn(s.logIn("", "ann"), "ann")
	_, err := s.tryLogin("", security.Login{Name: "ann"})
	s.wantError(err, security.ErrTooManySessions)
	s.equal("the index and the first login", []any{s.indexed("ann"), s.userOf(s.open(first)).Name}, []any{[]string{first}, "ann"})
}

func TestLogout(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	id, other := s.logIn("", "ann"), s.logIn("", "ann")
	hungUp, cancel := context.WithCancel(t.Context())
	cancel()
	for _, id := range []string{id, id, ""} {
		w := s.serve(request("POST", id, "Cookie", "remember-me=abc").WithContext(hungUp), func(w http.ResponseWriter, r *http.Request) {
			s.must(s.auth.Logout(w, r))
			_, err := s.auth.User(r.Context())
			s.wantError(err, security.ErrNotLoggedIn)
		})
		s.equal("the remember-me cookie", cookieSet(w, "remember-me").MaxAge, -1)
	}
	s.wantGone(id)
	s.equal("the index", s.indexed("ann"), []string{other})
}

func TestSetAuthoritiesKeepsTheRest(t *testing.T) {
	onEverySerializer(t, security.Options{Version: "5.7"}, func(s *site) {
		id := s.logIn("", "ann", "ROLE_USER")
		for _, authorities := range [][]string{{"ROLE_ADMIN", "ROLE_USER"}, {}, {"ROLE_AUDIT"}} {
			s.must(s.auth.SetAuthorities(t.Context(), s.open(id), authorities))
			user := s.userOf(s.open(id))
			s.equal("the user", []any{user.Name, user.Authorities}, []any{"ann", authorities})
			var principal struct {
				Authorities []struct{ Role, Authority string }
			}
			s.must(user.Principal(&principal))
			s.equal("the principal's own", principal.Authorities[0].Role+principal.Authorities[0].Authority, "ROLE_USER")
		}
		s.equal("the index", s.indexed("ann"), []string{id})
		s.wantError(s.auth.SetAuthorities(t.Context(), s.open(s.seed()), nil), security.ErrNotLoggedIn)
	})
}

func TestSetAuthoritiesKeepsTheStoredVersionAndObjects(t *testing.T) {
	s := newSite(t, versioned("5.7"))
	id := s.seed(contextName, passwordLogin(ann, factorAuthority{Authority: "FACTOR_OTT"}))
	s.must(s.auth.SetAuthorities(t.Context(), s.open(id), []string{"FACTOR_OTT", "ROLE_USER"}))
	data, err := s.open(id).Raw(contextName)
	s.must(err)
	got, err := javaser.Dump(data)
	s.must(err)
	want, err := javaser.Dump(s.encode(passwordLogin(ann, factorAuthority{Authority: "FACTOR_OTT"}, "ROLE_USER")))
	s.must(err)
	s.equal("the context, with its classes and UIDs", got, want)
}

func TestSetAuthoritiesDoesNotReviveAnEndedSession(t *testing.T) {
	s := newSite(t, versioned("6.5"))
	id := s.logIn("", "ann")
	stale := s.open(id)
	s.must(s.open(id).Invalidate(t.Context()))
	s.wantError(s.auth.SetAuthorities(t.Context(), stale, []string{"ROLE_ADMIN"}), springsession.ErrEnded)
	s.wantGone(id)
}
