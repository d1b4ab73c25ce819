package springsession

import (
	"context"
	"errors"
	"time"
)

// An Observation is one operation on the store, for [Options.Observe]. Both names
// come from short fixed lists, so they can be a metric's labels.
type Observation struct {
	// Operation is "load", "create", "save", "update", "delete" or "find".
	Operation string
	// Outcome is "ok", "no_session", "ended", "unavailable" or "error".
	Outcome  string
	Duration time.Duration
}

func outcomeOf(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, ErrNoSession):
		return "no_session"
	case errors.Is(err, ErrEnded):
		return "ended"
	case errors.Is(err, ErrUnavailable):
		return "unavailable"
	default:
		return "error"
	}
}

// observed is a repository that reports each operation that can reach the store.
type observed struct {
	Repository
	observe func(context.Context, Observation)
}

func (o observed) report(ctx context.Context, operation string, started time.Time, err *error) {
	o.observe(ctx, Observation{operation, outcomeOf(*err), time.Since(started)})
}

func (o observed) Load(ctx context.Context, id string, access Access) (_ Record, err error) {
	defer o.report(ctx, "load", time.Now(), &err)
	return o.Repository.Load(ctx, id, access)
}

func (o observed) Create(ctx context.Context, rec Record) (err error) {
	defer o.report(ctx, "create", time.Now(), &err)
	return o.Repository.Create(ctx, rec)
}

func (o observed) Save(ctx context.Context, stored Record, change Change) (err error) {
	defer o.report(ctx, "save", time.Now(), &err)
	return o.Repository.Save(ctx, stored, change)
}

func (o observed) Update(ctx context.Context, id, name string, update func([]byte) ([]byte, error)) (_ []byte, err error) {
	defer o.report(ctx, "update", time.Now(), &err)
	return o.Repository.Update(ctx, id, name, update)
}

func (o observed) Delete(ctx context.Context, stored Record) (err error) {
	defer o.report(ctx, "delete", time.Now(), &err)
	return o.Repository.Delete(ctx, stored)
}

func (o observed) FindByUser(ctx context.Context, name string) (_ []Record, err error) {
	defer o.report(ctx, "find", time.Now(), &err)
	return o.Repository.FindByUser(ctx, name)
}
