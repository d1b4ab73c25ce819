package compare

import (
	"crypto/subtle"
	"encoding/base64"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
)

const contextField = "sessionAttr:SPRING_SECURITY_CONTEXT"

// Login returns the step that posts the login form.
func Login(name, password string) Step {
	return Step{
		Method: http.MethodPost, Path: "/login",
		Body:   url.Values{"username": {name}, "password": {password}}.Encode(),
		Header: map[string]string{"Content-Type": "application/x-www-form-urlencoded"},
	}
}

// SecurityMoves returns the security routes, among the session routes that a login has to survive.
func SecurityMoves() []Move {
	name := func(r *rand.Rand) string { return pick(r, "ann", "ann", "admin", "admin", "zoë:名 😀") }
	login := func(r *rand.Rand) Step { return Login(name(r), "secret") }
	guarded := func(r *rand.Rand) Step {
		return Step{Method: http.MethodPost, Path: "/guarded", Token: pick(r, 0, 1, 1, 2)}
	}
	return []Move{
		login, login, guarded, guarded, setAttribute,
		Request(http.MethodPost, "/logout"),
		Request(http.MethodGet, "/me"), Request(http.MethodGet, "/me"),
		Request(http.MethodGet, "/admin"),
		Request(http.MethodGet, "/csrf"),
		Request(http.MethodGet, "/names"),
		Request(http.MethodPost, "/rotate"),
		func(r *rand.Rand) Step {
			return Step{Method: http.MethodGet, Path: "/sessions/" + url.PathEscape(name(r))}
		},
		func(*rand.Rand) Step { return Step{Idle: time.Minute} },
	}
}

// WebFluxMoves returns logins and a custom index on the named attribute. It leaves out what Go does
// otherwise on purpose: logout, CSRF tokens, a colon in an index's value, and leaving one of two indexes.
func WebFluxMoves(attribute string) []Move {
	name := func(r *rand.Rand) string { return pick(r, "ann", "ann", "admin", "zoë 名 😀") }
	login := func(r *rand.Rand) Step { return Login(name(r), "secret") }
	set := func(r *rand.Rand) Step {
		return Step{Method: http.MethodPut, Path: "/attr/" + attribute, Body: name(r)}
	}
	find := func(route string) Move {
		return func(r *rand.Rand) Step { return Step{Method: http.MethodGet, Path: route + url.PathEscape(name(r))} }
	}
	return []Move{
		login, login, set, set, find("/sessions/"), find("/index/"),
		Request(http.MethodGet, "/me"), Request(http.MethodGet, "/admin"),
		Request(http.MethodPost, "/rotate"), Request(http.MethodPost, "/invalidate"),
		func(*rand.Rand) Step { return Step{Idle: time.Minute} },
	}
}

// prepareSecuritySteps steers round two deliberate differences: Java stores a token
// when it finds none to check, and renews a session that the handler did not ask for.
func prepareSecuritySteps(steps []Step) []Step {
	var prepared []Step
	for _, step := range steps {
		if step.Path == "/guarded" {
			prepared = append(prepared, Step{User: step.User, Carry: step.Carry, Method: http.MethodGet, Path: "/csrf"})
		}
		if strings.HasPrefix(step.Path, "/sessions/") {
			step.Carry = Nothing
		}
		prepared = append(prepared, step)
	}
	return prepared
}

func describeBody(step Step, body string, n *names) string {
	switch {
	case step.Path == "/csrf":
		if masked, err := base64.URLEncoding.DecodeString(body); err == nil && !uuidPattern.MatchString(body) {
			pad, token := masked[:len(masked)/2], masked[len(masked)/2:]
			subtle.XORBytes(token, token, pad)
			body = "masked(" + string(token) + ")"
		}
	case strings.HasPrefix(step.Path, "/sessions/"), strings.HasPrefix(step.Path, "/index/"): // sorted by the ids, which differ from run to run
		return strings.Join(slices.Sorted(strings.SplitSeq(n.text(body), "\n")), "\n")
	}
	return n.text(body)
}

// describeContext returns a security context without the time of its factor. It adds the
// facts of that time and of a stream's decoded form, which explains a difference in its bytes.
func (r *run) describeContext(owner, stored string, facts Facts) string {
	stored, issued := r.Codec.CutInstant(stored)
	if !issued.IsZero() {
		facts[owner+" factor issued"] = r.names.instant(issued.UnixMilli())
	}
	if decoded, err := javaser.Dump([]byte(stored)); err == nil {
		facts[owner+" decoded context"] = r.names.text(decoded)
	}
	return stored
}
