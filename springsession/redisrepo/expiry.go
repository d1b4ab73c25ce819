package redisrepo

import (
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// afterlife is how long the hash of an ended session stays for the listeners.
const afterlife = 5 * time.Minute

const minuteMillis = 60_000

// bucketOf returns the first whole minute after the session's end, in epoch milliseconds.
func bucketOf(rec *springsession.Record) int64 {
	return (rec.LastAccessed.Add(rec.Timeout).UnixMilli()/minuteMillis + 1) * minuteMillis
}

// bucketSpan returns the access times, from inclusive to exclusive, that leave the session in its bucket.
func bucketSpan(rec *springsession.Record) (from, to int64) {
	to = bucketOf(rec) - rec.Timeout.Milliseconds()
	return to - minuteMillis, to
}

// setTTLs gives the session's own keys their whole time to live, and restores a
// lost shadow key. TTLs are relative, so that a wrong clock cannot end a session.
func (s *step) setTTLs(hash key, rec *springsession.Record) {
	events := s.repo.layout.events
	switch ttl := rec.Timeout; {
	case ttl < 0:
		s.call("PERSIST", hash)
		if events {
			s.call("SET", s.repo.keys.shadow(rec.ID), "")
		}
	case events:
		s.call("PEXPIRE", hash, (ttl + afterlife).Milliseconds())
		if s.repo.split { // outside a script, a full Redis refuses the SET
			s.call("PEXPIRE", s.repo.keys.shadow(rec.ID), ttl.Milliseconds())
		}
		s.call("SET", s.repo.keys.shadow(rec.ID), literal(""), literal("PX"), ttl.Milliseconds())
	default:
		s.call("PEXPIRE", hash, ttl.Milliseconds())
	}
}

// A session that can expire is filed by that time, so that a clean-up job can make
// Redis notice it promptly.
func (r *Repository) inBucket(rec *springsession.Record) bool {
	return r.layout.buckets && rec.Timeout > 0
}

func (s *step) bucketMember(id string) []byte    { return s.encode("expires:" + id) }
func (s *step) sortedSetMember(id string) []byte { return s.encodeWith(s.repo.sortedSetSerializer, id) }

func (s *step) schedule(rec *springsession.Record) {
	switch {
	case s.repo.inBucket(rec) && s.repo.split: // a script of its own, so that the TTL cannot be lost
		s.hold(false, "EVAL", "redis.call('SADD',KEYS[1],ARGV[1]) return redis.call('PEXPIRE',KEYS[1],ARGV[2])",
			1, s.repo.keys.bucket(bucketOf(rec)), s.bucketMember(rec.ID), (rec.Timeout + afterlife).Milliseconds())
	case s.repo.inBucket(rec):
		bucket := s.repo.keys.bucket(bucketOf(rec))
		s.call("SADD", bucket, s.bucketMember(rec.ID))
		s.call("PEXPIRE", bucket, (rec.Timeout + afterlife).Milliseconds())
	case s.repo.layout.sortedSet && rec.Timeout > 0:
		s.call("ZADD", s.repo.keys.sortedSet, rec.LastAccessed.Add(rec.Timeout).UnixMilli(), s.sortedSetMember(rec.ID))
	}
}

func (s *step) unschedule(rec *springsession.Record) {
	switch {
	case s.repo.inBucket(rec):
		s.call("SREM", s.repo.keys.bucket(bucketOf(rec)), s.bucketMember(rec.ID))
	case s.repo.layout.sortedSet:
		s.call("ZREM", s.repo.keys.sortedSet, s.sortedSetMember(rec.ID))
	}
}

// reschedule files a renewed session, unless it is already where it belongs.
func (s *step) reschedule(rec *springsession.Record) {
	from := rec.LastAccessed.UnixMilli()
	if s.repo.inBucket(rec) {
		from, _ = bucketSpan(rec)
	}
	if s.repo.layout.events {
		s.ifAccessedBefore(from, func() { s.schedule(rec) })
	}
}

// leaveBucket takes a renewed session out of the bucket it was in. The script
// cannot, because that key is unknown beforehand. Nobody waits for it: a member
// left behind costs the clean-up job one look.
func (s *step) leaveBucket(renewed *springsession.Record, previous time.Time) {
	before := springsession.Record{LastAccessed: previous, Timeout: renewed.Timeout}
	if s.repo.inBucket(renewed) && bucketOf(&before) < bucketOf(renewed) {
		s.repo.batcher.post("srem", string(s.repo.keys.bucket(bucketOf(&before))), s.bucketMember(renewed.ID))
	}
}
