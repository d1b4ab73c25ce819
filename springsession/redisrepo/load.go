package redisrepo

import (
	"context"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// maxAttempts bounds how often a step is rebuilt because others changed the session first.
const maxAttempts = 20

// Load implements [springsession.Repository]. It takes one round trip, and one more
// if the session's timeout is not the default, if the serializer's numbers are
// neither JDK streams nor decimals, or for the other keys on a Cluster. It never
// deletes a session that looks expired, since this node's clock may be wrong, and
// never moves the access time back.
func (r *Repository) Load(ctx context.Context, id string, access springsession.Access) (springsession.Record, error) {
	if !sessionid.Valid(id) {
		return springsession.Record{}, springsession.ErrNoSession
	}
	now, seen, err := r.clock(), snapshot{}, error(nil)
	if access.Passive {
		seen, err = r.read(ctx, id)
	} else {
		seen, err = r.renew(ctx, id, now, &access)
	}
	if err == nil && !admits(&access, &seen, now) {
		err = springsession.ErrNoSession
	}
	if err != nil {
		return springsession.Record{}, err
	}
	return seen.Record, nil
}

func admits(access *springsession.Access, seen *snapshot, now time.Time) bool {
	return seen.liveAt(now) && (access.MaxAge == 0 || now.Sub(seen.Created) < access.MaxAge)
}

// renew returns the session, having renewed it if access admits it.
func (r *Repository) renew(ctx context.Context, id string, now time.Time, access *springsession.Access) (snapshot, error) {
	seen := r.assumed
	for attempt := range maxAttempts {
		renewed := springsession.Record{ID: id, LastAccessed: now, Timeout: seen.Timeout}
		s := r.renewal(&seen, &renewed, access)
		read := attempt != 1 // the first retry only corrects what was assumed
		previous, fields, err := s.run(ctx, read)
		if err == nil && read {
			seen, err = r.decode(id, fields)
		}
		switch {
		case previous == over:
			return seen, springsession.ErrNoSession
		case err != nil || previous == fresh || !admits(access, &seen, now):
			return seen, err
		case previous == now.UnixMilli():
			s.follow(ctx, 0) // perhaps a replay, which no longer knows the earlier time
		case previous != refused:
			s.follow(ctx, previous)
			s.leaveBucket(&renewed, time.UnixMilli(previous))
		case attempt < 2 || seen.LastAccessed.Before(now):
			continue // unless another request has just renewed it
		}
		if seen.LastAccessed.Before(now) {
			seen.LastAccessed = now
		}
		return seen, nil
	}
	return seen, errContended
}

func (r *Repository) renewal(seen *snapshot, renewed *springsession.Record, access *springsession.Access) *step {
	s, now := r.newStep(renewed.ID), renewed.LastAccessed.UnixMilli()
	s.guardLive(seen, renewed.LastAccessed)
	if access.MaxAge > 0 && seen.Created.IsZero() {
		s.guardCreatedAfter(now - access.MaxAge.Milliseconds())
	}
	if interval := access.RenewInterval; interval > 0 {
		if seen.Timeout > 0 {
			interval = min(interval, seen.Timeout/2) // or a busy session could expire
		}
		s.lua("if accessed > tonumber(?) then return -3 end\n", now-interval.Milliseconds())
	}
	// A full Redis refuses a script's first write only if it could take memory.
	// Starting with a TTL keeps users logged in.
	s.setTTLs(s.hash, renewed)
	s.ifAccessedBefore(now, func() { s.call("HSET", s.hash, literal(accessedField), s.encode(now)) })
	s.reschedule(renewed)
	return s
}
