package sessiontest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// memory is a repository in a map. Its sessions never expire.
type memory struct {
	serializer springsession.Serializer
	names      []springsession.NameRule

	updating sync.Mutex
	mu       sync.Mutex
	records  map[string]springsession.Record
}

func (m *memory) Serializer() springsession.Serializer { return m.serializer }
func (m *memory) NameRules() []springsession.NameRule  { return slices.Clone(m.names) }
func (m *memory) WebFlux() bool                        { return false }

func (m *memory) New() springsession.Record {
	now := time.UnixMilli(time.Now().UnixMilli())
	return springsession.Record{Created: now, LastAccessed: now, Timeout: 30 * time.Minute}
}

func (m *memory) NextID(_ springsession.Record, generate func() string) (string, error) {
	if generate == nil {
		generate = sessionid.New
	}
	return generate(), nil
}

func copyOf(rec springsession.Record) springsession.Record {
	attributes := make(map[string][]byte, len(rec.Attributes))
	maps.Copy(attributes, rec.Attributes)
	rec.Attributes = attributes
	return rec
}

func (m *memory) Create(_ context.Context, rec springsession.Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records[rec.ID] = copyOf(rec)
	return nil
}

func (m *memory) Load(_ context.Context, id string, _ springsession.Access) (springsession.Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	rec, ok := m.records[id]
	if !ok {
		return rec, springsession.ErrNoSession
	}
	return copyOf(rec), nil
}

func (m *memory) Save(_ context.Context, stored springsession.Record, change springsession.Change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	rec, ok := m.records[stored.ID]
	if !ok {
		return springsession.ErrEnded
	}
	delete(m.records, rec.ID)
	rec.ID, rec.Timeout = cmp.Or(change.ID, rec.ID), cmp.Or(change.Timeout, rec.Timeout)
	maps.Copy(rec.Attributes, change.Attributes)
	maps.DeleteFunc(rec.Attributes, func(_ string, value []byte) bool { return len(value) == 0 })
	m.records[rec.ID] = rec
	return nil
}

func (m *memory) Update(ctx context.Context, id, name string, update func([]byte) ([]byte, error)) ([]byte, error) {
	m.updating.Lock()
	defer m.updating.Unlock()
	rec, err := m.Load(ctx, id, springsession.Access{})
	if err != nil {
		return nil, springsession.ErrEnded
	}
	value, err := update(slices.Clone(rec.Attributes[name]))
	if err != nil {
		return nil, err
	}
	return value, m.Save(ctx, rec, springsession.Change{Attributes: map[string][]byte{name: value}})
}

func (m *memory) Delete(_ context.Context, stored springsession.Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.records, stored.ID)
	return nil
}

func (m *memory) FindByUser(_ context.Context, name string) (found []springsession.Record, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, rec := range m.records {
		if p := login.PrincipalOf(m.serializer.Unmarshal, m.names, login.NameAttribute, rec.Attributes); p.Present && p.Name == name {
			found = append(found, copyOf(rec))
		}
	}
	return found, nil
}
