package compat

import (
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// loginSettings has every release and layout, in JDK streams and in JSON with Spring Security's modules.
var loginSettings = []settings{
	indexed21, indexed27, indexed35, plain35, indexed42, plain42,
	security21, security27, security35, securityPlain35, security42, securityPlain42,
}

var (
	me        = request("GET", "/me")
	admin     = request("GET", "/admin")
	csrf      = request("GET", "/csrf")
	logout    = request("POST", "/logout")
	formerMe  = compare.Step{Method: "GET", Path: "/me", Carry: compare.Former}
	withToken = compare.Step{Method: "POST", Path: "/guarded", Token: 1}
)

// bothWays runs check with Java as the first node and Go as the second, and then the other way round.
func bothWays(t *testing.T, all []settings, check func(w twins, first, second string)) {
	eachTwins(t, all, func(w twins) { w.bothWays(check) })
}

func (w twins) bothWays(check func(w twins, first, second string)) {
	w.must(w.connect(w.app.Redis).FlushAll(w.t.Context()).Err())
	java, golang := w.app.URL(), w.startGo(w.app.Redis)
	w.t.Run("Java first", func(t *testing.T) { check(twins{w.settings, t, w.app}, java, golang) })
	w.t.Run("Go first", func(t *testing.T) { check(twins{w.settings, t, w.app}, golang, java) })
}

func (c *client) wantBody(url string, step compare.Step, body string) {
	c.t.Helper()
	if got := c.want(url, step, http.StatusOK); got != body {
		c.t.Fatalf("%v: got %q, want %q", step, got, body)
	}
}

// wantIndexed checks the user's one session or, if id is empty, that there is none.
func (w twins) wantIndexed(url, name, id string) {
	w.t.Helper()
	if w.indexed() {
		w.client().wantBody(url, request("GET", "/sessions/"+name), id)
	}
}

func TestLoginHoldsOnTheOtherSide(t *testing.T) {
	bothWays(t, append([]settings{immediate35}, loginSettings...), checkLogin)
}

func checkLogin(w twins, here, there string) {
	user := w.client()
	before := user.want(there, create, http.StatusOK)
	user.want(there, me, http.StatusUnauthorized)
	user.want(here, compare.Login("ann", "wrong"), http.StatusUnauthorized)
	user.want(there, me, http.StatusUnauthorized)

	user.want(here, compare.Login("ann", "secret"), http.StatusOK)
	if user.ID() == before {
		w.t.Error("the login kept the session's id")
	}
	user.want(there, formerMe, http.StatusUnauthorized)
	user.wantBody(there, me, "ann ROLE_USER")
	user.wantBody(there, request("GET", "/attr/a"), "string:1")
	user.want(there, admin, http.StatusForbidden)
	w.wantIndexed(there, "ann", user.ID())

	user.want(here, csrf, http.StatusOK)
	user.want(there, withToken, http.StatusOK)
	user.want(there, csrf, http.StatusOK)
	user.want(here, withToken, http.StatusOK)
	user.want(there, request("POST", "/guarded"), http.StatusForbidden)

	user.want(here, compare.Login("admin", "secret"), http.StatusOK)
	user.wantBody(there, me, "admin ROLE_ADMIN,ROLE_USER")
	user.want(there, admin, http.StatusOK)
	if w.webFlux() && here == w.app.URL() { // whose login keeps the earlier token
		user.want(there, withToken, http.StatusOK)
	} else {
		user.want(there, withToken, http.StatusForbidden)
	}
	user.want(there, csrf, http.StatusOK)
	user.want(here, withToken, http.StatusOK)
	if w.boot != harness.Boot21 || there != w.app.URL() { // which would leave the index behind
		user.want(there, request("POST", "/rotate"), http.StatusOK)
	}
	w.wantIndexed(here, "ann", "")
	w.wantIndexed(here, "admin", user.ID())

	user.want(there, logout, http.StatusOK)
	user.want(here, formerMe, http.StatusUnauthorized)
	w.wantIndexed(here, "admin", "")
}

func limitedToOne(s settings, refuse bool) settings {
	s.maxSessions, s.refuseOverLimit = 1, refuse
	return s
}

func TestLoginEvictsTheOtherSidesSession(t *testing.T) {
	bothWays(t, []settings{limitedToOne(indexed27, false), limitedToOne(security42, false)}, func(w twins, here, there string) {
		for _, noticing := range []string{here, there} {
			earlier, later, other := w.client(), w.client(), w.client()
			other.want(here, compare.Login("bob", "secret"), http.StatusOK)
			earlier.want(here, compare.Login("ann", "secret"), http.StatusOK)
			earlier.want(there, compare.Login("ann", "secret"), http.StatusOK) // a session does not evict itself
			earlier.want(here, csrf, http.StatusOK)
			later.want(there, compare.Login("ann", "secret"), http.StatusOK)

			earlier.want(noticing, me, http.StatusUnauthorized)
			earlier.want(noticing, csrf, http.StatusUnauthorized)
			if earlier.ID() != "" {
				w.t.Error("the evicted client kept its cookie")
			}
			w.wantIndexed(here, "ann", later.ID())
			later.wantBody(here, me, "ann ROLE_USER")
			other.wantBody(there, me, "bob ROLE_USER")
			later.want(here, logout, http.StatusOK)
			other.want(here, logout, http.StatusOK)
		}
	})
}

func TestOtherSidesSessionPreventsLogin(t *testing.T) {
	bothWays(t, []settings{limitedToOne(security21, true), limitedToOne(indexed35, true)}, func(w twins, here, there string) {
		earlier, later := w.client(), w.client()
		earlier.want(here, compare.Login("ann", "secret"), http.StatusOK)
		later.want(there, compare.Login("ann", "secret"), http.StatusUnauthorized)
		later.want(here, me, http.StatusUnauthorized)
		earlier.want(there, compare.Login("ann", "secret"), http.StatusOK) // its own session is not in the way
		w.wantIndexed(here, "ann", earlier.ID())

		earlier.want(here, logout, http.StatusOK)
		later.want(there, compare.Login("ann", "secret"), http.StatusOK)
		later.wantBody(here, me, "ann ROLE_USER")
		later.want(here, logout, http.StatusOK)
	})
}

func TestWithoutAVersionGoOnlyReadsLogins(t *testing.T) {
	t.Parallel()
	w := newTwins(t, indexed35)
	java, node, user := w.app.URL(), harness.NewGoTwin(t, w.app.Redis.Addr), w.client()
	user.want(node.URL(), compare.Login("ann", "secret"), http.StatusInternalServerError)
	if log := node.Log(); user.ID() != "" || !strings.Contains(log, "set Options.Version") {
		t.Errorf("want no session and an error that names the option, got:\n%s", log)
	}
	user.want(java, compare.Login("admin", "secret"), http.StatusOK)
	user.wantBody(node.URL(), me, "admin ROLE_ADMIN,ROLE_USER")
	user.want(node.URL(), admin, http.StatusOK)
	user.want(java, csrf, http.StatusOK)
	user.want(node.URL(), withToken, http.StatusOK)
	user.want(node.URL(), logout, http.StatusOK)
	user.want(java, formerMe, http.StatusUnauthorized)
}
