package redisrepo

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// maxUpdateAttempts is generous, because each lost attempt means that another process has won.
const maxUpdateAttempts = 500

// Update implements [springsession.Repository], in two round trips and two more
// each time that another process changes the attribute first.
func (r *Repository) Update(ctx context.Context, id, name string, update func([]byte) ([]byte, error)) ([]byte, error) {
	unlock, err := r.updates.lock(ctx, [2]string{id, name})
	if err != nil {
		return nil, unavailable(err)
	}
	defer unlock()
	seen, err := r.read(ctx, id)
	for attempt := range maxUpdateAttempts {
		if err = r.stillLive(&seen, err); err != nil {
			return nil, err
		}
		var value []byte
		if value, err = update(bytes.Clone(seen.Attributes[name])); err != nil || bytes.Equal(value, seen.Attributes[name]) {
			return value, err
		}
		change := springsession.Change{Attributes: map[string][]byte{name: value}}
		// A replay could not tell its own increment from another's.
		s := r.newStep(id)
		s.once = true
		s.guardAttribute(name, seen.Attributes)
		if err = s.save(ctx, &seen, &change); err != nil {
			return nil, err
		}
		var written bool
		if written, err = s.apply(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		} else if written {
			return value, nil
		}
		time.Sleep(rand.N(min(time.Duration(attempt+1)*100*time.Microsecond, 5*time.Millisecond)))
		seen, err = r.read(ctx, id)
	}
	return nil, errContended
}

// stillLive turns the result of reading a session that was live before into an error, if it no longer is.
func (r *Repository) stillLive(seen *snapshot, err error) error {
	if errors.Is(err, springsession.ErrNoSession) || err == nil && !seen.liveAt(r.clock()) {
		return springsession.ErrEnded
	}
	return err
}

// updateLocks make one process's updates of an attribute take turns. If n of them
// competed in Redis instead, they would need about n² attempts.
type updateLocks struct {
	mu    sync.Mutex
	turns map[[2]string]*turn
}

type turn struct {
	token   chan struct{}
	waiting int
}

func (l *updateLocks) lock(ctx context.Context, name [2]string) (unlock func(), err error) {
	l.mu.Lock()
	if l.turns == nil {
		l.turns = make(map[[2]string]*turn)
	}
	t := l.turns[name]
	if t == nil {
		t = &turn{token: make(chan struct{}, 1)}
		l.turns[name] = t
	}
	t.waiting++
	l.mu.Unlock()
	leave := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if t.waiting--; t.waiting == 0 {
			delete(l.turns, name)
		}
	}
	select {
	case t.token <- struct{}{}:
		return func() { <-t.token; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}
