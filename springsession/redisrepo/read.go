package redisrepo

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// pageSize is how many keys one pipeline asks for, so that others get their turn.
const pageSize = 100

// send runs commands on the server of route or, if that is empty, wherever they
// belong. A key of the wrong type is no failure: it reads as empty.
func (r *Repository) send(ctx context.Context, route key, commands ...redis.Cmder) error {
	if len(commands) == 0 {
		return nil
	}
	if err := r.batcher.do(ctx, route, commands); err != nil {
		return unavailable(err)
	}
	for _, command := range commands {
		if err := command.Err(); err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
			return unavailable(err)
		}
	}
	return nil
}

// query is send for commands that only read, one of them the given key. A Cluster
// client may send such a pipeline to a replica, which could still show a session
// after its logout, so there an empty script goes first.
func (r *Repository) query(ctx context.Context, k key, commands ...redis.Cmder) error {
	if _, ok := r.client.(clusterClient); !ok {
		return r.send(ctx, k, commands...)
	}
	route := k
	if len(commands) > 1 {
		route = ""
	}
	return r.send(ctx, route, append([]redis.Cmder{redis.NewIntCmd(ctx, "eval", "return 0", 1, string(k))}, commands...)...)
}

// members returns the strings in a set.
func (r *Repository) members(ctx context.Context, set key) ([]string, error) {
	command := redis.NewStringSliceCmd(ctx, "smembers", string(set))
	if err := r.query(ctx, set, command); err != nil {
		return nil, err
	}
	members := command.Val()
	for i, member := range members {
		if r.serializer.Unmarshal([]byte(member), &members[i]) != nil {
			return nil, springsession.ErrSerializer
		}
	}
	return members, nil
}

// readAll fetches sessions, live or not, and changes nothing. visit is told of each
// one, or why there is none; its error, or one from Redis, ends the reading.
func (r *Repository) readAll(ctx context.Context, ids []string, visit func(s snapshot, err error) error) error {
	for page := range slices.Chunk(ids, pageSize) {
		commands := make([]redis.Cmder, len(page))
		for i, id := range page {
			commands[i] = redis.NewMapStringStringCmd(ctx, "hgetall", string(r.keys.hash(id)))
		}
		if err := r.query(ctx, r.keys.hash(page[0]), commands...); err != nil {
			return err
		}
		for i, command := range commands {
			s, err := r.decode(page[i], command.(*redis.MapStringStringCmd).Val())
			if err := visit(s, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// read is readAll for one session. It returns [springsession.ErrNoSession] if there is no whole hash.
func (r *Repository) read(ctx context.Context, id string) (found snapshot, err error) {
	err = r.readAll(ctx, []string{id}, func(s snapshot, err error) error {
		found = s
		return err
	})
	return found, err
}

var _ springsession.Repository = (*Repository)(nil)
