package compat

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// The tests in this file pin the differences that docs/compatibility.md lists.

const (
	hash1       = "spring:session:sessions:<id1>"
	shadow1     = "spring:session:sessions:expires:<id1>"
	hash2       = "spring:session:sessions:<id2>"
	annIndex    = "spring:session:index:org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME:ann"
	storedToken = " sessionAttr:org.springframework.security.web.csrf.HttpSessionCsrfTokenRepository.CSRF_TOKEN"
)

var create = request("PUT", "/attr/a", "1")

// After a session is created and the steps are taken, and not earlier, the named facts differ as stated.
func TestDeliberateDifferences(t *testing.T) {
	type values struct{ java, golang string } // each a prefix of the fact's value
	for _, c := range []struct {
		name     string
		settings settings
		steps    []compare.Step
		facts    map[string]values
	}{
		{"a request that ignores the session does not renew it", indexed35,
			[]compare.Step{request("GET", "/ping")},
			map[string]values{hash1 + " lastAccessedTime": {"step 1 ", "step 0 "}, shadow1 + " TTL": {"step 1 +1800s", "step 0 +1800s"}}},
		{"a negative timeout persists an indexed session", indexed35,
			[]compare.Step{request("PUT", "/timeout", "-60")},
			map[string]values{hash1 + " TTL": {"step 1 +240s", "none"}, shadow1 + " TTL": {compare.Absent, "none"}}},
		{"a negative timeout persists a plain session", plain42,
			[]compare.Step{request("PUT", "/timeout", "-60")},
			map[string]values{hash1 + " TTL": {compare.Absent, "none"}}},
		{"an expired hash is not deleted on load", plain42,
			[]compare.Step{{Idle: time.Hour}, request("GET", "/session")},
			map[string]values{hash1 + " type": {compare.Absent, "hash"}}},
		{"a new id is filed in its bucket under immediate flush", immediate35,
			[]compare.Step{request("POST", "/rotate")},
			map[string]values{"bucket of <id2>": {compare.Absent, "\xac\xed"}}},
		{"a live id that is not the first is announced", indexed21,
			[]compare.Step{request("POST", "/rotate"), {Method: "GET", Path: "/session", Carry: compare.FormerThenCurrent}},
			map[string]values{"Set-Cookie": {compare.Absent, "SESSION=base64(<id2>);"}}},
		{"ending one of two live sessions leaves the other alone", plain42,
			[]compare.Step{
				{Method: "PUT", Path: "/attr/a", Carry: compare.Nothing},
				{Method: "POST", Path: "/invalidate", Carry: compare.CurrentThenFormer},
			},
			map[string]values{hash1 + " lastAccessedTime": {"step 2 ", "step 0 "}}},
		{"a failed CSRF check stores no token", plain42,
			[]compare.Step{compare.Login("ann", "secret"), request("POST", "/guarded")},
			map[string]values{hash2 + storedToken: {"\xac\xed", compare.Absent}}},
		{"a wrong password does not end an earlier login", indexed27,
			[]compare.Step{compare.Login("ann", "secret"), compare.Login("bob", "wrong")},
			map[string]values{annIndex + " type": {compare.Absent, "set"}}},
		{"the user index follows a change of id", indexed21,
			[]compare.Step{compare.Login("ann", "secret"), request("POST", "/rotate")},
			map[string]values{annIndex + " \xac\xed\x00\x05t\x00$<id3>": {compare.Absent, ""}}},
		{"a second login leaves nothing in the first user's index", indexed21,
			[]compare.Step{compare.Login("ann", "secret"), compare.Login("bob", "secret")},
			map[string]values{annIndex + " type": {"set", compare.Absent}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, c.settings)
			steps := append([]compare.Step{create}, c.steps...)
			java, golang := w.run(w.javaAlone(), steps), w.run(w.goAlone(), steps)
			d := compare.Diff(java, golang)
			if d == nil || len(d.Steps) != len(steps) {
				t.Fatalf("want a difference after the last step, got:\n%v", d)
			}
			for fact, want := range c.facts {
				j, g := java[len(steps)-1].Facts.Get(fact), golang[len(steps)-1].Facts.Get(fact)
				if j == g || !strings.HasPrefix(j, want.java) || !strings.HasPrefix(g, want.golang) {
					t.Errorf("%s: want %q in Java and %q in Go, got:\n%v", fact, want.java, want.golang, d)
				}
			}
		})
	}
}

