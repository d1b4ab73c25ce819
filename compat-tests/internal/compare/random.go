package compare

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A Move draws a step of one kind. [Random] fills in the user and the id.
type Move func(*rand.Rand) Step

// Random returns the steps, n or a few more, that seed stands for. A move or a carry that is
// listed twice is drawn twice as often. The first move must create a session:
// a user who has none mostly draws that one, so that few steps are mere 404s.
func Random(seed uint64, n int, moves []Move, carries []Carry) []Step {
	r := rand.New(rand.NewPCG(seed, 0))
	steps := make([]Step, n)
	var hasSession [2]bool
	for i := range steps {
		user, move := r.IntN(len(hasSession)), pick(r, moves...)
		if !hasSession[user] && r.IntN(3) > 0 {
			move, hasSession[user] = moves[0], true
		}
		steps[i] = move(r)
		steps[i].User = user
		if r.IntN(5) == 0 {
			steps[i].Carry = pick(r, carries...)
		}
		if steps[i].Path == "/invalidate" || steps[i].Path == "/logout" {
			hasSession[user] = false
			// Having ended one session, Java goes on to renew the next that the request names. Go does not.
			if steps[i].Carry == CurrentThenFormer || steps[i].Carry == FormerThenCurrent {
				steps[i].Carry = Current
			}
		}
	}
	return prepareSecuritySteps(steps)
}

// Request returns the move that always makes the same request.
func Request(method, path string) Move {
	return func(*rand.Rand) Step { return Step{Method: method, Path: path} }
}

// SessionMoves returns the session routes. It leaves out /ping and timeouts of
// zero or less, where Go differs on purpose.
func SessionMoves() []Move {
	return []Move{
		setAttribute, setAttribute, setAttribute, setAttribute, setAttribute,
		attribute(http.MethodGet), attribute(http.MethodGet), attribute(http.MethodGet),
		attribute(http.MethodDelete),
		Request(http.MethodGet, "/session"),
		Request(http.MethodGet, "/names"),
		Request(http.MethodPost, "/rotate"),
		Request(http.MethodPost, "/invalidate"),
		func(r *rand.Rand) Step {
			return Step{Method: http.MethodPut, Path: "/timeout", Body: pick(r, "630", "1800", "3600", "2592000")}
		},
		func(*rand.Rand) Step { return Step{Idle: time.Minute} },
	}
}

func attribute(method string) Move {
	return func(r *rand.Rand) Step {
		return Step{Method: method, Path: "/attr/" + url.PathEscape(pick(r, "uid", "cart.items:0", "名前 é"))}
	}
}

func setAttribute(r *rand.Rand) Step {
	step := attribute(http.MethodPut)(r)
	kind := pick(r, "string", "string", "int", "long", "double", "bool")
	step.Path += "?type=" + kind
	switch kind {
	case "string":
		// Java's streams spell NUL and emoji their own way, and switch format above 65535 bytes.
		step.Body = pick(r, "", "10001", "nul \x00 é 世界 😀", "two\r\nlines", strings.Repeat("x", 65535), strings.Repeat("é", 32768))
	case "int":
		step.Body = strconv.Itoa(int(int32(r.Uint32())))
	case "long":
		step.Body = strconv.FormatInt(int64(r.Uint64())>>r.IntN(64), 10)
	case "double":
		step.Body = pick(r, "1.5", "-0.0", "100", "0.1", "1e10", "2.5e-5")
	case "bool":
		step.Body = pick(r, "true", "false")
	}
	return step
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
