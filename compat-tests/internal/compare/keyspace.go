package compare

import (
	"context"
	"errors"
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

// entry is one key of any type. A string is its one field, named "", and the members of a set are fields with no value.
type entry struct {
	kind     string
	deadline int64 // epoch milliseconds, or negative for none
	fields   map[string]string
}

type keyspace map[string]entry

func readKeyspace(ctx context.Context, rdb redis.UniversalClient) (keyspace, error) {
	keys, err := rdb.Keys(ctx, "*").Result()
	if err != nil {
		return nil, err
	}
	space := keyspace{}
	for _, key := range keys {
		e, err := readEntry(ctx, rdb, key)
		if err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
		if len(e.fields) > 0 { // else it has gone since it was listed
			space[key] = e
		}
	}
	return space, nil
}

func readEntry(ctx context.Context, rdb redis.UniversalClient, key string) (entry, error) {
	kind, err := rdb.Type(ctx, key).Result()
	if err != nil {
		return entry{}, err
	}
	e := entry{kind: kind, fields: map[string]string{}}
	if e.deadline, err = rdb.Do(ctx, "PEXPIRETIME", key).Int64(); err != nil {
		return entry{}, err
	}
	switch kind {
	case "none":
	case "string":
		e.fields[""], err = rdb.Get(ctx, key).Result()
	case "hash":
		e.fields, err = rdb.HGetAll(ctx, key).Result()
	case "set":
		var members []string
		members, err = rdb.SMembers(ctx, key).Result()
		for _, member := range members {
			e.fields[member] = ""
		}
	default:
		err = fmt.Errorf("compare: cannot read a key of type %s", kind)
	}
	return e, err
}

// describeKeyspace adds the facts of every key, and returns the litter found in the minute buckets.
func (r *run) describeKeyspace(space keyspace, facts Facts) (litter []string) {
	for _, key := range slices.Sorted(maps.Keys(space)) {
		e := space[key]
		if suffix, ok := strings.CutPrefix(key, r.Namespace+":expirations:"); ok && e.kind == "set" {
			if due, err := strconv.ParseInt(suffix, 10, 64); err == nil {
				litter = append(litter, r.describeBucket(space, due, e, facts)...)
				continue
			}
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

// bucketOf returns the first full minute after a live session's expiry, or 0.
func (s Setup) bucketOf(hash map[string]string) int64 {
	accessed, _, accessedErr := s.Codec.Number(hash[accessedField])
	timeout, _, timeoutErr := s.Codec.Number(hash[timeoutField])
	if accessedErr != nil || timeoutErr != nil || timeout <= 0 {
		return 0
	}
	return ((accessed+timeout*1000)/minute + 1) * minute
}

func (s Setup) hashKey(id string) string { return s.Namespace + ":sessions:" + id }

func (s Setup) bucketKey(due int64) string {
	return s.Namespace + ":expirations:" + strconv.FormatInt(due, 10)
}

// age moves a live session's access time back, and its bucket entry with it.
// TTLs stay as they are, as if the reader's clock were ahead of Redis's.
func (r *run) age(ctx context.Context, id string, by time.Duration) error {
	rdb := r.fleet.Redis
	space, err := readKeyspace(ctx, rdb)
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
		return nil
	})
	return err
}
