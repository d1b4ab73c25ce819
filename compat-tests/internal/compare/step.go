package compare

import (
	"fmt"
	"time"
)

// A Step is one request to the twins' API, or a spell of idleness.
type Step struct {
	// User chooses one of several clients, each with its own session.
	User int
	// Carry says which ids the request presents.
	Carry Carry

	Method, Path, Body string
	// Header holds further request headers.
	Header map[string]string
	// Token, if not zero, sends a CSRF token that the user was given: 1 is the latest, 2 the one before.
	Token int

	// Idle, instead of a request, rewrites the user's session as if it had last
	// been used that much earlier. It is a multiple of [Grain].
	Idle time.Duration
}

func (s Step) String() string {
	if s.Idle != 0 {
		return fmt.Sprintf("user %d idles for %v", s.User, s.Idle)
	}
	return fmt.Sprintf("user %d, %s, token %d: %s %s %.60q", s.User, s.Carry, s.Token, s.Method, s.Path, s.Body)
}

// Carry is what a client presents as its session id.
type Carry int

// The former id is the one that the client was last told to replace or forget.
const (
	Current Carry = iota
	Nothing
	Former
	Unknown
	Malformed
	CurrentThenFormer
	FormerThenCurrent
)

func (c Carry) String() string {
	return [...]string{
		"current id", "no id", "former id", "unknown id", "malformed id", "current and former id", "former and current id",
	}[c]
}
