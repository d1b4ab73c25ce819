package main

import (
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
}

var scenarios = table[scenario]{
	{"read", scenario{method: "GET", path: "/attr/user", answer: func(s session) string { return "string:" + s.user }}},
	{"write", scenario{method: "PUT", path: "/attr/note", answer: func(s session) string { return s.id }, stores: "note"}},
}

// A contender is a server under test. Ratios are taken against the first.
type contender struct {
	start func(redisAddr, layout string) (*harness.Server, error)
	// minWarm is the least load that a new process gets, since a JIT compiler's progress has plateaus.
	minWarm time.Duration
}

var contenders = table[contender]{
	{"spring", contender{minWarm: 45 * time.Second, start: func(redisAddr, layout string) (*harness.Server, error) {
		return harness.StartJava(redisAddr, harness.Java{Boot: harness.Boot35, DefaultJVM: true, Args: []string{"--twin.layout=" + layout}})
	}}},
	{"gin", contender{start: func(redisAddr, layout string) (*harness.Server, error) {
		return harness.StartGoTwin(redisAddr, "-framework=gin", "-layout="+layout)
	}}},
}
