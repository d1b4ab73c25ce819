package compat

import (
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// Most JVMs of this file serve one test only, which therefore does all its checks in one go.

const customIndex = "tenant"

func TestSortedSetLayoutAgreesWithJava(t *testing.T) {
	eachTwins(t, []settings{
		{boot: harness.Boot35, layout: "indexed-zset", transport: compare.Cookie, serializer: "jackson2"},
		{boot: harness.Boot42, layout: "indexed-zset", transport: compare.Cookie, namespace: "shop"},
	}, func(w twins) {
		w.compareRandom(70, compare.SessionMoves(), compare.SecurityMoves())
		w.bothWays(checkEvents)
	})
}

func TestWebFluxAgreesWithJava(t *testing.T) {
	eachTwins(t, []settings{
		{boot: harness.Boot35, layout: "reactive", transport: compare.RawCookie, serializer: "jackson2"},
		{boot: harness.Boot42, layout: "reactive", transport: compare.RawCookie},
		{boot: harness.Boot35, layout: "reactive-indexed", transport: compare.RawCookie, index: customIndex},
		{boot: harness.Boot42, layout: "reactive-indexed", transport: compare.RawCookie, index: customIndex, namespace: "shop", database: 2},
	}, func(w twins) {
		w.compareRandom(71, compare.SessionMoves(), compare.WebFluxMoves(customIndex))
		w.bothWays(func(w twins, here, there string) {
			checkLogin(w, here, there)
			checkWebFluxDifferences(w, here, there)
			if w.indexed() {
				checkEvents(w, here, there)
			}
		})
	})
}

// checkWebFluxDifferences pins what one side does otherwise than the other, and shows that the other copes.
func checkWebFluxDifferences(w twins, here, there string) {
	java, user := here == w.app.URL(), w.client()
	user.want(here, compare.Login("unerased", "secret"), http.StatusOK) // Java stores this user's password
	user.wantBody(there, me, "unerased ROLE_USER")

	before := user.ID()
	user.want(here, csrf, http.StatusOK)
	if changed := user.ID() != before; changed != java {
		w.t.Errorf("a new CSRF token changed the id: %v, want %v", changed, java)
	}

	if w.indexed() {
		user.want(there, request("PUT", "/attr/"+customIndex, "left"), http.StatusOK)
		user.wantBody(here, request("GET", "/index/left"), user.ID())
		user.want(here, request("DELETE", "/attr/"+customIndex), http.StatusOK)
		user.wantBody(there, request("GET", "/index/left"), "")
		user.wantBody(here, request("GET", "/index/left"), map[bool]string{true: user.ID()}[java])
	}

	user.want(here, logout, http.StatusOK)
	user.want(there, me, http.StatusUnauthorized)
	user.want(there, request("GET", "/session"), map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[java])
	if java {
		user.want(there, request("POST", "/invalidate"), http.StatusOK)
	}

	user.KeepsDeadCookie = false
	answer, err := user.Do(w.t.Context(), here, compare.Step{Method: "GET", Path: "/session", Carry: compare.Unknown})
	w.must(err)
	if cleared := strings.HasPrefix(answer.Header.Get("Set-Cookie"), "SESSION=;"); cleared != java {
		w.t.Errorf("an unknown id was cleared: %v, want %v", cleared, java)
	}
}

func TestClusterAgreesWithJava(t *testing.T) {
	eachTwins(t, []settings{
		{boot: harness.Boot27, layout: "indexed", transport: compare.Cookie, cluster: true},
		{boot: harness.Boot35, layout: "indexed", transport: compare.Cookie, cluster: true},
		{boot: harness.Boot35, layout: "plain", transport: compare.Cookie, cluster: true},
	}, func(w twins) {
		w.compareRandom(72, everyMove())
		if w.indexed() { // Java would miss two endings in three
			checkEvents(w, w.app.URL(), w.startGo(w.app.Redis))
		}
	})
}

func TestOtherRedisBuildsAgreeWithJava(t *testing.T) {
	for _, build := range harness.RedisBuilds() {
		t.Run(string(build)+" indexed", func(t *testing.T) {
			t.Parallel()
			s := indexed35
			s.build = build
			newTwins(t, s).compareRandom(73, everyMove())
		})
		t.Run(string(build)+" plain", func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, plain35)
			w.build = build // for Go alone. Java stays on its own Redis, which saves a JVM.
			w.compareRandom(74, everyMove())
		})
	}
}

func everyMove() []compare.Move { return append(compare.SecurityMoves(), compare.SessionMoves()...) }

func eachTwins(t *testing.T, all []settings, check func(twins)) {
	for _, s := range all {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			check(newTwins(t, s))
		})
	}
}
