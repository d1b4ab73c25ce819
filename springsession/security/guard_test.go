package security_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

func TestGuards(t *testing.T) {
	s := newSite(t, setup{})
	ids := []string{
		"", "0f8fad5b-d9cb-469f-a165-70867728950e", s.seed(),
		s.seed(contextName, passwordLogin(ann, "ROLE_USER", "SCOPE_read", "ADMIN", "ROLE_admin")),
		s.seed(contextName, contextOf(rememberMeToken{baseToken: granted("ROLE_ADMIN"), Principal: ann})),
	}
	// The statuses are for no cookie, an unknown ID, no login, a user and a remembered admin.
	for name, c := range map[string]struct {
		guard security.Guard
		want  []int
	}{
		"Authenticated":      {s.auth.Authenticated(), []int{401, 401, 401, 200, 200}},
		"FullyAuthenticated": {s.auth.FullyAuthenticated(), []int{401, 401, 401, 200, 401}},
		"Role":               {s.auth.Role("ADMIN"), []int{401, 401, 401, 403, 200}},
		"Role with prefix":   {s.auth.Role("ROLE_ADMIN"), []int{401, 401, 401, 403, 200}},
		"any Role":           {s.auth.Role("ADMIN", "USER"), []int{401, 401, 401, 200, 200}},
		"no Role":            {s.auth.Role(), []int{401, 401, 401, 403, 403}},
		"Authority":          {s.auth.Authority("SCOPE_read"), []int{401, 401, 401, 200, 403}},
		"Authority is exact": {s.auth.Authority("USER", "scope_read", ""), []int{401, 401, 401, 403, 403}},
		"CSRF":               {s.auth.CSRF(), []int{200, 200, 200, 200, 200}},
	} {
		var got []int
		for _, id := range ids {
			w := s.through(c.guard, request("GET", id))
			got = append(got, w.Code)
			s.equal("a new session", announced(w), "")
		}
		s.equal(name, got, c.want)
	}
}

func TestRolePrefix(t *testing.T) {
	for prefix, want := range map[string][]string{"": {"A"}, "GROUP_": {"B"}, springsession.Omit: {"ROLE_A", "GROUP_B"}} {
		s := newSite(t, setup{Options: security.Options{RolePrefix: prefix}})
		user := s.userOf(s.holding(passwordLogin(ann, "ROLE_A", "GROUP_B")))
		s.equal("the roles", user.Roles(), want)
		s.equal("HasRole", []bool{user.HasRole("A"), user.HasRole(want[0])}, []bool{prefix == "", true})
	}
}

func TestAnEvictedSessionIsRefusedAndEnded(t *testing.T) {
	s := newSite(t, setup{})
	for _, marker := range []any{true, []byte("unreadable")} {
		id := s.seed(contextName, passwordLogin(ann), evictedName, marker)
		_, err := s.auth.UserOf(s.open(id))
		s.wantError(err, security.ErrEvicted)
		s.equal("the status", s.through(s.auth.Authenticated(), request("GET", id)).Code, 401)
		s.wantGone(id)
	}
	s.equal("unmarked", s.userOf(s.open(s.seed(contextName, passwordLogin(ann), evictedName, false))).Name, "ann")
}

func TestRedisDownIsNeverALogout(t *testing.T) {
	s := newSite(t, setup{
		Options: security.Options{Version: "6.5", LoginURL: "/login"},
		repo:    redisrepo.Options{CommandTimeout: 300 * time.Millisecond},
	})
	id := s.logIn("", "ann")
	s.proxy.Stalled.Store(true)
	for method, guard := range map[string]security.Guard{"GET": s.auth.Authenticated(), "POST": s.auth.CSRF()} {
		w := s.through(guard, request(method, id))
		s.equal(method, []any{w.Code, w.Header().Get("Set-Cookie"), w.Header().Get("Location")}, []any{503, "", ""})
	}
	s.serve(request("POST", id), func(w http.ResponseWriter, r *http.Request) {
		s.wantError(s.auth.Logout(w, r), springsession.ErrUnavailable)
	})
	s.equal("the ID is logged", strings.Contains(s.log.String(), id), false)
}

func TestAGuardWithoutTheMiddlewareRefuses(t *testing.T) {
	s := newSite(t, setup{})
	_, err := s.auth.User(t.Context())
	s.wantError(err, springsession.ErrNoMiddleware)
	s.equal("the status", security.StatusCode(err), 500)
}

