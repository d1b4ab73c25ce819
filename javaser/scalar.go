package javaser

// The Go side of scalars. Type switches stand in for reflection.

import (
	"bytes"
	"math"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A scalar is null, a string, a box or a byte array.
type scalar struct {
	kind    kind
	integer int64   // the integer kinds, Boolean and Character
	float   float64 // Float and Double
	text    string  // in Go's form
	bytes   []byte  // borrowed from the caller
}

// scalarOf returns v as a scalar of its default Java class, if it is one.
func scalarOf(v any) (scalar, bool) {
	switch v := v.(type) {
	case nil:
		return scalar{}, true
	case string:
		return scalar{kind: kindString, text: v}, true
	case int64:
		return scalar{kind: kindLong, integer: v}, true
	case int:
		return scalar{kind: kindInteger, integer: int64(v)}, true
	case int32:
		return scalar{kind: kindInteger, integer: int64(v)}, true
	case int16:
		return scalar{kind: kindShort, integer: int64(v)}, true
	case int8:
		return scalar{kind: kindByte, integer: int64(v)}, true
	case float64:
		return scalar{kind: kindDouble, float: v}, true
	case float32:
		return scalar{kind: kindFloat, float: float64(v)}, true
	case java.Char:
		return scalar{kind: kindCharacter, integer: int64(v)}, true
	case bool:
		if v {
			return scalar{kind: kindBoolean, integer: 1}, true
		}
		return scalar{kind: kindBoolean}, true
	case []byte:
		return scalar{kind: kindBytes, bytes: v}, true
	}
	return scalar{}, false
}

// value is the reverse of scalarOf.
func (s *scalar) value() any {
	switch s.kind {
	case kindString:
		return s.text
	case kindLong:
		return s.integer
	case kindInteger:
		return int32(s.integer)
	case kindShort:
		return int16(s.integer)
	case kindByte:
		return int8(s.integer)
	case kindDouble:
		return s.float
	case kindFloat:
		return float32(s.float)
	case kindBoolean:
		return s.integer != 0
	case kindCharacter:
		return java.Char(s.integer)
	case kindBytes:
		return bytes.Clone(s.bytes)
	default:
		return nil
	}
}

// store puts s into what v points to, and reports whether it fits there.
func (s *scalar) store(v any) bool {
	switch p := v.(type) {
	case *string:
		return storeIf(s.kind == kindString, p, s.text)
	case *int64:
		return storeInteger(s, p)
	case *int:
		return storeInteger(s, p)
	case *int32:
		return storeInteger(s, p)
	case *int16:
		return storeInteger(s, p)
	case *int8:
		return storeInteger(s, p)
	case *uint64:
		return storeInteger(s, p)
	case *uint:
		return storeInteger(s, p)
	case *uint32:
		return storeInteger(s, p)
	case *uint16:
		return storeInteger(s, p)
	case *uint8:
		return storeInteger(s, p)
	case *float64:
		return storeIf(s.kind.isFloat(), p, s.float)
	case *float32:
		return storeIf(s.kind.isFloat() && fitsFloat32(s.float), p, float32(s.float))
	case *bool:
		return storeIf(s.kind == kindBoolean, p, s.integer != 0)
	case *java.Char:
		return storeIf(s.kind == kindCharacter, p, java.Char(s.integer))
	case *[]byte:
		return storeIf(s.kind == kindBytes || s.kind == kindNull, p, bytes.Clone(s.bytes))
	case *any:
		return storeIf(true, p, s.value())
	}
	return false
}

func storeIf[T any](fits bool, p *T, value T) bool {
	if !fits || p == nil {
		return false
	}
	*p = value
	return true
}

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func storeInteger[T integer](s *scalar, p *T) bool {
	n := T(s.integer)
	return storeIf(s.kind.isInteger() && int64(n) == s.integer && (n < 0) == (s.integer < 0), p, n)
}

func fitsFloat32(f float64) bool {
	return float64(float32(f)) == f || math.IsNaN(f)
}
