package springsession

import (
	"context"
	"errors"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/parallel"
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
		sessions[i] = m.loaded(ctx, rec, nil)
	}
	return sessions, nil
}

// EndUserSessions invalidates the live sessions of the named user, but for those
// with the given IDs, and returns how many it has ended. Like [Manager.UserSessions]
// it needs an indexed layout.
func (m *Manager) EndUserSessions(ctx context.Context, name string, except ...string) (int, error) {
	ended := make(map[string]bool)
	// A session that changes its ID meanwhile escapes, so look until nothing is left.
	for range 10 {
		records, err := m.repo.FindByUser(ctx, name)
		records = slices.DeleteFunc(records, func(rec Record) bool { return slices.Contains(except, rec.ID) })
		if err != nil || len(records) == 0 {
			return len(ended), err
		}
		for page := range slices.Chunk(records, 64) {
			deleted := make([]bool, len(page))
			err := parallel.Each(len(page), func(i int) error {
				err := m.repo.Delete(ctx, page[i])
				deleted[i] = err == nil
				return err
			})
			for i, rec := range page {
				if deleted[i] {
					ended[rec.ID] = true
				}
			}
			if err != nil {
				return len(ended), err
			}
		}
	}
	return len(ended), errors.New("springsession: the user keeps getting new sessions")
}
