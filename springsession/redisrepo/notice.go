package redisrepo

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/parallel"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// A notice is a message from Redis. Spring's listeners believe each one; here it
// becomes an event only if the session's keys bear it out. A shadow key is also
// deleted when its slot moves to another master, for instance.
type notice struct {
	kind    EventKind
	id      string
	payload string
	looks   int
	// hashDeleted is set if the hash is deleted after the shadow key. That is how Java's
	// reactive nodes end a session, while a change of ID takes the hash away first.
	hashDeleted *atomic.Bool
}

// size estimates the memory that a waiting notice holds.
func (n *notice) size() int { return 128 + len(n.payload) }

// An inbox takes notices off the connection at once, since Redis drops a subscriber that lags.
type inbox struct {
	mu      sync.Mutex
	notices []notice
	size    int
	ready   chan struct{}
}

const inboxLimit = 64 << 20

var errBacklog = errors.New("over 64 MiB of them wait for the handlers")

// hearOfKey takes in that some key of the database has been deleted, or has expired.
func (b *background) hearOfKey(k key, deleted bool) {
	switch id := idIn(k, b.keys.shadow(""), ""); {
	case id != "" && !deleted:
		b.post(notice{kind: Expired, id: id})
	case id != "":
		n := notice{kind: Deleted, id: id}
		if b.layout.companion {
			n.hashDeleted = new(atomic.Bool)
			b.removals.Store(id, n.hashDeleted)
			time.AfterFunc(heartbeat, func() { b.removals.CompareAndDelete(id, n.hashDeleted) })
		}
		b.post(n)
	case deleted && b.layout.companion:
		if flag, ok := b.removals.Load(idIn(k, b.keys.hash(""), "")); ok {
			flag.(*atomic.Bool).Store(true)
		}
	}
}

func (b *background) post(n notice) {
	if n.kind != Created {
		b.watchers.wake(n.id) // they look for themselves, and need not wait for the handlers
	}
	in := &b.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.size > inboxLimit:
		b.report("dropping session events", errBacklog)
		return
	case in.size == 0:
		b.report("dropping session events", nil)
	}
	in.notices, in.size = append(in.notices, n), in.size+n.size()
	signal(in.ready)
}

func (in *inbox) take() []notice {
	in.mu.Lock()
	defer in.mu.Unlock()
	n := min(len(in.notices), pageSize)
	page := slices.Clone(in.notices[:n])
	clear(in.notices[:n])
	if in.notices = in.notices[n:]; len(in.notices) > 0 {
		signal(in.ready)
	} else {
		in.notices = nil
	}
	for i := range page {
		in.size -= page[i].size()
	}
	return page
}

func (b *background) resolveNotices() {
	for {
		select {
		case <-b.inbox.ready:
		case <-b.ctx.Done():
			return
		}
		page := b.inbox.take()
		for attempt := 1; ; attempt++ {
			err := b.resolve(page)
			b.report("cannot read the sessions that Redis has announced", err)
			if err == nil || attempt == 10 || !sleep(b.ctx, time.Duration(attempt)*200*time.Millisecond) {
				break
			}
		}
	}
}

// resolve turns a page of notices into events, in order, and unfiles the sessions that have expired.
func (b *background) resolve(page []notice) error {
	announced := make([]snapshot, len(page))
	var ids []string
	for i, n := range page {
		if announced[i] = b.announced(n); announced[i].ID == "" {
			ids = append(ids, n.id)
		}
	}
	inspected, err := b.inspect(b.ctx, ids)
	if err != nil {
		return err
	}
	var expired []*snapshot
	var events []*Event
	for i, n := range page {
		in := &inspection{snapshot: announced[i]}
		if in.ID == "" {
			in, inspected = &inspected[0], inspected[1:]
		}
		if !b.confirms(n, in) {
			continue
		}
		if n.kind != Created {
			b.watchers.wake(n.id) // again, since their look may have come just before Java's mark
		}
		if n.kind == Expired && in.err == nil {
			expired = append(expired, &in.snapshot)
		}
		if b.handlers != nil {
			events = append(events, &Event{Kind: n.kind, Record: in.Record, User: b.principalOf(in.Attributes).Name, serializer: b.serializer})
		}
	}
	if len(expired) > 0 && !b.readOnly {
		b.report("cannot remove expired sessions from the indexes",
			parallel.Each(len(expired), func(i int) error { return b.unfile(b.ctx, expired[i]) }))
	}
	for _, e := range events {
		b.handlers.submit(e)
	}
	return nil
}

// announced returns the session in a created message. Up to Spring Session 2.7 that is empty.
func (b *background) announced(n notice) (s snapshot) {
	serializer, ok := b.serializer.(springsession.MapSerializer)
	if !ok || n.kind != Created {
		return s
	}
	values, _ := serializer.UnmarshalMap([]byte(n.payload))
	fields := make(map[string]string, len(values))
	for field, value := range values {
		fields[field] = string(value)
	}
	s, _ = b.decode(n.id, fields)
	return s
}

func (b *background) confirms(n notice, in *inspection) bool {
	removed := b.layout.companion && in.absent() && len(in.fields) == 0 // as by Java's reactive nodes
	switch {
	case n.kind == Created:
		return true
	case n.kind == Expired:
		return removed || in.lapsed()
	case in.loggedOut() || removed && n.hashDeleted.Load():
		return true
	case (removed || in.err == nil && in.shadowTTL == noKey) && n.looks < 8:
		// Java deletes the shadow key first, and marks or deletes the hash a moment later.
		again := n
		again.looks++
		time.AfterFunc(5*time.Millisecond<<n.looks, func() { b.post(again) })
	}
	return false
}

// unfile takes an expired session out of the indexes and the sorted set, unless it
// has been renewed since it was seen.
func (r *Repository) unfile(ctx context.Context, seen *snapshot) error {
	if err := r.readCompanion(ctx, seen); err != nil {
		return err
	}
	s := r.newStep(seen.ID)
	s.guardUnchanged(seen)
	guard := len(s.source)
	if s.unindex(seen); r.layout.sortedSet {
		s.unschedule(&seen.Record)
	}
	if len(s.source) == guard && len(s.following) == 0 {
		return nil
	}
	_, err := s.apply(ctx)
	return err
}
