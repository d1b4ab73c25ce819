package redisrepo

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// run sends the step, once, and returns the script's result. With read set, the same
// round trip also fetches the hash as it is afterwards. If the step has written,
// the caller goes on with follow.
func (s *step) run(ctx context.Context, read bool) (int64, map[string]string, error) {
	defer s.release()
	if s.err != nil {
		return 0, nil, s.err
	}
	if err := s.repo.sendHeld(ctx, s.leading, 0); err != nil {
		return 0, nil, err
	}
	s.lua("return accessed or 0")
	script := s.repo.scripts.get(s.source)
	sendSource := !script.sent.Load()
	for {
		// The script goes first: go-redis retries on the first command's error only,
		// and may send a pipeline of mere reads to a replica.
		eval := redis.NewIntCmd(ctx, s.command(script, sendSource)...)
		commands := []redis.Cmder{eval, nil}[:1]
		if s.once {
			commands[0] = unrepeatable{eval}
		}
		var hash *redis.MapStringStringCmd
		if read {
			hash = redis.NewMapStringStringCmd(ctx, "hgetall", string(s.hash))
			commands = append(commands, hash)
		}
		if err := s.repo.batcher.do(ctx, s.hash, commands); err != nil {
			return 0, nil, s.failure(err)
		}
		switch err := eval.Err(); {
		case read && hash.Err() != nil && redis.HasErrorPrefix(hash.Err(), "WRONGTYPE"):
			return 0, nil, springsession.ErrNoSession
		case err != nil && !sendSource && redis.HasErrorPrefix(err, "NOSCRIPT"):
			sendSource = true
			continue
		case err != nil:
			return 0, nil, s.failure(err)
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

// apply runs a step that is not worth another attempt, and reports whether it has written.
func (s *step) apply(ctx context.Context) (bool, error) {
	result, _, err := s.run(ctx, false)
	if result == over {
		return false, springsession.ErrEnded
	} else if err != nil || result < 0 {
		return false, err
	}
	s.follow(ctx, 0)
	return true, nil
}

func (s *step) failure(err error) error {
	if _, answered := errors.AsType[redis.Error](err); s.once && !answered {
		return fmt.Errorf("%w: %w", springsession.ErrOutcomeUnknown, err)
	}
	return unavailable(err)
}

// unrepeatable keeps go-redis from sending a command again when its reply is lost.
type unrepeatable struct{ *redis.IntCmd }

func (unrepeatable) NoRetry() bool { return true }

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

// follow sends the commands that the script could not, given the access time that
// it found. The hash has decided, so a failure is only logged: the next renewal or
// a sweep puts the other keys right.
func (s *step) follow(ctx context.Context, accessed int64) {
	if len(s.following) == 0 {
		return
	}
	if err := s.repo.sendHeld(context.WithoutCancel(ctx), s.following, accessed); err != nil {
		s.repo.logger.WarnContext(ctx, "a session was written, but not all the keys beside it", "error", err)
	}
}

func (r *Repository) sendHeld(ctx context.Context, held []heldCommand, accessed int64) error {
	var commands, required []redis.Cmder
	for _, h := range held {
		if accessed < h.before {
			commands = append(commands, redis.NewCmd(ctx, h.args...))
			if !h.optional {
				required = append(required, commands[len(commands)-1])
			}
		}
	}
	if len(commands) == 0 {
		return nil
	}
	err := r.batcher.do(ctx, "", commands)
	if err == nil {
		err = firstError(required)
	}
	if err != nil {
		return unavailable(err)
	}
	return nil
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
