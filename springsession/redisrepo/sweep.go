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

	"github.com/springsessiongo/spring-session-go/internal/parallel"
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
	// DeadMembers of indexes and of the sorted set named a session that has ended.
	// They are removed.
	DeadMembers int
	// Unreadable hashes and members are another serializer's or no session's, and are left alone.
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
	var hashes []string
	var timed, sets []key
	for _, name := range names {
		k := key(w.keys.prefix + name)
		_, isBucket := w.minuteOf(k)
		switch id := idIn(k, w.keys.hash(""), ""); {
		case id != "" && k != w.keys.sortedSet:
			hashes = append(hashes, id)
		case !w.layout.events:
		case isBucket || idIn(k, w.keys.shadow(""), "") != "":
			timed = append(timed, k)
		case w.isIndex(k) || w.companionID(k) != "":
			sets = append(sets, k)
		}
	}
	for page := range slices.Chunk(hashes, pageSize) {
		if err := cmp.Or(w.repair(ctx, page, w.hashRepair), w.pace(ctx, len(page))); err != nil {
			return err
		}
	}
	for page := range slices.Chunk(timed, pageSize) {
		if err := cmp.Or(w.shadowsAndBuckets(ctx, page), w.pace(ctx, len(page))); err != nil {
			return err
		}
	}
	return w.sets(ctx, sets)
}

func (w *sweep) minuteOf(k key) (minute time.Time, isBucket bool) {
	millis, err := strconv.ParseInt(string(k[strings.LastIndexByte(string(k), ':')+1:]), 10, 64)
	return time.UnixMilli(millis), err == nil && k == w.keys.bucket(millis)
}

// A state is what a sweep makes of a session. It follows from the keys and not from
// the layout, so that a sweep with the wrong one does no harm, and no repair turns a
// dead session into another kind, so that a dry run counts the same.
type state int

const (
	living  state = iota // or not certainly dead
	foreign              // of another serializer, or no session's hash at all
	ended                // gone, logged out or expired
	partial
	overdue // expired long ago, but without a TTL
)

func (w *sweep) stateOf(in *inspection) state {
	switch {
	case in.absent() && len(in.fields) > 0:
		return w.stateOfPartial(in)
	case in.absent(), in.loggedOut(), in.lapsed() && !in.liveAt(w.serverStart):
		return ended
	case in.err != nil:
		return foreign
	case in.ttl == noTTL && in.shadowTTL < 0 && !in.liveAt(w.serverStart.Add(-skew)):
		return overdue
	}
	return living
}

func (w *sweep) stateOfPartial(in *inspection) state {
	holdsData := false
	for field, value := range in.fields {
		switch {
		case strings.HasPrefix(field, attributePrefix):
			holdsData = holdsData || value != ""
		case field != createdField && field != accessedField && field != timeoutField,
			field == accessedField && value != "" && w.serializer.Unmarshal([]byte(value), new(int64)) != nil:
			return foreign
		}
	}
	// The indexed repository up to Spring Session 2.7 fills in what is missing, so
	// someone may be using this one. It has a TTL, and goes by itself.
	if holdsData && in.ttl > 0 && in.shadowTTL != noKey && in.fields[timeoutField] != string(w.endedMark) {
		return living
	}
	return partial
}

// repair looks at sessions, and runs the step that plan makes for each, if any. A
// step that writes adds one to the count that came with it.
func (w *sweep) repair(ctx context.Context, ids []string, plan func(*inspection) (*step, *int)) error {
	inspected, err := w.inspect(ctx, ids)
	if err != nil {
		return err
	}
	var steps []*step
	var counts []*int
	for i := range inspected {
		if s, count := plan(&inspected[i]); s != nil {
			steps, counts = append(steps, s), append(counts, count)
		}
	}
	written := make([]bool, len(steps))
	if !w.DryRun {
		err = parallel.Each(len(steps), func(i int) (err error) {
			written[i], err = steps[i].apply(ctx)
			return err
		})
	}
	for i, count := range counts {
		if written[i] || w.DryRun {
			*count++
		}
	}
	return err
}

func (w *sweep) hashRepair(in *inspection) (*step, *int) {
	state := w.stateOf(in)
	switch state {
	case foreign:
		w.Unreadable++
	case partial:
		s := w.newStep(in.ID)
		s.guardPartial()
		s.call("DEL", s.hash)
		return s, &w.PartialHashes
	}
	if in.err != nil || in.ttl != noTTL || in.Timeout < 0 {
		return nil, nil
	}
	s := w.newStep(in.ID)
	s.guardUnchanged(&in.snapshot)
	switch {
	case state == overdue:
		s.call("DEL", s.hash)
	case state == living && in.shadowTTL == noKey:
		s.setTTLs(s.hash, &in.Record)
	default:
		s.call("PEXPIRE", s.hash, (in.Timeout + afterlife).Milliseconds())
	}
	return s, &w.MissingTTLs
}

// shadowRepair handles a shadow key without a TTL, which is right only for a session that never expires.
func (w *sweep) shadowRepair(in *inspection) (*step, *int) {
	state := w.stateOf(in)
	if in.shadowTTL != noTTL || state == foreign || state == living && in.Timeout <= 0 {
		return nil, nil
	}
	s, shadow := w.newStep(in.ID), w.keys.shadow(in.ID)
	if in.absent() {
		s.guardPartial()
	} else {
		s.guardUnchanged(&in.snapshot)
	}
	if state == living {
		s.call("PEXPIRE", shadow, in.Timeout.Milliseconds())
	} else {
		s.call("DEL", shadow)
	}
	return s, &w.MissingTTLs
}

func (w *sweep) shadowsAndBuckets(ctx context.Context, keys []key) error {
	ttls, err := w.ttls(ctx, keys)
	var ids []string
	var buckets []redis.Cmder
	for i, ttl := range ttls {
		switch minute, isBucket := w.minuteOf(keys[i]); {
		case ttl != noTTL:
		case isBucket: // a TTL that is not positive deletes it
			buckets = append(buckets, redis.NewCmd(ctx, "pexpire", string(keys[i]), minute.Add(catchUp).Sub(w.serverStart).Milliseconds()))
		default:
			ids = append(ids, idIn(keys[i], w.keys.shadow(""), ""))
		}
	}
	if err == nil && !w.DryRun {
		err = w.send(ctx, "", buckets...)
	}
	if err != nil {
		return err
	}
	w.MissingTTLs += len(buckets)
	return w.repair(ctx, ids, w.shadowRepair)
}
