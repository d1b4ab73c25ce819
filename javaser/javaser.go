package javaser

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/mapping"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A TypeError reports a Java value and a Go value that do not fit each other.
type TypeError = java.TypeError

// Limits bound what is read and written. A field that is not positive takes its
// default. Going past a limit is an error that wraps [stream.ErrLimit].
type Limits struct {
	// MaxSize is the size of a stream in bytes: 16 MiB by default, and less than 2 GiB at most.
	MaxSize int
	// MaxDepth is how deep values may nest: 1,000 by default, 100,000 at most.
	MaxDepth int
}

// Marshal returns the stream that holds v. The same value always gives the same bytes.
func Marshal(v any) ([]byte, error) { return Limits{}.Marshal(v) }

// Unmarshal stores the value of the stream data in what v points to. Empty data
// stands for null. As in Java, bytes after the first value are ignored. After an
// error, parts of the value may have been stored.
func Unmarshal(data []byte, v any) error { return Limits{}.Unmarshal(data, v) }

// Edit returns the stream stored with its value changed to v. Whatever v does not
// name or does not change stays as it was, and so do all Java classes: a Long stays
// a Long when v is an int. If nothing changes, the bytes are the same. Bytes after
// the first value are kept.
//
// A value that does not fit is a [*TypeError]. Null suits every class: if stored is
// empty or holds null, v is written as by [Marshal], except that a nil slice or map
// leaves a stream that holds null as it is.
func Edit(stored []byte, v any) ([]byte, error) { return Limits{}.Edit(stored, v) }

// Marshal is the function [Marshal] within l.
func (l Limits) Marshal(v any) ([]byte, error) {
	limits := stream.Limits(l).WithDefaults()
	if out, ok := marshalScalar(v, limits.MaxSize); ok {
		return out, nil
	}
	f := jdk.New(limits)
	defer f.Release()
	root, err := mapping.Encode(f, v, mapping.Limits{MaxDepth: limits.MaxDepth, Size: limits.MaxSize})
	if err != nil {
		return nil, err
	}
	out, err := f.Encode(root, nil)
	return out, wrap(err)
}

// Unmarshal is the function [Unmarshal] within l.
func (l Limits) Unmarshal(data []byte, v any) error {
	limits := stream.Limits(l).WithDefaults()
	if len(data) <= limits.MaxSize {
		if s, ok := readScalar(data); ok && s.store(v) {
			return nil
		}
	}
	return withRoot(limits, data, func(f *jdk.Format, _ *stream.Stream, root view.Value) error {
		return mapping.Decode(f, root, v, mapping.Limits{MaxDepth: limits.MaxDepth, Size: len(data)})
	})
}

// Edit is the function [Edit] within l.
func (l Limits) Edit(stored []byte, v any) (out []byte, err error) {
	if len(stored) == 0 && v != nil {
		return l.Marshal(v)
	}
	limits := stream.Limits(l).WithDefaults()
	err = withRoot(limits, stored, func(f *jdk.Format, s *stream.Stream, old view.Value) error {
		if old == (view.Value{}) && isNil(v) {
			out = bytes.Clone(stored)
			return nil
		}
		root, err := mapping.Edit(f, old, v, mapping.Limits{MaxDepth: limits.MaxDepth, Size: limits.MaxSize})
		switch {
		case err != nil:
			return err
		case root == old:
			out = bytes.Clone(stored)
			return nil
		}
		out, err = f.Encode(root, s)
		return wrap(err)
	})
	return out, err
}

// isNil reports whether v is what null is read as in a slice or a map.
func isNil(v any) bool {
	value := reflect.Indirect(reflect.ValueOf(v))
	return (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.IsNil()
}

// withRoot calls use with the value of data. None of its arguments may be kept.
func withRoot(limits stream.Limits, data []byte, use func(*jdk.Format, *stream.Stream, view.Value) error) error {
	f := jdk.New(limits)
	defer f.Release()
	if len(data) == 0 {
		return use(f, nil, view.Value{})
	}
	var useErr error
	if err := limits.View(data, func(s *stream.Stream) error {
		root, err := s.Root()
		if err == nil {
			useErr = use(f, s, jdk.ValueOf(root))
		}
		return err
	}); err != nil {
		return wrap(err)
	}
	return useErr
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("javaser: %w", err)
}
