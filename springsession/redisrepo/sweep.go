package redisrepo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

// SweepOptions configure [Repository.Sweep].
type SweepOptions struct {
	// DryRun only counts.
	DryRun bool
	// Rate is how many keys and set members to look at each second. The default is 5,000.
	Rate int
	// Progress, if set, is told the counts so far after each page.
	Progress func(SweepReport)
}

// A SweepReport counts what a sweep has found and, unless it was a dry run, put right.
type SweepReport struct {
	// Examined counts keys and set members.
	Examined int
	// PartialHashes lacked a time or the timeout, and are deleted.
	PartialHashes int
	// MissingTTLs are keys that would have stayed for ever. They are given a TTL or,
	// if they are long overdue, deleted.
	MissingTTLs int
	// DeadMembers of indexes and of the sorted set named a session that has ended, or
	// that belongs elsewhere. They are removed.
	DeadMembers int
	// Unreadable sessions and members were stored with another serializer, and are left alone.
	Unreadable int
}

// Sweep removes what Java's nodes leak, and what is left when nobody hears that a
// session has ended. It needs no keyspace events, goes by Redis's clock, and is safe
// while the fleet serves requests: it harms no live session, never-expiring ones
// included. opts may be nil. After an error the report counts what was done until then.
func (r *Repository) Sweep(ctx context.Context, opts *SweepOptions) (SweepReport, error) {
	w := &sweep{Repository: r, SweepOptions: *cmp.Or(opts, &SweepOptions{}), started: time.Now()}
	if w.Rate = cmp.Or(w.Rate, 5000); w.Rate < 0 {
		return SweepReport{}, errors.New("redisrepo: the sweep's rate is negative")
	}
	var err error
	if w.serverStart, err = r.serverTime(ctx); err != nil {
		return SweepReport{}, err
	}
	for cursor, first := "", true; err == nil && (first || cursor != ""); first = false {
		var names []string
		if names, cursor, err = r.scanKeys(ctx, r.keys.prefix, cursor); err == nil {
			err = w.page(ctx, names)
		}
	}
	if err == nil && r.layout.sortedSet {
		err = w.sets(ctx, []key{r.keys.sortedSet})
	}
	return w.SweepReport, err
}

type sweep struct {
	*Repository
	SweepOptions
	SweepReport
	started, serverStart time.Time
}

// skew is how far a node's clock may be behind Redis's without a sweep taking its sessions for expired.
const skew = time.Hour

// pace counts n more things looked at, and waits until that is within the rate.
func (w *sweep) pace(ctx context.Context, n int) error {
	if w.Examined += n; w.Progress != nil {
		w.Progress(w.SweepReport)
	}
	sleep(ctx, time.Duration(float64(w.Examined)/float64(w.Rate)*float64(time.Second))-time.Since(w.started))
	return ctx.Err()
}

// page sweeps keys, given without the namespace.
func (w *sweep) page(ctx context.Context, names []string) error {
	var hashes, shadows []string
	var sets []key
	for _, name := range names {
		k := key(w.keys.prefix + name)
		rest, inSessions := strings.CutPrefix(name, "sessions:")
		shadowed, isShadow := strings.CutPrefix(rest, "expires:")
		digits, isBucket := strings.CutPrefix(name, "expirations:")
		switch minute, notNumber := strconv.ParseInt(digits, 10, 64); {
		case inSessions && sessionid.Valid(rest):
			hashes = append(hashes, rest)
		case !w.layout.events:
		case inSessions && isShadow && sessionid.Valid(shadowed):
			shadows = append(shadows, shadowed)
		case strings.HasPrefix(string(k), w.keys.indexPrefix), w.layout.companion && inSessions && w.companionID(k) != "":
			sets = append(sets, k)
		case isBucket && notNumber == nil:
			if err := w.bucket(ctx, k, time.UnixMilli(minute)); err != nil {
				return err
			}
		}
	}
	if err := w.sessions(ctx, hashes); err != nil {
		return err
	}
	if err := w.shadows(ctx, shadows); err != nil {
		return err
	}
	return w.sets(ctx, sets)
}

