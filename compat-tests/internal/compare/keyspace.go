package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	createdField  = "creationTime"
	accessedField = "lastAccessedTime"
	timeoutField  = "maxInactiveInterval"

	minute    = int64(60_000)
	retention = 5 * minute // how long Spring keeps a hash or a bucket after it is due
)

// describeKeyspace adds the facts of every key, and returns the litter found in the minute buckets or the sorted set.
func (r *run) describeKeyspace(space keyspace, facts Facts) (litter []string) {
	for _, key := range slices.Sorted(maps.Keys(space)) {
		e := space[key]
		if suffix, ok := strings.CutPrefix(key, r.Namespace+":expirations:"); ok && e.kind == "set" {
			if due, err := strconv.ParseInt(suffix, 10, 64); err == nil {
				litter = append(litter, r.describeBucket(space, due, e, facts)...)
				continue
			}
		}
		if key == r.sortedSetKey() && e.kind == "zset" {
			litter = append(litter, r.describeSortedSet(space, e, facts)...)
			continue
		}
		if timeout, _, err := r.Codec.Number(e.fields[timeoutField]); r.WebFlux && err == nil && timeout == 0 {
			continue // the hash of an ended session, which WebFlux's listeners remove at any moment
		}
		name := r.names.text(key)
		facts[name+" type"] = e.kind
		facts[name+" TTL"] = "none"
		if e.deadline >= 0 {
			facts[name+" TTL"] = r.names.instant(e.deadline)
		}
		r.describeFields(name, e.fields, facts)
	}
	return litter
}

func (r *run) describeFields(owner string, fields map[string]string, facts Facts) {
	timeout, _, err := r.Codec.Number(fields[timeoutField])
	ended := err == nil && timeout == 0
	for field, value := range fields {
		if field == createdField || field == accessedField {
			if millis, rest, err := r.Codec.Number(value); err == nil {
				when := r.names.instant(millis)
				// Go has renewed a session by the time it is asked to end it; Java has not. Nothing reads that time again.
				if ended && field == accessedField {
					when = "any time"
				}
				value = when + " in " + rest
			}
		}
		if field == contextField {
			value = r.describeContext(owner, value, facts)
		}
		facts[strings.TrimSpace(owner+" "+r.names.text(field))] = r.names.text(value)
	}
}

// describeBucket names a bucket after the session that is due in it, since runs
// cross minutes at different steps. Other members, and a missing TTL, are litter.
func (r *run) describeBucket(space keyspace, due int64, bucket entry, facts Facts) (litter []string) {
	if bucket.deadline < 0 {
		litter = append(litter, "a bucket without a TTL")
	}
	for member := range bucket.fields {
		id := uuidPattern.FindString(member)
		if r.bucketOf(space[r.hashKey(id)].fields) != due {
			litter = append(litter, r.names.text(id)+" in a bucket in which it is not due")
			continue
		}
		name := "bucket of " + r.names.text(id)
		facts[name] = r.names.text(member)
		// Each save into a bucket may set its TTL, so the deadline lies anywhere in that minute plus the retention.
		if late := bucket.deadline - due - retention; bucket.deadline >= 0 && (late < -minute || late > Grain.Milliseconds()) {
			facts[name+" TTL"] = fmt.Sprintf("off by %d ms", late)
		}
	}
	return litter
}

// describeSortedSet adds the member and score of each live session. Other members are litter.
func (r *run) describeSortedSet(space keyspace, set entry, facts Facts) (litter []string) {
	for member, score := range set.fields {
		id := uuidPattern.FindString(member)
		if r.expiryOf(space[r.hashKey(id)].fields) == 0 {
			litter = append(litter, r.names.text(id)+" in the sorted set though it has gone")
			continue
		}
		if millis, err := strconv.ParseInt(score, 10, 64); err == nil {
			score = fmt.Sprintf("its expiry %+d ms", millis-r.expiryOf(space[r.hashKey(id)].fields))
		}
		facts["score of "+r.names.text(id)] += r.names.text(member) + " at " + score
		facts["sorted set has a TTL"] = strconv.FormatBool(set.deadline >= 0)
	}
	return litter
}

// expiryOf returns when a live session expires, or 0.
func (s Setup) expiryOf(hash map[string]string) int64 {
	accessed, _, accessedErr := s.Codec.Number(hash[accessedField])
	timeout, _, timeoutErr := s.Codec.Number(hash[timeoutField])
	if accessedErr != nil || timeoutErr != nil || timeout <= 0 {
		return 0
	}
	return accessed + timeout*1000
}

// bucketOf returns the first full minute after a live session's expiry, or 0.
func (s Setup) bucketOf(hash map[string]string) int64 {
	if expiry := s.expiryOf(hash); expiry != 0 {
		return (expiry/minute + 1) * minute
	}
	return 0
}

func (s Setup) hashKey(id string) string { return s.Namespace + ":sessions:" + id }

func (s Setup) sortedSetKey() string { return s.hashKey("expirations") }

func (s Setup) bucketKey(due int64) string {
	return s.Namespace + ":expirations:" + strconv.FormatInt(due, 10)
}

// age moves a live session's access time back, and its entry in a bucket or the sorted set with it.
// TTLs stay as they are, as if the reader's clock were ahead of Redis's.
func (r *run) age(ctx context.Context, id string, by time.Duration) error {
	rdb := r.fleet.Redis
	space, err := r.readKeyspace(ctx)
	hash := space[r.hashKey(id)].fields
	from := r.bucketOf(hash)
	if err != nil || from == 0 {
		return err
	}
	accessed, _, _ := r.Codec.Number(hash[accessedField])
	hash[accessedField] = r.Codec.WithTime(hash[accessedField], accessed-by.Milliseconds())
	to := r.bucketOf(hash)
	_, err = rdb.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.HSet(ctx, r.hashKey(id), accessedField, hash[accessedField])
		for member := range space[r.bucketKey(from)].fields {
			if strings.Contains(member, id) {
				p.SRem(ctx, r.bucketKey(from), member)
				p.SAdd(ctx, r.bucketKey(to), member)
				p.PExpireAt(ctx, r.bucketKey(to), time.UnixMilli(to+retention))
			}
		}
		for member := range space[r.sortedSetKey()].fields {
			if strings.Contains(member, id) {
				p.ZIncrBy(ctx, r.sortedSetKey(), -float64(by.Milliseconds()), member)
			}
		}
		return nil
	})
	return err
}
