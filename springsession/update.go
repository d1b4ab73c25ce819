package springsession

import (
	"context"
	"errors"
)

// Update changes one attribute atomically: no concurrent Update is lost, from this
// process or another. (A plain Set, in Go or Java, still overwrites it.)
//
// change gets the stored value, or a zero T if there is none, and may be called
// several times. If it returns an error, nothing is stored. Update saves the session's
// other changes first, and returns the value that it stored. If Redis's answer is
// lost the error is [ErrOutcomeUnknown], and the update is not repeated.
func Update[T any](ctx context.Context, s *Session, name string, change func(*T) error) (T, error) {
	var v, zero T
	serializer := s.manager.serializer
	err := s.UpdateRaw(ctx, name, func(stored []byte) (data []byte, err error) {
		if v = zero; len(stored) > 0 {
			if err := serializer.Unmarshal(stored, &v); err != nil {
				return nil, attributeError(name, err)
			}
		}
		switch err = change(&v); {
		case err != nil || isNil(v):
			return nil, err
		case len(stored) > 0:
			data, err = serializer.Edit(stored, v)
		default:
			data, err = serializer.Marshal(v)
		}
		return data, attributeError(name, err)
	})
	if err != nil {
		return zero, err
	}
	return v, nil
}

// UpdateRaw is [Update] on the attribute's encoded bytes, which are empty if there
// is none. change returns what the serializer has encoded, or nothing to remove it.
func (s *Session) UpdateRaw(ctx context.Context, name string, change func([]byte) ([]byte, error)) error {
	if err := checkName(name); err != nil {
		return err
	}
	if err := s.Save(ctx); err != nil {
		return err
	}
	var changeErr error
	// The lock is not held, so that change may read the session.
	data, err := s.manager.repo.Update(ctx, s.ID(), name, func(stored []byte) (data []byte, _ error) {
		if data, changeErr = change(stored); changeErr == nil {
			changeErr = s.checkRaw(name, data)
		}
		return data, changeErr
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case changeErr != nil:
		return changeErr
	case err != nil:
		s.ended = s.ended || errors.Is(err, ErrEnded)
		return s.exchange.fail(err)
	case s.stored.Attributes == nil:
		s.stored.Attributes = make(map[string][]byte)
	}
	s.stored.Attributes[name] = data
	return nil
}
