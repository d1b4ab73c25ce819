package redisrepo

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// NameRules implements [springsession.Repository].
func (r *Repository) NameRules() []springsession.NameRule { return slices.Clone(r.names) }

func (r *Repository) indexed() bool { return r.layout.nameAttribute != "" }

// touchesIndex reports whether a change can alter where the session is indexed.
func (r *Repository) touchesIndex(change *springsession.Change) bool {
	_, context := change.Attributes[login.ContextAttribute]
	_, name := change.Attributes[r.layout.nameAttribute]
	return r.indexed() && (context || name || change.ID != "")
}

// guardPrincipal lets the step go on only if no other request has logged the
// session in or out since it was seen.
func (s *step) guardPrincipal(seen *snapshot) {
	s.guardAttribute(s.repo.layout.nameAttribute, seen.Attributes)
	s.guardAttribute(login.ContextAttribute, seen.Attributes)
}

// reindex appends the index's part in a save.
func (s *step) reindex(seen *snapshot, id string, changed map[string][]byte) {
	attributes := make(map[string][]byte, len(seen.Attributes)+len(changed))
	maps.Copy(attributes, seen.Attributes)
	maps.Copy(attributes, changed)
	before, after := s.repo.principalOf(seen.Attributes), s.repo.principalOf(attributes)
	s.fail(checkSuccession(before, after, id != seen.ID))
	if id != seen.ID || before.name != after.name || !after.present {
		s.unindex(before, seen.ID)
	}
	s.index(after, id) // even if the name is the same: it repairs what a false expiry removed
}

func (s *step) index(p principal, id string) {
	if p.present {
		s.call("SADD", s.repo.keys.user(p.name), s.encode(id))
	}
}

func (s *step) unindex(p principal, id string) {
	if p.present {
		s.call("SREM", s.repo.keys.user(p.name), s.encode(id))
	}
}

// FindByUser implements [springsession.Repository], in two round trips and one more
// for every 100 sessions. It leaves out sessions that have ended or that now belong
// to someone else, both of which Java can leave in the index.
func (r *Repository) FindByUser(ctx context.Context, name string) ([]springsession.Record, error) {
	if !r.indexed() {
		return nil, springsession.ErrNoIndex
	}
	members := redis.NewStringSliceCmd(ctx, "smembers", string(r.keys.user(name)))
	if err := r.query(ctx, r.keys.user(name), members); err != nil {
		return nil, err
	}
	if err := members.Err(); err != nil {
		return nil, unavailable(err)
	}
	var ids []string
	for _, member := range members.Val() {
		var id string
		if err := r.serializer.Unmarshal([]byte(member), &id); err != nil {
			return nil, springsession.ErrSerializer
		}
		if sessionid.Valid(id) {
			ids = append(ids, id)
		}
	}
	var found []springsession.Record
	now := r.clock()
	err := r.readAll(ctx, ids, func(_ string, s snapshot, err error) error {
		if errors.Is(err, springsession.ErrNoSession) || err == nil && !s.liveAt(now) {
			return nil
		}
		if p := r.principalOf(s.Attributes); err == nil && (p.unknown != nil || p.present && p.name == name) {
			found = append(found, s.Record)
		}
		return err
	})
	return found, err
}