func TestDeniedWritesTheRefusal(t *testing.T) {
	var got error
	s := newSite(t, setup{Options: security.Options{Denied: func(w http.ResponseWriter, _ *http.Request, err error) {
		got = err
		w.WriteHeader(http.StatusTeapot)
	}}})
	id := s.seed(contextName, passwordLogin(ann, "ROLE_USER"))
	for _, c := range []struct {
		role string
		r    *http.Request
		want error
	}{
		{"USER", request("GET", ""), security.ErrNotLoggedIn},
		{"ADMIN", request("GET", id), security.ErrForbidden},
		{"USER", request("POST", id), security.ErrCSRF},
	} {
		s.equal("the status", s.through(s.auth.Role(c.role), c.r).Code, http.StatusTeapot)
		s.equal(c.want.Error(), errors.Is(got, c.want), true)
	}
}

func (s *site) takeSavedURL(id string) (url string) {
	s.serve(request("GET", id), func(_ http.ResponseWriter, r *http.Request) {
		var err error
		url, err = s.auth.TakeSavedURL(r.Context())
		s.must(err)
	})
	return url
}

func TestABrowserIsSentToLogInAndBack(t *testing.T) {
	for name, serializer := range loginSerializers {
		for want, webFlux := range map[string]bool{"https://www.shop.test:8443/orders?page=2": false, "/orders?page=2": true} {
			t.Run(name, func(t *testing.T) {
				s := newSite(t, setup{
					Options: security.Options{Version: "6.5", LoginURL: "/login"}, webFlux: webFlux,
					repo: redisrepo.Options{Serializer: serializer},
				})
				visit := func(id string) *http.Request {
					return request("GET", id, "Accept", "text/html", "X-Forwarded-Proto", "https", "X-Forwarded-Host", "www.shop.test:8443")
				}
				w := s.through(s.auth.Authenticated(), visit(""))
				s.equal("the answer", []any{w.Code, w.Header().Get("Location")}, []any{302, "/login"})
				s.equal("the saved URL", s.takeSavedURL(announced(w)), want)
				s.equal("the saved URL again", s.takeSavedURL(announced(w)), "")

				id := s.logIn(announced(s.through(s.auth.Authenticated(), visit(""))), "ann")
				s.equal("saved after the login", s.open(id).Has(savedName), true)
				s.equal("back", s.through(s.auth.Authenticated(), visit(id)).Code, 200)
				s.equal("saved once back", s.open(id).Has(savedName), false)
				s.equal("without the role", s.through(s.auth.Role("ADMIN"), visit(id)).Code, 403)
			})
		}
	}
}

func TestOtherClientsAreNotRedirected(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Version: "6.5", LoginURL: "/login"}})
	for _, r := range []*http.Request{
		request("POST", ""), request("GET", "", "Accept", "application/json"), request("GET", "", "Sec-Fetch-Mode", "cors"),
		request("GET", "", "X-Requested-With", "XMLHttpRequest"), request("GET", "", "Upgrade", "websocket"),
	} {
		s.equal("the status", s.through(s.auth.Authenticated(), r).Code, 401)
	}
	s.equal("keys", len(s.redis.Keys(t)), 0)
}

func TestTheSavedURLStaysOnThisHost(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Version: "6.5", LoginURL: "/login"}, webFlux: true})
	for target, want := range map[string]string{"//other.test/a": "/other.test/a", `/\other.test`: "/%5Cother.test"} {
		r := request("GET", "")
		r.RequestURI = target
		s.equal(target, s.takeSavedURL(announced(s.through(s.auth.Authenticated(), r))), want)
	}
}

func TestAGuardedRequestMakesOneRoundTrip(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Version: "5.7", LoginURL: "/login"}})
	id := s.seed(contextName, passwordLogin(ann, "ROLE_USER"), csrfName, sessionToken)
	s.through(s.auth.Authenticated(), request("GET", id)) // connects and loads scripts
	for _, method := range []string{"GET", "POST"} {
		before := s.proxy.Trips.Load()
		w := s.serve(request(method, id, "X-CSRF-TOKEN", rawToken), s.auth.Role("USER").Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, err := s.auth.User(r.Context())
			s.must(err)
		})).ServeHTTP)
		s.equal(method, []any{w.Code, s.proxy.Trips.Load() - before}, []any{200, int64(1)})
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	s := newSite(t, setup{})
	for part, opts := range map[string]security.Options{
		`"3.2"`: {Version: "3.2"}, `"6"`: {Version: "6"}, "Options.Version": {LoginURL: "/login"}, "LoginURL": {Version: "6.5", LoginURL: "/\n"},
		"CSRF": {CSRF: 99}, "cookie path": {CookiePath: "/;a"}, "MaxSessions": {MaxSessions: -1},
	} {
		_, err := security.New(s.sessions, opts)
		s.wantError(err, nil, part)
	}
}
