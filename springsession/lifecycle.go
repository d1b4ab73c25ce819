package springsession

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"
)

// ChangeID gives the session a new ID and keeps everything else. Call it when
// the user's privileges change, to defeat session fixation. Once the change is
// saved the old ID finds nothing. It returns [ErrCommitted] if the response has
// begun, and [ErrNoNameRule] if the user index could not follow the session.
func (s *Session) ChangeID() error {
	return s.modify(func() error {
		if s.exchange != nil && s.exchange.committed.Load() {
			return ErrCommitted
		}
		id, err := s.manager.repo.NextID(s.stored, s.manager.generateID)
		if err != nil {
			return err
		}
		s.change.ID = id
		return checkID(id)
	})
}

// Remember keeps the session for 30 idle days, and has the response send a cookie
// that outlives the browser, like Spring Session's remember-me services.
func (s *Session) Remember() error {
	return s.modify(func() error {
		if s.exchange != nil && s.exchange.committed.Load() {
			return ErrCommitted
		} else if s.exchange != nil {
			s.exchange.remember.Store(true)
		}
		s.change.Timeout, s.expire = 30*24*time.Hour, false
		return nil
	})
}

// Invalidate ends the session in the store at once, even if ctx is cancelled,
// and drops unsaved changes. The response tells the client to forget the ID.
// Invalidating a session that has already ended is no error.
func (s *Session) Invalidate(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return nil
	}
	if err := s.end(ctx); err != nil {
		return s.exchange.fail(err)
	}
	if s.exchange != nil {
		s.exchange.invalidated = true
	}
	return nil
}

// Save stores the changes made so far, in one atomic step, even if ctx is
// cancelled. It returns [ErrEnded] if the session no longer lives. Within a
// request the middleware saves; call Save to let others see changes earlier, and
// for sessions from [Manager.Open] and [Manager.Create].
func (s *Session) Save(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return ErrEnded
	}
	return s.save(ctx)
}

// modify applies one change under the lock. If apply fails, nothing has changed.
func (s *Session) modify(apply func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return ErrEnded
	}
	before := s.change
	if err := apply(); err != nil {
		s.change = before
		return err
	}
	return s.flush()
}

func (s *Session) flush() error {
	if s.manager.flushMode == FlushImmediate || s.exchange != nil && s.exchange.ended {
		return s.save(s.ctx)
	}
	return nil
}

func (s *Session) save(ctx context.Context) error {
	var err error
	switch {
	case s.expire:
		return s.exchange.fail(s.end(ctx))
	case !s.persisted:
		s.applyChange()
		err = s.manager.repo.Create(ctx, s.stored)
		s.persisted = err == nil
	case s.change.ID != "" || s.change.Timeout != 0 || len(s.change.Attributes) > 0:
		if err = s.manager.repo.Save(ctx, s.stored, s.change); err == nil {
			s.applyChange()
		}
		s.ended = errors.Is(err, ErrEnded)
	}
	if errors.Is(err, ErrUnavailable) && (!s.persisted || s.change.ID != "") {
		s.doubtful = append(s.doubtful, cmp.Or(s.change.ID, s.stored.ID))
	}
	return s.exchange.fail(err)
}

func (s *Session) applyChange() {
	s.stored.ID = cmp.Or(s.change.ID, s.stored.ID)
	s.stored.Timeout = cmp.Or(s.change.Timeout, s.stored.Timeout)
	if s.stored.Attributes == nil {
		s.stored.Attributes = s.change.Attributes
	} else {
		maps.Copy(s.stored.Attributes, s.change.Attributes)
	}
	s.change = Change{}
}

// end deletes the session under the ID that it is stored with. Spring deletes the
// new ID after an unsaved ID change, which leaves the old one logged in.
func (s *Session) end(ctx context.Context) error {
	if s.persisted {
		if err := s.manager.repo.Delete(ctx, s.stored); err != nil {
			return err
		}
	}
	for _, id := range s.doubtful {
		rec := s.stored
		rec.ID = id
		if err := s.manager.repo.Delete(ctx, rec); err != nil {
			return err
		}
	}
	s.ended = true
	return nil
}
