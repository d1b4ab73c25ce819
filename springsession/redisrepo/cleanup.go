package redisrepo

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	for wait := time.Duration(0); sleep(b.ctx, wait) && b.awaitSubscriptions(); {
		now, err := b.serverTime(b.ctx)
		if err != nil {
			now = b.now() // some proxies lack TIME; any other failure shows again below
		}
		started := time.Now()
		err = b.cleanUp(b.ctx, done, now)
		b.report("the session clean-up failed; trying again", err)
		if wait = 5 * time.Second; err == nil || errors.Is(err, springsession.ErrSerializer) {
			done = now
			// A little late, since Java's shadow keys outlast their sessions by a request's duration.
			wait = now.Truncate(time.Minute).Add(time.Minute+500*time.Millisecond).Sub(now) - time.Since(started)
		}
	}
}

// cleanUp handles the sessions that fell due after done, up to now. If the error is
// [springsession.ErrSerializer], it has handled all those that it can read.
func (r *Repository) cleanUp(ctx context.Context, done, now time.Time) (err error) {
	c := cleanup{Repository: r, now: now}
	if r.layout.sortedSet {
		err = drain(func() (bool, error) { return c.sortedSetPage(ctx) })
	}
	for minute := now.Add(-catchUp).Truncate(time.Minute); r.layout.buckets && err == nil && !minute.After(now); minute = minute.Add(time.Minute) {
		if minute.After(done) {
			err = drain(func() (bool, error) { return c.bucketPage(ctx, r.keys.bucket(minute.UnixMilli())) })
		}
	}
	if err == nil && c.foreign > 0 {
		return springsession.ErrSerializer
	}
	return err
}

// A cleanup is one run of the job.
type cleanup struct {
	*Repository
	now     time.Time
	foreign int // members of another serializer, which are put back for the nodes that can read them
}

func drain(page func() (more bool, err error)) error {
	for {
		if more, err := page(); err != nil || !more {
			return err
		}
	}
}

func (c *cleanup) bucketPage(ctx context.Context, bucket key) (more bool, err error) {
	pop := redis.NewStringSliceCmd(ctx, "spop", string(bucket), cleanupPage)
	if err := c.send(ctx, bucket, pop); err != nil {
		return false, err
	}
	left, err := c.touch(ctx, c.serializer, pop.Val())
	var back, later []any
	for i, member := range pop.Val() {
		if left[i] == unasked {
			back = append(back, member)
		} else if left[i] >= 0 && left[i] < time.Minute { // saved by a slow request, or by a slow clock
			later = append(later, member)
		}
	}
	next := c.keys.bucket(c.now.Truncate(time.Minute).Add(time.Minute).UnixMilli())
	err = cmp.Or(err, c.refill(ctx, bucket, back), c.refill(ctx, next, later))
	return len(left) == cleanupPage && len(back) < cleanupPage, err
}

func (c *cleanup) refill(ctx context.Context, bucket key, members []any) error {
	if len(members) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	return c.send(ctx, bucket, redis.NewCmd(ctx, append([]any{"sadd", string(bucket)}, members...)...),
		redis.NewCmd(ctx, "pexpire", string(bucket), catchUp.Milliseconds()))
}

// popDue returns the members that it has taken out, and then their scores.
const popDue = `local due = redis.call('ZRANGEBYSCORE',KEYS[1],'-inf',ARGV[1],'WITHSCORES','LIMIT',ARGV[2],ARGV[3])
local page, n = {}, #due / 2
for i = 1, n do page[i] = due[2 * i - 1] end
if n > 0 then redis.call('ZREM',KEYS[1],unpack(page)) end
for i = 1, n do page[n + i] = due[2 * i] end
return page`

func (c *cleanup) sortedSetPage(ctx context.Context) (more bool, err error) {
	set := c.keys.sortedSet
	pop := redis.NewStringSliceCmd(ctx, "eval", popDue, 1, string(set), c.now.UnixMilli(), c.foreign, cleanupPage)
	if err := c.send(ctx, set, pop); err != nil {
		return false, err
	}
	n := len(pop.Val()) / 2
	members, scores := pop.Val()[:n], pop.Val()[n:]
	left, err := c.touch(ctx, c.sortedSetSerializer, members)
	// Whatever is not over yet goes back in. NX leaves a renewal's newer score alone.
	var back []any
	for i, member := range members {
		if left[i] == unasked {
			back = append(back, scores[i], member)
		} else if left[i] >= 0 {
			back = append(back, c.now.Add(left[i]).UnixMilli()+1, member)
		}
	}
	if len(back) > 0 {
		ctx := context.WithoutCancel(ctx)
		err = cmp.Or(err, c.send(ctx, set, redis.NewCmd(ctx, append([]any{"zadd", string(set), "nx"}, back...)...)))
	}
	return n == cleanupPage, err
}

// unasked stands for the time left of a member that cannot be read, or that Redis has not answered for.
const unasked time.Duration = -3

// touch asks for the shadow keys that members name, and returns the time that each has left, also with an error.
func (c *cleanup) touch(ctx context.Context, serializer springsession.Serializer, members []string) ([]time.Duration, error) {
	var shadows []key
	var places []int
	for i, member := range members {
		var id string
		if serializer.Unmarshal([]byte(member), &id) != nil {
			c.foreign++
			continue
		}
		shadows, places = append(shadows, c.keys.shadow(strings.TrimPrefix(id, "expires:"))), append(places, i)
	}
	left := slices.Repeat([]time.Duration{unasked}, len(members))
	ttls, err := c.ttls(ctx, shadows)
	for i, ttl := range ttls {
		left[places[i]] = ttl
	}
	return left, err
}
