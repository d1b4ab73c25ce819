package redisrepo

import (
	"context"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// maxAttempts bounds how often a step is rebuilt because others changed the session first.
const maxAttempts = 20

// Load implements [springsession.Repository]. It takes one round trip, or two if
// the session's timeout is not the default or the serializer's numbers are neither
// JDK streams nor decimals. It never deletes a session that looks expired, since
// this node's clock may be wrong, and never moves the access time back.
func (r *Repository) Load(ctx context.Context, id string) (springsession.Record, error) {
	if !sessionid.Valid(id) {
		return springsession.Record{}, springsession.ErrNoSession
	}
	now, seen := r.clock(), r.assumed
	for attempt := range maxAttempts {
		renewed := springsession.Record{ID: id, LastAccessed: now, Timeout: seen.Timeout}
		s := r.renewal(&seen, &renewed)
		read := attempt != 1 // the first retry only corrects what was assumed
		previous, fields, err := s.run(ctx, read)
		if err == nil && read {
			seen, err = r.decode(id, fields)
		}
		switch {
		case err != nil:
			return springsession.Record{}, err
		case !seen.liveAt(now):
			return springsession.Record{}, springsession.ErrNoSession
		case previous != refused:
			s.leaveBucket(&renewed, time.UnixMilli(previous))
			if seen.LastAccessed.Before(now) {
				seen.LastAccessed = now
			}
			return seen.Record, nil
		case attempt > 1 && !seen.LastAccessed.Before(now): // another request has just renewed it
			return seen.Record, nil
		}
	}
	return springsession.Record{}, errContended
}

func (r *Repository) renewal(seen *snapshot, renewed *springsession.Record) *step {
	s := r.newStep(renewed.ID)
	s.guardLive(seen, renewed.LastAccessed)
	// A full Redis refuses a script's first write only if it could take memory.
	// Starting with a TTL keeps users logged in.
	s.setTTLs(s.hash, renewed)
	now := renewed.LastAccessed.UnixMilli()
	s.ifAccessedBefore(now, func() { s.call("HSET", s.hash, accessedField, s.encode(now)) })
	s.reschedule(renewed)
	return s
}
