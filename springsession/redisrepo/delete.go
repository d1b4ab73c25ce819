package redisrepo

import (
	"context"
	"errors"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Delete implements [springsession.Repository], on one server in one round trip.
// Where the layout has events, the hash stays for five minutes with a timeout of 0,
// because listeners raise no event for a session that they cannot read.
func (r *Repository) Delete(ctx context.Context, stored springsession.Record) error {
	if stored.Timeout == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	seen := snapshot{Record: stored}
	for range maxAttempts {
		if err := r.readCompanion(ctx, &seen); err != nil {
			return err
		}
		s := r.deletion(&seen)
		result, _, err := s.run(ctx, false)
		if err == nil && result == refused {
			if seen, err = r.read(ctx, stored.ID); err == nil && seen.Timeout != 0 {
				continue
			}
		}
		if err != nil && !errors.Is(err, springsession.ErrNoSession) {
			return err
		}
		s.follow(ctx, 0) // also if it had ended already, perhaps by this script's first run
		return nil
	}
	return errContended
}

func (r *Repository) deletion(seen *snapshot) *step {
	s := r.newStep(seen.ID)
	if !r.layout.events {
		s.lua("local accessed\n")
		s.call("DEL", s.hash)
		return s
	}
	s.guardStored(seen)
	s.guardIndexed(seen)
	s.call("PEXPIRE", s.hash, afterlife.Milliseconds()) // first, so that a full Redis allows the rest
	s.call("HSET", s.hash, timeoutField, r.endedMark)
	s.call("DEL", r.keys.shadow(seen.ID))
	s.unschedule(&seen.Record)
	s.unindex(seen)
	return s
}
