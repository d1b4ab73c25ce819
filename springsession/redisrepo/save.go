package redisrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Save implements [springsession.Repository]. On one server it takes one round trip,
// unless another request has changed the session's timeout or login meanwhile.
func (r *Repository) Save(ctx context.Context, stored springsession.Record, change springsession.Change) error {
	if change.ID != "" && !sessionid.Valid(change.ID) || change.Timeout != 0 && seconds(change.Timeout) == 0 {
		return errors.New("redisrepo: the new ID or timeout is not valid")
	}
	ctx = context.WithoutCancel(ctx)
	seen := snapshot{Record: stored}
	for range maxAttempts {
		s := r.newStep(stored.ID)
		if err := s.save(ctx, &seen, &change); err != nil {
			return err
		}
		result, _, err := s.run(ctx, false)
		switch {
		case err != nil:
			return err
		case result == over:
			s.retract(ctx)
			return springsession.ErrEnded
		case result == taken:
			return errIDTaken
		case result == refused:
			// go-redis sends a command again if its reply is lost, so what made the
			// script refuse may be its own earlier run.
			var done bool
			if seen, done, err = r.reread(ctx, &stored, &change); errors.Is(err, springsession.ErrEnded) {
				s.retract(ctx)
			}
			if err != nil {
				return err
			} else if !done {
				continue
			}
			if change.ID == "" && len(s.following) > 0 {
				s.follow(ctx, 0)
				continue // once more, since it may as well have been another request's save
			}
		}
		s.follow(ctx, 0)
		return nil
	}
	return errContended
}

// reread returns the session as it is now, and whether it shows the change already.
func (r *Repository) reread(ctx context.Context, stored *springsession.Record, change *springsession.Change) (snapshot, bool, error) {
	seen, err := r.read(ctx, stored.ID)
	if errors.Is(err, springsession.ErrNoSession) && change.ID != "" {
		moved, movedErr := r.read(ctx, change.ID)
		if movedErr == nil && moved.Created.Equal(stored.Created) {
			return moved, true, nil
		}
		err = cmp.Or(movedErr, err)
	}
	if err = r.stillLive(&seen, err); err != nil || change.ID != "" || cmp.Or(change.Timeout, seen.Timeout) != seen.Timeout {
		return seen, false, err
	}
	for name, value := range change.Attributes {
		if now, ok := seen.Attributes[name]; !ok || !bytes.Equal(now, value) {
			return seen, false, nil
		}
	}
	return seen, true, nil
}

// save appends a change to the session last seen so.
func (s *step) save(ctx context.Context, seen *snapshot, change *springsession.Change) error {
	r := s.repo
	s.guardLive(seen, r.clock())
	reindexes := r.touchesIndex(change)
	if reindexes {
		if err := r.readCompanion(ctx, seen); err != nil {
			return err
		}
		s.guardIndexed(seen)
	}
	if change.ID == "" && change.Timeout == 0 {
		s.setFields(s.hash, attributeFields(change.Attributes)) // the TTLs stand as the load set them
	} else {
		s.reshape(seen, change)
	}
	if reindexes {
		s.reindex(seen, cmp.Or(change.ID, seen.ID), change.Attributes)
	}
	return nil
}

// reshape appends a save that changes the ID or the timeout, and so all the session's keys.
func (s *step) reshape(seen *snapshot, change *springsession.Change) {
	r, fields := s.repo, attributeFields(change.Attributes)
	next := seen.Record
	next.ID, next.Timeout = cmp.Or(change.ID, next.ID), cmp.Or(change.Timeout, next.Timeout)
	if change.Timeout != 0 {
		fields = append(fields, timeoutField, s.encode(seconds(change.Timeout)))
	}
	if r.layout.buckets && next.Timeout > 0 {
		// A concurrent renewal may have moved the session on to another bucket.
		_, to := bucketSpan(&next)
		s.lua("if accessed >= tonumber(?) then return -1 end\n", to)
	}
	s.newHash = r.keys.hash(next.ID)
	if change.ID != "" {
		s.guardFree(s.newHash)
		s.move(next.ID)
	}
	s.setFields(s.newHash, fields)
	s.setTTLs(s.newHash, &next)
	s.unschedule(&seen.Record)
	s.schedule(&next)
}

// move gives the session's keys another ID. Some managed services forbid RENAME.
func (s *step) move(id string) {
	from, to := s.hash, s.newHash
	s.lua(`local renamed = redis.pcall('RENAME',?,?)
if type(renamed) ~= 'table' or renamed.err then
local all = redis.call('HGETALL',?)
for i = 1, #all, 1000 do redis.call('HSET',?,unpack(all, i, math.min(i + 999, #all))) end
redis.call('DEL',?)
end
`, from, to, from, to, from)
	if s.repo.layout.events {
		// Listeners take a deleted shadow key for a logout unless the hash has gone first.
		shadow := s.repo.keys.shadow(s.id)
		s.try("RENAME", shadow, s.repo.keys.shadow(id))
		s.call("DEL", shadow)
	}
}
