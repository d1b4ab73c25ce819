package springsession

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"time"
	"unicode/utf8"
)

// A Session is one client's session, as it was when it was loaded plus the
// changes made since. It is safe for concurrent use.
//
// Changes stay in memory until they are saved: by the middleware, by
// [Session.Save] or, under [FlushImmediate], at once. After
// [Session.Invalidate], methods that return an error return [ErrEnded].
type Session struct {
	manager  *Manager
	exchange *Exchange       // nil outside a request
	ctx      context.Context // for the saves that no call brings a context to

	// mu is the exchange's lock when there is one: each reads the other's state.
	mu        *sync.Mutex
	stored    Record // what the repository holds or, until persisted, will start from
	change    Change
	expire    bool     // the timeout was set to 0
	doubtful  []string // IDs under which a save that seemed to fail may have stored it
	isNew     bool
	persisted bool
	ended     bool
}

// ID returns the session's ID. It is a credential: keep it out of logs.
func (s *Session) ID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.change.ID, s.stored.ID)
}

// IsNew reports whether the session was created rather than loaded.
func (s *Session) IsNew() bool { return s.isNew }

// Created returns the time at which the session began.
func (s *Session) Created() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored.Created
}

// LastAccessed returns the time at which the session was last renewed, which
// normally is when it was loaded.
func (s *Session) LastAccessed() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored.LastAccessed
}

// Timeout returns how long the session may stay idle. It is negative if the
// session never expires.
func (s *Session) Timeout() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expire {
		return 0
	}
	return cmp.Or(s.change.Timeout, s.stored.Timeout)
}

// SetTimeout sets how long this session may stay idle, in whole seconds. With 0
// it ends when it is saved. With a negative d it never expires, but most Spring
// versions undo that at their next save: prefer a long timeout.
func (s *Session) SetTimeout(d time.Duration) error {
	if d%time.Second != 0 || d.Abs() > math.MaxInt32*time.Second {
		return fmt.Errorf("springsession: timeout %v is not a whole number of seconds that fits 32 bits", d)
	}
	return s.modify(func() error {
		s.change.Timeout, s.expire = d, d == 0
		return nil
	})
}

// Names returns the names of the session's attributes, sorted.
func (s *Session) Names() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return nil
	}
	names := make([]string, 0, len(s.stored.Attributes)+len(s.change.Attributes))
	for _, attributes := range []map[string][]byte{s.stored.Attributes, s.change.Attributes} {
		for name := range attributes {
			if len(s.attribute(name)) > 0 {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Has reports whether the session has an attribute called name.
func (s *Session) Has(name string) bool {
	_, err := s.lookup(name)
	return err == nil
}

// Get decodes the attribute called name into a new T. It returns
// [ErrNoAttribute] if there is none, and the serializer's error if the value
// does not fit T. The result is a copy: call [Session.Set] to store changes.
func Get[T any](s *Session, name string) (T, error) {
	var v T
	if err := s.Get(name, &v); err != nil {
		var zero T
		return zero, err
	}
	return v, nil
}

// Get is like the function [Get], but decodes into the value that v points to.
func (s *Session) Get(name string, v any) error {
	data, err := s.lookup(name)
	if err != nil {
		return err
	}
	return attributeError(name, s.manager.serializer.Unmarshal(data, v))
}

// Raw returns a copy of the attribute's encoded bytes, or [ErrNoAttribute].
func (s *Session) Raw(name string) ([]byte, error) {
	data, err := s.lookup(name)
	return bytes.Clone(data), err
}

// Set encodes v now and makes it the attribute called name. An existing attribute
// keeps its Java class, so that Java's casts go on working: a Long stays a Long, an
// object keeps the fields that v does not name, and a v that does not fit is an
// error. Use [Session.Replace] to change the class. A nil v removes the attribute.
func (s *Session) Set(name string, v any) error {
	stored, err := s.lookup(name)
	if isNil(v) || err != nil {
		return s.Replace(name, v)
	}
	data, err := s.manager.serializer.Edit(stored, v)
	if err != nil {
		return attributeError(name, err)
	}
	return s.put(name, data)
}

// Replace is like [Session.Set], but ignores what the attribute held before.
func (s *Session) Replace(name string, v any) error {
	if isNil(v) {
		return s.Remove(name)
	}
	data, err := s.manager.serializer.Marshal(v)
	if err != nil {
		return attributeError(name, err)
	}
	return s.put(name, data)
}

// SetRaw stores encoded bytes as the attribute called name; empty data removes
// it. Java fails on a whole session if it cannot read one value, so data that
// the serializer cannot decode is refused.
func (s *Session) SetRaw(name string, data []byte) error {
	if err := s.checkRaw(name, data); err != nil {
		return err
	}
	return s.put(name, bytes.Clone(data))
}

func (s *Session) checkRaw(name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return attributeError(name, s.manager.serializer.Unmarshal(data, new(any)))
}

// Remove removes the attribute called name, if there is one.
func (s *Session) Remove(name string) error { return s.put(name, nil) }

func (s *Session) lookup(name string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return nil, ErrEnded
	}
	if data := s.attribute(name); len(data) > 0 {
		return data, nil
	}
	return nil, ErrNoAttribute
}

func (s *Session) attribute(name string) []byte {
	if data, ok := s.change.Attributes[name]; ok {
		return data
	}
	return s.stored.Attributes[name]
}

func (s *Session) put(name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	return s.modify(func() error {
		if s.change.Attributes == nil {
			s.change.Attributes = make(map[string][]byte)
		}
		s.change.Attributes[name] = data
		return nil
	})
}

func checkName(name string) error {
	if !utf8.ValidString(name) {
		return errors.New("springsession: attribute name is not valid UTF-8")
	}
	return nil
}

func isNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

func attributeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("springsession: attribute %q: %w", name, err)
}
