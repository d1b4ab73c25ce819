package redisrepo

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Redis notices an expired key when it is asked for, and otherwise by sampling,
// which can take longer than the hash stays readable. So each minute the clean-up
// job asks for the shadow keys that are due. It deletes no session.
//
// Nodes take their pages out of the bucket or sorted set, so they share the work
// without a lock, and all go by Redis's clock.

const (
	cleanupPage = 500
	// catchUp is how far back the job looks when it starts or has failed. Older
	// sessions have no hash left to report.
	catchUp = afterlife + time.Minute
)

func (b *background) cleanUpEveryMinute() {
	var done time.Time
	for wait := time.Duration(0); sleep(b.ctx, wait); {
		now, err := b.serverTime(b.ctx)
		if err != nil {
			now = b.now() // some proxies lack TIME; any other failure shows again below
		}
		started := time.Now()
		err = b.cleanUp(b.ctx, done, now)
		b.report("the session clean-up failed; trying again", err)
		if wait = 5 * time.Second; err == nil {
			done = now
			// A little late, since Java's shadow keys outlast their sessions by a request's duration.
			wait = now.Truncate(time.Minute).Add(time.Minute+500*time.Millisecond).Sub(now) - time.Since(started)
		}
	}
}

// cleanUp handles the sessions that fell due after done, up to now.
func (r *Repository) cleanUp(ctx context.Context, done, now time.Time) error {
	if r.layout.sortedSet {
		return drain(func() (int, error) { return r.touchSortedSetPage(ctx, now) })
	}
	for minute := now.Add(-catchUp).Truncate(time.Minute); !minute.After(now); minute = minute.Add(time.Minute) {
		if minute.After(done) {
			if err := drain(func() (int, error) { return r.touchBucketPage(ctx, r.keys.bucket(minute.UnixMilli())) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func drain(page func() (int, error)) error {
	for {
		if n, err := page(); err != nil || n < cleanupPage {
			return err
		}
	}
}

func (r *Repository) touchBucketPage(ctx context.Context, bucket key) (int, error) {
	pop := redis.NewStringSliceCmd(ctx, "spop", string(bucket), cleanupPage)
	if err := r.send(ctx, bucket, pop); err != nil || len(pop.Val()) == 0 {
		return 0, err
	}
	_, err := r.touch(ctx, r.serializer, pop.Val())
	if err != nil { // leave them to the next attempt, or to nodes with the right serializer
		restore := []any{"sadd", string(bucket)}
		for _, member := range pop.Val() {
			restore = append(restore, member)
		}
		ctx := context.WithoutCancel(ctx)
		_ = r.send(ctx, bucket, redis.NewCmd(ctx, restore...), redis.NewCmd(ctx, "pexpire", string(bucket), catchUp.Milliseconds()))
	}
	return len(pop.Val()), err
}

const popDue = `local due = redis.call('ZRANGEBYSCORE',KEYS[1],'-inf',ARGV[1],'LIMIT',0,ARGV[2])
if #due > 0 then redis.call('ZREM',KEYS[1],unpack(due)) end
return due`

func (r *Repository) touchSortedSetPage(ctx context.Context, now time.Time) (int, error) {
	set := r.keys.sortedSet
	pop := redis.NewStringSliceCmd(ctx, "eval", popDue, 1, string(set), strconv.FormatInt(now.UnixMilli(), 10), cleanupPage)
	if err := r.send(ctx, set, pop); err != nil || len(pop.Val()) == 0 {
		return 0, err
	}
	left, err := r.touch(ctx, r.sortedSetSerializer, pop.Val())
	// Whatever is not over yet goes back in. NX leaves a renewal's newer score alone.
	restore := []any{"zadd", string(set), "nx"}
	for i, member := range pop.Val() {
		if err != nil {
			restore = append(restore, now.UnixMilli(), member)
		} else if left[i] >= 0 {
			restore = append(restore, now.Add(left[i]).UnixMilli()+1, member)
		}
	}
	if len(restore) > 3 {
		ctx := context.WithoutCancel(ctx)
		if restoreErr := r.send(ctx, set, redis.NewCmd(ctx, restore...)); err == nil {
			err = restoreErr
		}
	}
	return len(pop.Val()), err
}

// touch asks for the shadow keys that members name, and returns the time that each has left.
func (r *Repository) touch(ctx context.Context, serializer springsession.Serializer, members []string) ([]time.Duration, error) {
	commands := make([]redis.Cmder, len(members))
	var shadow key
	for i, member := range members {
		var id string
		if serializer.Unmarshal([]byte(member), &id) != nil {
			return nil, springsession.ErrSerializer
		}
		shadow = r.keys.shadow(strings.TrimPrefix(id, "expires:"))
		commands[i] = ttlOf(ctx, shadow)
	}
	if err := r.query(ctx, shadow, commands...); err != nil {
		return nil, err
	}
	left := make([]time.Duration, len(members))
	for i, command := range commands {
		left[i] = command.(*redis.DurationCmd).Val()
	}
	return left, nil
}
