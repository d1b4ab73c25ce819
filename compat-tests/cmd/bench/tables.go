package main

import (
	"context"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A layout is a way of keeping sessions in Redis, named as the twins name it.
type layout struct {
	repository redisrepo.Layout
	// redisArgs are settings that Spring would make as it starts. Made up front, they hold for every contender.
	redisArgs []string
}

var layouts = table[layout]{
	{"indexed", layout{redisrepo.Indexed, []string{"--notify-keyspace-events", "Egx"}}},
	{"plain", layout{repository: redisrepo.Plain}},
}

// A scenario is one kind of request, sent for sessions picked at random.
type scenario struct {
	method, path string
	answer       func(session) string
	// stores is the attribute that must hold the request's body afterwards. If it is empty there is no body.
	stores string
	lone   bool // one caller
}

func me(s session) string { return s.user + " ROLE_USER" }

var scenarios = table[scenario]{
	{"read", scenario{method: "GET", path: "/me", answer: me}},
	{"write", scenario{method: "PUT", path: "/attr/note", answer: func(s session) string { return s.id }, stores: "note"}},
	{"lone", scenario{method: "GET", path: "/me", answer: me, lone: true}},
}

// A contender is a server under test.
type contender struct {
	start func(redisAddr, layout string) (*harness.Server, error)
	// minWarm is the least load that a JVM gets, since a JIT compiler's progress has
	// plateaus. Other servers get one round.
	minWarm time.Duration
	// prepare, if set, stores sessions of its own kind.
	prepare func(*store, context.Context) error
	// attribute reads back what it has written. It is nil for a server without sessions.
	attribute func(*store, context.Context, session, string) (string, error)
}

// subject is the contender that the ratios are about.
const subject = "gin"

var contenders = table[contender]{
	{"spring", contender{minWarm: 45 * time.Second, attribute: (*store).attribute, start: func(redisAddr, layout string) (*harness.Server, error) {
		return harness.StartJava(redisAddr, harness.Java{Boot: harness.Boot35, DefaultJVM: true, Args: []string{"--twin.layout=" + layout}})
	}}},
	{subject, contender{attribute: (*store).attribute, start: func(redisAddr, layout string) (*harness.Server, error) {
		return harness.StartGoTwin(redisAddr, "-framework=gin", "-layout="+layout)
	}}},
	{"scs", contender{prepare: (*store).fillSCS, attribute: (*store).attributeInSCS, start: func(redisAddr, _ string) (*harness.Server, error) {
		return startPeer("-redis=" + redisAddr)
	}}},
	{"none", contender{start: func(string, string) (*harness.Server, error) { return startPeer() }}},
}
