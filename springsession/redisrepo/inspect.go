package redisrepo

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// What PTTL answers in place of a time.
const (
	noTTL time.Duration = -1
	noKey time.Duration = -2
)

// An inspection is all that Redis holds of one session, for the work that must tell
// the living from the dead without trusting this node's clock.
type inspection struct {
	snapshot
	err            error // from decoding the hash
	fields         map[string]string
	ttl, shadowTTL time.Duration
}

// inspect looks at up to a page of sessions in one round trip. Looking at a shadow
// key that is due makes Redis raise its event.
func (r *Repository) inspect(ctx context.Context, ids []string) ([]inspection, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	commands := make([]redis.Cmder, 0, 3*len(ids))
	for _, id := range ids {
		hash := string(r.keys.hash(id))
		commands = append(commands, redis.NewMapStringStringCmd(ctx, "hgetall", hash),
			ttlOf(ctx, key(hash)), ttlOf(ctx, r.keys.shadow(id)))
	}
	if err := r.query(ctx, r.keys.hash(ids[0]), commands...); err != nil {
		return nil, err
	}
	found := make([]inspection, len(ids))
	for i, id := range ids {
		in := &found[i]
		in.fields = commands[3*i].(*redis.MapStringStringCmd).Val()
		in.ttl, in.shadowTTL = commands[3*i+1].(*redis.DurationCmd).Val(), commands[3*i+2].(*redis.DurationCmd).Val()
		in.snapshot, in.err = r.decode(id, in.fields)
		in.ID = id
	}
	return found, nil
}

// ttls returns the time that each key has left, in one round trip.
func (r *Repository) ttls(ctx context.Context, keys []key) ([]time.Duration, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	commands := make([]redis.Cmder, len(keys))
	for i, k := range keys {
		commands[i] = ttlOf(ctx, k)
	}
	if err := r.query(ctx, keys[0], commands...); err != nil {
		return nil, err
	}
	left := make([]time.Duration, len(keys))
	for i, command := range commands {
		left[i] = command.(*redis.DurationCmd).Val()
	}
	return left, nil
}

func ttlOf(ctx context.Context, k key) *redis.DurationCmd {
	return redis.NewDurationCmd(ctx, time.Millisecond, "pttl", string(k))
}

func (in *inspection) absent() bool    { return errors.Is(in.err, springsession.ErrNoSession) }
func (in *inspection) loggedOut() bool { return in.err == nil && in.Timeout == 0 }

// lapsed reports whether the shadow key has gone and the hash is in its afterlife.
// Any renewal would have reset both.
func (in *inspection) lapsed() bool {
	const slack = 5 * time.Second // Java sets the two TTLs one after the other
	return in.err == nil && in.Timeout > 0 && in.shadowTTL == noKey && in.ttl >= 0 && in.ttl <= afterlife+slack
}

// serverTime returns Redis's clock, on which all nodes agree.
func (r *Repository) serverTime(ctx context.Context) (time.Time, error) {
	command := redis.NewTimeCmd(ctx, "time")
	if err := r.send(ctx, "", command); err != nil {
		return time.Time{}, err
	}
	return command.Val(), nil
}

// idIn returns the session ID that stands in k between prefix and suffix, or "".
func idIn(k, prefix key, suffix string) string {
	rest, starts := strings.CutPrefix(string(k), string(prefix))
	if id, ends := strings.CutSuffix(rest, suffix); starts && ends && sessionid.Valid(id) {
		return id
	}
	return ""
}
