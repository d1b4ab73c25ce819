package redisrepo

import (
	"context"
	"errors"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// FindByUser implements [springsession.Repository], in one round trip and one more
// for every 100 sessions. It leaves out sessions that have ended or that now belong
// to someone else, both of which Java can leave in the index.
func (r *Repository) FindByUser(ctx context.Context, name string) ([]springsession.Record, error) {
	if !r.indexed() {
		return nil, springsession.ErrNoIndex
	}
	return r.find(ctx, r.keys.index(r.layout.nameAttribute, name))
}

// FindByIndex is like [Repository.FindByUser] for a custom index of [ReactiveIndexed],
// whether or not it is among [Options.Indexes].
func (r *Repository) FindByIndex(ctx context.Context, index, value string) ([]springsession.Record, error) {
	if !r.layout.companion {
		return nil, springsession.ErrNoIndex
	}
	return r.find(ctx, r.keys.index(index, value))
}

func (r *Repository) find(ctx context.Context, index key) ([]springsession.Record, error) {
	ids, err := r.members(ctx, index)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !sessionid.Valid(id) })
	var found []springsession.Record
	now := r.clock()
	err = r.readAll(ctx, ids, func(s snapshot, err error) error {
		if errors.Is(err, springsession.ErrNoSession) || err == nil && !s.liveAt(now) {
			return nil
		}
		if f := r.filingOf(s.Attributes); err == nil && !f.excludes(r.keys, index) {
			found = append(found, s.Record)
		}
		return err
	})
	return found, err
}
