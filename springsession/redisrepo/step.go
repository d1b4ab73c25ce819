package redisrepo

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A step is one atomic write to a session: a Lua script, put together from a guard
// and the commands that this write needs. Only constant text enters the source;
// keys and values travel as KEYS[n] and ARGV[n], spelled out because cloud proxies
// insist on it. So there are few distinct scripts, and Redis keeps them all.
type step struct {
	repo   *Repository
	id     string
	hash   key
	source []byte
	keys   []key
	args   []any
	fields []any // field and value pairs, which come last in ARGV
	err    error // the first reason not to send it
}

// What a script returns when it has written nothing. Otherwise it returns the
// access time that it found.
const (
	refused = -1 // the hash is not as the guard expects
	taken   = -2 // a session with the new ID exists
)

func (r *Repository) newStep(id string) *step {
	return &step{
		repo: r, id: id, hash: r.keys.hash(id),
		source: make([]byte, 0, 1024), keys: make([]key, 0, 4), args: make([]any, 0, 16),
	}
}

func (s *step) encode(v any) []byte {
	data, err := s.repo.serializer.Marshal(v)
	if err != nil {
		s.fail(fmt.Errorf("redisrepo: %T cannot encode a %T: %w", s.repo.serializer, v, err))
	}
	return data
}

// fail makes the step end with err, if any, instead of being sent.
func (s *step) fail(err error) { s.err = cmp.Or(s.err, err) }

// lua appends code in which each ? stands for the next of params.
func (s *step) lua(code string, params ...any) {
	for _, param := range params {
		var before string
		before, code, _ = strings.Cut(code, "?")
		s.source = append(s.source, before...)
		s.param(param)
	}
	s.source = append(s.source, code...)
}

func (s *step) param(v any) {
	var n int
	if k, ok := v.(key); ok {
		if n = slices.Index(s.keys, k) + 1; n == 0 {
			s.keys = append(s.keys, k)
			n = len(s.keys)
		}
		s.source = append(s.source, "KEYS["...)
	} else {
		s.args = append(s.args, v)
		n = len(s.args)
		s.source = append(s.source, "ARGV["...)
	}
	s.source = append(strconv.AppendInt(s.source, int64(n), 10), ']')
}

// call appends a command. Lua has no roll-back, so callers check first and set
// each TTL next to its write.
func (s *step) call(command string, params ...any) { s.invoke("redis.call('", command, params) }

// try appends a command whose failure does not matter.
func (s *step) try(command string, params ...any) { s.invoke("redis.pcall('", command, params) }

func (s *step) invoke(function, command string, params []any) {
	s.source = append(append(append(s.source, function...), command...), '\'')
	for _, param := range params {
		s.source = append(s.source, ',')
		s.param(param)
	}
	s.source = append(s.source, ")\n"...)
}

// ifAccessedBefore appends the commands of then, to run only if the access time
// that the guard found is before the given one.
func (s *step) ifAccessedBefore(millis int64, then func()) {
	s.lua("if accessed < tonumber(?) then\n", millis)
	then()
	s.lua("end\n")
}

// setFields appends the write of any number of fields, once per step. Lua's
// stack holds only some thousands of arguments at a time.
func (s *step) setFields(hash key, fields []any) {
	if s.fields = fields; len(fields) > 0 {
		s.lua("for i = #ARGV - ? + 1, #ARGV, 1000 do redis.call('HSET',?,unpack(ARGV, i, math.min(i + 999, #ARGV))) end\n",
			len(fields), hash)
	}
}

// run sends the step and returns the script's result. With read set, the same
// round trip also fetches the hash as it is afterwards.
func (s *step) run(ctx context.Context, read bool) (int64, map[string]string, error) {
	if s.err != nil {
		return 0, nil, s.err
	}
	s.lua("return accessed or 0")
	script := s.repo.scripts.get(s.source)
	for sendSource := !script.sent.Load(); ; sendSource = true {
		// The script goes first: go-redis retries on the first command's error only,
		// and may send a pipeline of mere reads to a replica.
		eval := redis.NewIntCmd(ctx, s.command(script, sendSource)...)
		commands := []redis.Cmder{eval, nil}[:1]
		var hash *redis.MapStringStringCmd
		if read {
			hash = redis.NewMapStringStringCmd(ctx, "hgetall", string(s.hash))
			commands = append(commands, hash)
		}
		if err := s.repo.batcher.do(ctx, commands); err != nil {
			return 0, nil, unavailable(err)
		}
		switch err := eval.Err(); {
		case read && redis.HasErrorPrefix(hash.Err(), "WRONGTYPE"):
			return 0, nil, springsession.ErrNoSession
		case err != nil && !sendSource && redis.HasErrorPrefix(err, "NOSCRIPT"):
			continue
		case err != nil:
			return 0, nil, unavailable(err)
		case read && hash.Err() != nil:
			return 0, nil, unavailable(hash.Err())
		}
		if sendSource {
			script.sent.Store(true)
		}
		if !read {
			return eval.Val(), nil, nil
		}
		return eval.Val(), hash.Val(), nil
	}
}

func (s *step) command(script *script, sendSource bool) []any {
	args := make([]any, 0, 3+len(s.keys)+len(s.args)+len(s.fields))
	if sendSource {
		args = append(args, "eval", script.source, len(s.keys))
	} else {
		args = append(args, "evalsha", script.digest, len(s.keys))
	}
	for _, k := range s.keys {
		args = append(args, string(k))
	}
	return append(append(args, s.args...), s.fields...)
}

type script struct {
	source, digest string
	sent           atomic.Bool // Redis has seen the source, though it may have forgotten it
}

type scriptCache struct {
	mu       sync.RWMutex
	bySource map[string]*script
}

func (c *scriptCache) get(source []byte) *script {
	c.mu.RLock()
	found := c.bySource[string(source)]
	c.mu.RUnlock()
	if found != nil {
		return found
	}
	sum := sha1.Sum(source)
	found = &script{source: string(source), digest: hex.EncodeToString(sum[:])}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySource == nil {
		c.bySource = make(map[string]*script)
	}
	c.bySource[found.source] = found
	return found
}
