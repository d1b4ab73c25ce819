package redisrepo

import (
	"errors"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/springsession"
)

type reply string

func (r reply) Error() string { return string(r) }
func (reply) RedisError()     {}

func TestErrorsDropTheKeysAndValuesThatRedisQuotes(t *testing.T) {
	for text, kept := range map[reply]string{
		"ERR unknown command 'evalsha', with args beginning with: 'ab' '1' 'app:sessions:SECRET'": "unknown command 'evalsha'",
		"NOPERM User go has no permissions to access the 'app:sessions:SECRET' key":               "no permissions",
		"NOPERM User go has no permissions to access the 'my app:sessions:SECRET' key":            "no permissions",
		"NOPERM this user has no permissions to run the 'hgetall' command":                        "'hgetall' command",
	} {
		err := unavailable(text)
		if !errors.Is(err, springsession.ErrUnavailable) || strings.Contains(err.Error(), "SECRET") || !strings.Contains(err.Error(), kept) {
			t.Errorf("%q became %q", text, err)
		}
	}
}
