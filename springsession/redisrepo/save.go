package redisrepo

import (
	"cmp"
	"context"
	"errors"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Save implements [springsession.Repository]. It takes one round trip, unless
// another request has changed the session's timeout or login meanwhile.
func (r *Repository) Save(ctx context.Context, stored springsession.Record, change springsession.Change) error {
	if change.ID != "" && !sessionid.Valid(change.ID) || change.Timeout != 0 && seconds(change.Timeout) == 0 {
		return errors.New("redisrepo: the new ID or timeout is not valid")
	}
	ctx = context.WithoutCancel(ctx)
	seen := snapshot{Record: stored}
	for range maxAttempts {
		result, _, err := r.saving(&seen, &change).run(ctx, false)
		switch {
		case err != nil:
			return err
		case result == taken:
			return errIDTaken
		case result != refused:
			return nil
		}
		seen, err = r.read(ctx, stored.ID)
		if errors.Is(err, springsession.ErrNoSession) && change.ID != "" {
			// go-redis sends a command again if its reply is lost, so the move may be ours.
			if seen, err = r.read(ctx, change.ID); err == nil && seen.Created.Equal(stored.Created) {
				return nil
			}
			err = cmp.Or(err, springsession.ErrNoSession)
		}
		if errors.Is(err, springsession.ErrNoSession) || err == nil && !seen.liveAt(r.clock()) {
			return springsession.ErrEnded
		}
		if err != nil {
			return err
		}
	}
	return errContended
}

func (r *Repository) saving(seen *snapshot, change *springsession.Change) *step {
	s := r.newStep(seen.ID)
	s.guardLive(seen, r.clock())
	reindexes := r.touchesIndex(change)
	if reindexes {
		s.guardPrincipal(seen)
	}
	if change.ID == "" && change.Timeout == 0 {
		s.setFields(s.hash, attributeFields(change.Attributes)) // the TTLs stand as the load set them
	} else {
		s.reshape(seen, change)
	}
	if reindexes {
		s.reindex(seen, cmp.Or(change.ID, seen.ID), change.Attributes)
	}
	return s
}

// reshape appends a save that changes the ID or the timeout, and so all the session's keys.
func (s *step) reshape(seen *snapshot, change *springsession.Change) {
	r, fields := s.repo, attributeFields(change.Attributes)
	next := seen.Record
	next.ID, next.Timeout = cmp.Or(change.ID, next.ID), cmp.Or(change.Timeout, next.Timeout)
	if change.Timeout != 0 {
		fields = append(fields, timeoutField, s.encode(seconds(change.Timeout)))
	}
	if r.scheduled(&next) {
		// A concurrent renewal may have moved the session on to another bucket.
		_, to := bucketSpan(&next)
		s.lua("if accessed >= tonumber(?) then return -1 end\n", to)
	}
	hash := r.keys.hash(next.ID)
	if change.ID != "" {
		s.guardFree(hash)
		s.move(next.ID)
	}
	s.setFields(hash, fields)
	s.setTTLs(hash, &next)
	s.unschedule(&seen.Record)
	s.schedule(&next)
}

// move gives the session's keys another ID. Some managed services forbid RENAME.
func (s *step) move(id string) {
	from, to := s.hash, s.repo.keys.hash(id)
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