func (w *sweep) sessions(ctx context.Context, ids []string) error {
	for page := range slices.Chunk(ids, pageSize) {
		inspected, err := w.inspect(ctx, page)
		for i := 0; err == nil && i < len(inspected); i++ {
			err = w.session(ctx, &inspected[i])
		}
		if err = cmp.Or(err, w.pace(ctx, len(page))); err != nil {
			return err
		}
	}
	return nil
}

// usedByBoot2 reports whether a partial hash may still be someone's login: Spring
// Session up to 2.7 fills in what is missing. It has a TTL, so it goes by itself.
func (w *sweep) usedByBoot2(in *inspection) bool {
	return w.layout.buckets && in.absent() && in.ttl > 0 && in.fields[accessedField] != "" &&
		in.fields[attributePrefix+login.ContextAttribute] != "" && in.fields[timeoutField] != string(w.endedMark)
}

func (w *sweep) session(ctx context.Context, in *inspection) error {
	s := w.newStep(in.ID)
	switch {
	case in.absent() && len(in.fields) > 0 && !w.usedByBoot2(in):
		s.guardPartial()
		s.call("DEL", s.hash)
		return w.repair(ctx, s, &w.PartialHashes)
	case in.err != nil && !in.absent():
		w.Unreadable++
	case in.err == nil && in.ttl == noTTL && in.Timeout >= 0:
		s.guardUnchanged(&in.snapshot)
		switch {
		case in.Timeout == 0:
			s.call("PEXPIRE", s.hash, afterlife.Milliseconds())
		case in.shadowTTL < 0 && !in.liveAt(w.serverStart.Add(-skew)):
			s.call("DEL", s.hash)
		default:
			s.setTTLs(s.hash, &in.Record)
		}
		return w.repair(ctx, s, &w.MissingTTLs)
	}
	return nil
}

func (w *sweep) repair(ctx context.Context, s *step, count *int) (err error) {
	done := true
	if !w.DryRun {
		done, err = s.apply(ctx)
	}
	if done {
		*count++
	}
	return err
}

func (w *sweep) shadows(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	commands := make([]redis.Cmder, len(ids))
	for i, id := range ids {
		commands[i] = ttlOf(ctx, w.keys.shadow(id))
	}
	if err := w.query(ctx, w.keys.shadow(ids[0]), commands...); err != nil {
		return err
	}
	for i, command := range commands {
		if command.(*redis.DurationCmd).Val() == noTTL {
			if err := w.shadow(ctx, ids[i]); err != nil {
				return err
			}
		}
	}
	return w.pace(ctx, len(ids))
}

// shadow handles a shadow key without a TTL, which is right only for a session that never expires.
func (w *sweep) shadow(ctx context.Context, id string) error {
	inspected, err := w.inspect(ctx, []string{id})
	if err != nil {
		return err
	}
	in, s := &inspected[0], w.newStep(id)
	switch {
	case in.shadowTTL != noTTL:
		return nil
	case in.absent():
		s.guardPartial()
		s.call("DEL", w.keys.shadow(id))
	case in.err == nil && in.Timeout >= 0:
		s.guardUnchanged(&in.snapshot)
		s.call("PEXPIRE", w.keys.shadow(id), max(in.Timeout, time.Second).Milliseconds())
	default:
		return nil
	}
	return w.repair(ctx, s, &w.MissingTTLs)
}

func (w *sweep) bucket(ctx context.Context, bucket key, minute time.Time) error {
	ttl := ttlOf(ctx, bucket)
	err := w.query(ctx, bucket, ttl)
	if err == nil && ttl.Val() == noTTL {
		w.MissingTTLs++
		if left := minute.Add(catchUp).Sub(w.serverStart); !w.DryRun { // one that is not positive deletes it
			err = w.send(ctx, bucket, redis.NewCmd(ctx, "pexpire", string(bucket), left.Milliseconds()))
		}
	}
	return cmp.Or(err, w.pace(ctx, 1))
}
