package mapping

import (
	"bytes"
	"encoding"
	"errors"
	"math"
	"reflect"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

var errRange = errors.New("the number does not fit exactly")

// leafFor reports whether a value of that kind can be the Go leaf t. Jackson writes
// some dates as bare arrays.
func leafFor(r view.Reader, kind view.Kind, t *goType) bool {
	return kind == view.Leaf || kind == view.List && t.form == formAtom && !r.HasHierarchy()
}

// readLeaf stores the Leaf v in dst, and returns how many bytes that may have copied.
func readLeaf(r view.Reader, v view.Value, dst reflect.Value, t *goType) (int, error) {
	want := t.class
	switch {
	case t.form == formInt || t.form == formUint:
		want = view.LongClass
	case t.enum:
		want = view.StringClass
	}
	s, err := r.Scalar(v, want)
	if err != nil {
		return 0, err
	}
	if t.form == formAtom {
		data, _ := s.Atom.([]byte)
		return len(s.Text) + len(data), view.Store(s, dst.Addr().Interface())
	}
	if t.enum && s.Type == view.Enum && s.Class != t.class {
		return 0, errors.New("they are different enums")
	}
	if s.Class != want && (want != view.LongClass || s.Type != view.Int) {
		if s, err = view.Convert(s, want); err != nil {
			return 0, err
		}
	}
	switch t.form {
	case formBool:
		dst.SetBool(s.Int != 0)
	case formInt:
		if dst.OverflowInt(s.Int) {
			return 0, errRange
		}
		dst.SetInt(s.Int)
	case formUint:
		if s.Int < 0 || dst.OverflowUint(uint64(s.Int)) {
			return 0, errRange
		}
		dst.SetUint(uint64(s.Int))
	case formFloat:
		dst.SetFloat(s.Float)
	case formString:
		dst.SetString(s.Text)
	case formBytes:
		data, _ := s.Atom.([]byte)
		return len(data), storeBytes(data, dst)
	default:
		target, ok := dst.Addr().Interface().(encoding.TextUnmarshaler)
		// The method's error is left out, since such errors quote the text.
		if !ok || target.UnmarshalText([]byte(s.Text)) != nil {
			return 0, errors.New("UnmarshalText is missing or refuses the text")
		}
	}
	return len(s.Text), nil
}

func storeBytes(data []byte, dst reflect.Value) error {
	switch {
	case dst.Kind() == reflect.Slice:
		dst.SetBytes(append([]byte{}, data...))
	case dst.Len() == len(data):
		copy(dst.Bytes(), data)
	default:
		return errLength
	}
	return nil
}

// scalarOf returns the leaf src with its type's default class.
func scalarOf(src reflect.Value, t *goType) (view.Scalar, error) {
	s := view.Scalar{Class: t.class}
	switch t.form {
	case formBool:
		if s.Type = view.Bool; src.Bool() {
			s.Int = 1
		}
	case formInt:
		s.Type, s.Int = view.Int, src.Int()
	case formUint:
		if src.Uint() > math.MaxInt64 {
			return s, errRange
		}
		s.Type, s.Int = view.Int, int64(src.Uint())
	case formFloat:
		s.Type, s.Float = view.Float, src.Float()
	case formString:
		if s.Type, s.Text = view.Text, src.String(); t.enum {
			s.Type = view.Enum
		}
	case formBytes:
		s.Type, s.Atom = view.Atom, addressable(src).Bytes()
	case formAtom:
		return view.ScalarOf(addressable(src).Addr().Interface())
	default:
		source, ok := addressable(src).Addr().Interface().(encoding.TextMarshaler)
		if !ok {
			return s, errNoForm
		}
		text, err := source.MarshalText()
		s.Type, s.Text = view.Text, string(text)
		return s, err
	}
	return s, nil
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// sameLeaf reports whether reading old gives src. The comparison is in Go, so
// whatever Go cannot see of an unchanged value, such as a decimal's scale, stays.
func sameLeaf(r view.Reader, old view.Value, s view.Scalar, t *goType) bool {
	was := reflect.New(t.Type).Elem()
	if _, err := readLeaf(r, old, was, t); err != nil {
		return false
	}
	before, err := scalarOf(was, t)
	if data, ok := s.Atom.([]byte); ok {
		old, _ := before.Atom.([]byte)
		return err == nil && bytes.Equal(data, old)
	}
	return err == nil && view.Identical(before, s)
}
