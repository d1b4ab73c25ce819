package redisrepo

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// An EventKind says what happened to a session.
type EventKind string

// The kinds of event. As in Spring, a change of ID raises none.
const (
	Created EventKind = "created"
	Deleted EventKind = "deleted"
	Expired EventKind = "expired"
)

// An Event reports a session that any node, Go or Java, has created, or that has ended.
type Event struct {
	Kind EventKind
	// Record is the session's first or last contents. It has only the ID if the hash
	// could no longer be read, which is common in [ReactiveIndexed]: Java's nodes
	// remove it at once.
	springsession.Record
	// User is the name under which the session was indexed, if it has one that Go can tell.
	User string

	serializer springsession.Serializer
}

// Get decodes an attribute into what v points to, or returns [springsession.ErrNoAttribute].
func (e *Event) Get(name string, v any) error {
	if len(e.Attributes[name]) == 0 {
		return springsession.ErrNoAttribute
	}
	return e.serializer.Unmarshal(e.Attributes[name], v)
}

const (
	handlerLimit = 16
	// backlogLimit is how many events may wait with their contents. More wait as bare IDs.
	backlogLimit = 2048
)

// A handlerPool runs the handler for several sessions at a time, and for each in order.
type handlerPool struct {
	b       *background
	handle  func(context.Context, *Event)
	room    chan struct{} // a token for each event that waits or runs
	pending chan string   // sessions that have events and no worker

	mu     sync.Mutex
	queues map[string][]*Event
}

func newHandlerPool(b *background, handle func(context.Context, *Event)) *handlerPool {
	p := &handlerPool{
		b: b, handle: handle, queues: make(map[string][]*Event),
		room: make(chan struct{}, backlogLimit), pending: make(chan string, backlogLimit),
	}
	for range handlerLimit {
		b.running.Go(p.work)
	}
	return p
}

func (p *handlerPool) submit(e *Event) {
	select {
	case p.room <- struct{}{}:
	case <-p.b.ctx.Done():
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	queue, active := p.queues[e.ID]
	if p.queues[e.ID] = append(queue, e); !active {
		p.pending <- e.ID
	}
}

func (p *handlerPool) work() {
	for {
		select {
		case id := <-p.pending:
			for e := p.next(id); e != nil && p.b.ctx.Err() == nil; e = p.next(id) {
				p.run(e)
			}
		case <-p.b.ctx.Done():
			return
		}
	}
}

func (p *handlerPool) next(id string) *Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	queue := p.queues[id]
	if len(queue) == 0 {
		delete(p.queues, id)
		return nil
	}
	p.queues[id] = queue[1:]
	return queue[0]
}

func (p *handlerPool) run(e *Event) {
	defer func() {
		<-p.room
		if cause := recover(); cause != nil {
			// Its text is left out, since it may quote the session.
			p.b.logger.Error("a session event handler panicked", "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
		}
	}()
	p.handle(p.b.ctx, e)
}

// watchers are told when a session may have ended.
type watchers struct {
	mu   sync.Mutex
	byID map[string]map[chan<- struct{}]bool
}

// Notify lets [springsession.Session.Watch] hear of the session's end sooner than
// it would by looking: it sends to wake, without blocking, until stop is called.
func (r *Repository) Notify(id string, wake chan<- struct{}) (stop func()) {
	if r.background == nil {
		return func() {}
	}
	w := &r.background.watchers
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID == nil {
		w.byID = make(map[string]map[chan<- struct{}]bool)
	}
	if w.byID[id] == nil {
		w.byID[id] = make(map[chan<- struct{}]bool)
	}
	w.byID[id][wake] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if delete(w.byID[id], wake); len(w.byID[id]) == 0 {
			delete(w.byID, id)
		}
	}
}

func (w *watchers) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for wake := range w.byID[id] {
		signal(wake)
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
