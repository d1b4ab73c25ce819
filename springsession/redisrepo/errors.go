package redisrepo

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

var (
	errContended = fmt.Errorf("%w: other requests keep changing the session", springsession.ErrUnavailable)
	errIDTaken   = errors.New("redisrepo: a session with the new ID exists; the ID generator repeats itself")
)

// Redis quotes arguments and keys in some errors. Ours hold IDs and values.
var quotedArguments = regexp.MustCompile(`(?s), with args.*| '[^']*:.*`)

// How Redis, and proxies in front of it, refuse scripts.
var scriptsRefused = regexp.MustCompile(`(?i)(NOPERM|unknown|unsupported|not (allowed|supported)|disabled).*\beval(sha)?\b|\beval(sha)?\b.*(not (allowed|supported)|disabled)`)

// unavailable marks err as a failure of Redis.
func unavailable(err error) error {
	if _, ok := errors.AsType[redis.Error](err); ok {
		if text := quotedArguments.ReplaceAllString(err.Error(), "…"); text != err.Error() {
			err = errors.New(text)
		}
		if scriptsRefused.MatchString(err.Error()) {
			err = fmt.Errorf("Redis refuses Lua scripts, without which no save is safe; allow EVAL and EVALSHA: %w", err) //nolint:staticcheck // a proper noun
		}
	}
	return fmt.Errorf("%w: %w", springsession.ErrUnavailable, err)
}
