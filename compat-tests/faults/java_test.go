package faults

import (
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A spring is a running Spring Boot twin and its store.
type spring struct {
	*store
	app *harness.App
}

// newSpring returns one of the package's two JVMs. In the indexed one a user may have one session.
func newSpring(t *testing.T, layout redisrepo.Layout) *spring {
	args := []string{"--twin.layout=" + layout.String()}
	if layout == redisrepo.Indexed {
		args = append(args, "--twin.max-sessions=1")
	}
	app := harness.SharedApp(t, harness.Java{Boot: harness.Boot35, Args: args})
	st := newStore(t, app.Redis, layout, "spring:session")
	st.withJava = true
	return &spring{st, app}
}

// besideSpring runs a test with a Java node of either servlet layout.
func besideSpring(t *testing.T, test func(*testing.T, *spring)) {
	for _, layout := range []redisrepo.Layout{redisrepo.Indexed, redisrepo.Plain} {
		t.Run(layout.String(), func(t *testing.T) { test(t, newSpring(t, layout)) })
	}
}

func (j *spring) call(id, route, body string) answer { return call(j.app.URL(), id, route, body) }

// ask returns the body of an answer that must be a 200.
func (j *spring) ask(id, route, body string) string {
	j.t.Helper()
	return j.call(id, route, body).ok(j.t).body
}

func (j *spring) login(id, user string) string {
	j.t.Helper()
	return j.call(id, "POST /login?password=secret&username="+user, "").newID(j.t)
}

func (j *spring) wantUser(id, user string) {
	j.t.Helper()
	equal(j.t, "the user in Java", j.ask(id, "GET /me", ""), user+" ROLE_USER")
}

// wantNoSession also rules out the 500 with which Java answers a partial hash.
func (j *spring) wantNoSession(id string) {
	j.t.Helper()
	equal(j.t, "Java's status for /me", j.call(id, "GET /me", "").status, http.StatusUnauthorized)
	equal(j.t, "Java's status for /session", j.call(id, "GET /session", "").status, http.StatusNotFound)
}

// heard counts the events of one kind that Java has raised for a session.
func (j *spring) heard(kind, id string) int {
	j.t.Helper()
	return strings.Count(j.ask("", "GET /events", ""), kind+" "+id)
}

// awaitExpiry waits until Redis has dropped the session and Java's listener has dealt with that.
func (j *spring) awaitExpiry(id string) {
	j.t.Helper()
	if !j.indexed() {
		eventually(j.t, "the hash expires", func() bool { return j.ttl(j.hash(id)) == -2 })
		return
	}
	eventually(j.t, "Java hears the expiry", func() bool { return j.ttl(j.shadow(id)) == -2 && j.heard("expired", id) > 0 })
}
