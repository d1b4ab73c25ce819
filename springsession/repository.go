package springsession

import (
	"context"
	"time"
)

// A Record is a session as it is stored.
type Record struct {
	ID           string
	Created      time.Time
	LastAccessed time.Time
	// Timeout is how long the session may stay idle. It is negative for a session
	// that never expires, and 0 for one that was invalidated.
	Timeout time.Duration
	// Attributes holds each value as the [Serializer] encoded it. An empty value
	// marks an attribute that was removed.
	Attributes map[string][]byte
}

// A Change is what one save does to a stored session.
type Change struct {
	// ID is the session's new ID, or empty to keep it.
	ID string
	// Timeout is the session's new timeout, or 0 to keep it.
	Timeout time.Duration
	// Attributes holds the values to write. An empty value removes the attribute.
	Attributes map[string][]byte
}

// An Access says how a load treats the session. The zero value renews it.
type Access struct {
	// Passive leaves the session as it is.
	Passive bool
	// RenewInterval and MaxAge are as in [Options].
	RenewInterval, MaxAge time.Duration
}

// A Repository stores sessions. Applications hand one to [NewManager] and do not
// call these methods themselves.
//
// Implementations are safe for concurrent use, return within a timeout of their
// own, and wrap failures of the store in [ErrUnavailable]. They finish a write
// even if its context is cancelled, and neither change nor keep their arguments.
type Repository interface {
	// Serializer returns the encoding of the stored values.
	Serializer() Serializer

	// New returns a session that begins now, with the default timeout and no ID.
	// It stores nothing.
	New() Record

	// WebFlux reports whether the Java side is reactive, which has another cookie.
	WebFlux() bool

	// NameRules returns the rules by which the names of users and authorities are found.
	NameRules() []NameRule

	// NextID draws an ID that the session can be moved to. A nil generate stands
	// for random UUIDs.
	NextID(stored Record, generate func() string) (string, error)

	// Create stores a new session.
	Create(ctx context.Context, rec Record) error

	// Load returns a live session and renews it as access says. It returns
	// [ErrNoSession] or [ErrSerializer] without writing anything.
	Load(ctx context.Context, id string, access Access) (Record, error)

	// Save applies change to a session last seen as stored, wholly or not at all.
	// It returns [ErrEnded] if that session no longer lives.
	Save(ctx context.Context, stored Record, change Change) error

	// Update replaces one attribute of a live session with what update makes of its
	// stored bytes, atomically, and returns the result; see [Update].
	Update(ctx context.Context, id, name string, update func([]byte) ([]byte, error)) ([]byte, error)

	// Delete ends a session last seen as stored. One that has already ended is no error.
	Delete(ctx context.Context, stored Record) error

	// FindByUser returns a user's live sessions without renewing them, or [ErrNoIndex].
	FindByUser(ctx context.Context, name string) ([]Record, error)
}
