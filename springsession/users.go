package springsession

import (
	"context"
	"errors"
)

// ErrNoIndex means that the repository keeps no index of sessions by user.
var ErrNoIndex = errors.New("springsession: this layout has no user index")

// UserSessions returns the live sessions of the named user, in no particular order
// and without renewing them. It needs an indexed layout, or returns [ErrNoIndex].
// Call [Session.Save] to store changes to them.
func (m *Manager) UserSessions(ctx context.Context, name string) ([]*Session, error) {
	records, err := m.repo.FindByUser(ctx, name)
	if err != nil {
		return nil, err
	}
	sessions := make([]*Session, len(records))
	for i, rec := range records {
		sessions[i] = m.session(ctx, rec, nil)
		sessions[i].persisted = true
	}
	return sessions, nil
}
