package redisrepo

import (
	"context"
	"errors"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Delete implements [springsession.Repository], in one round trip. Where the layout
// has events, the hash stays for five minutes with a timeout of 0, because
// listeners raise no event for a session that they cannot read.
func (r *Repository) Delete(ctx context.Context, stored springsession.Record) error {
	ctx = context.WithoutCancel(ctx)
	seen := snapshot{Record: stored}
	for range maxAttempts {
		if seen.Timeout == 0 {
			return nil
		}
		result, _, err := r.deletion(&seen).run(ctx, false)
		if err != nil || result != refused {
			return err
		}
		if seen, err = r.read(ctx, stored.ID); errors.Is(err, springsession.ErrNoSession) {
			return nil
		} else if err != nil {
			return err
		}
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
	s.guardPrincipal(seen)
	s.call("PEXPIRE", s.hash, afterlife.Milliseconds()) // first, so that a full Redis allows the rest
	s.call("HSET", s.hash, timeoutField, r.endedMark)
	s.call("DEL", r.keys.shadow(seen.ID))
	s.unschedule(&seen.Record)
	// A name that only Java knows does not stop a logout. Java's listeners remove that entry.
	s.unindex(r.principalOf(seen.Attributes), seen.ID)
	return s
}