// The random sequences leave these steps out, since they differ in some set-ups. In these they must not.
func TestEdgesAgreeWithJava(t *testing.T) {
	endByTimeout := []compare.Step{create, request("PUT", "/timeout", "0"), request("GET", "/session"), create}
	for _, c := range []struct {
		name     string
		settings settings
		goFlags  []string
		steps    []compare.Step
	}{
		{"always loading renews as Spring MVC does", indexed35, []string{"-always-load"},
			[]compare.Step{request("GET", "/ping"), create, request("GET", "/ping"), {Idle: time.Minute}, request("GET", "/ping")}},
		{"Boot 2 persists a session with a negative timeout too", indexed27, nil,
			[]compare.Step{create, request("PUT", "/timeout", "-1"), request("GET", "/attr/a"), request("PUT", "/timeout", "630")}},
		{"the indexed layout keeps an expired hash too", indexed42, nil,
			[]compare.Step{create, {Idle: time.Hour}, request("GET", "/session"), create}},
		{"a timeout of zero ends an indexed session on Boot 2", indexed21, nil, endByTimeout},
		{"a timeout of zero ends an indexed session", indexed35, nil, endByTimeout},
		{"a timeout of zero ends a plain session", plain35, nil, endByTimeout},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, c.settings)
			if d := compare.Diff(w.run(w.javaAlone(), c.steps), w.run(w.goAlone(c.goFlags...), c.steps)); d != nil {
				t.Error(d)
			}
		})
	}
}

// Every run of Go alone fails on litter. This shows that Java does leave some, so the comparison is right to allow it.
func TestJavaLeavesLitterInBuckets(t *testing.T) {
	const stale = "<id1> in a bucket in which it is not due"
	for name, c := range map[string]struct {
		settings settings
		steps    []compare.Step
		litter   string
	}{
		"new bucket":     {indexed35, []compare.Step{create}, "a bucket without a TTL"},
		"id change":      {indexed35, []compare.Step{create, request("POST", "/rotate")}, stale},
		"timeout change": {indexed35, []compare.Step{create, request("PUT", "/timeout", "3600")}, stale},
		"delete":         {indexed27, []compare.Step{create, request("POST", "/invalidate")}, stale},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, c.settings)
			if litter := w.run(w.javaAlone(), c.steps)[len(c.steps)-1].Litter; !slices.Contains(litter, c.litter) {
				t.Errorf("Java left %q, want %q", litter, c.litter)
			}
			w.run(w.goAlone(), c.steps)
		})
	}
}

func TestPartialHashIsNoSession(t *testing.T) {
	for s, javaStatus := range map[settings]int{
		indexed21: http.StatusOK,
		indexed35: http.StatusInternalServerError,
		plain42:   http.StatusInternalServerError,
	} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, s)
			user := w.client()
			id := user.want(w.app.URL(), create, http.StatusOK)
			if err := harness.NewClient(t, w.app.Redis, 0).HDel(t.Context(), "spring:session:sessions:"+id, "creationTime").Err(); err != nil {
				t.Fatal(err)
			}
			user.want(w.startGo(w.app.Redis), request("GET", "/session"), http.StatusNotFound)
			user.want(w.app.URL(), request("GET", "/session"), javaStatus)
		})
	}
}

// A slow request sets the timeout while Java ends the session. In the indexed layout Java's save would revive it.
func TestSaveAfterLogoutIsAConflict(t *testing.T) {
	for _, s := range []settings{indexed21, indexed35, plain42} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, s)
			java, node, user := w.app.URL(), w.startGo(w.app.Redis), w.client()
			key := "spring:session:sessions:" + user.want(node, create, http.StatusOK)
			user.want(java, request("GET", "/session"), http.StatusOK)
			rdb := harness.NewClient(t, w.app.Redis, 0)
			accessed := func() string { return rdb.HGet(t.Context(), key, "lastAccessedTime").Val() }
			before := accessed()
			time.Sleep(2 * time.Millisecond) // so that loading changes the access time

			slow, answers := user.Client, make(chan compare.Answer, 1)
			go func() {
				answer, err := slow.Do(t.Context(), node, request("PUT", "/timeout?sleep=2000", "3600"))
				if err != nil {
					answer.Body = err.Error()
				}
				answers <- answer
			}()
			harness.Eventually(t, func() error {
				if accessed() == before {
					return errors.New("the slow request has not loaded the session")
				}
				return nil
			})
			user.want(java, request("POST", "/invalidate"), http.StatusOK)

			if answer := <-answers; answer.Status != http.StatusConflict || answer.Header.Get("Set-Cookie") != "" {
				t.Errorf("the slow request got %+v, want a 409 and no cookie", answer)
			}
			user.want(java, compare.Step{Method: "GET", Path: "/session", Carry: compare.Former}, http.StatusNotFound)
		})
	}
}

func TestRedisDownIsUnavailable(t *testing.T) {
	t.Parallel()
	r := harness.NewRedis(t)
	node, user := harness.NewGoTwin(t, r.Addr).URL(), twins{settings: indexed35, t: t}.client()
	id := user.want(node, create, http.StatusOK)
	r.Stop()
	user.want(node, create, http.StatusServiceUnavailable)
	if user.ID() != id {
		t.Error("the client lost its cookie")
	}
}
