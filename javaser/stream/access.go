package stream

import (
	"errors"
	"math"
)

// Root returns what Java's first call of readObject would read. As there, it
// is an error if the stream starts with primitive data or a failed write.
func (s *Stream) Root() (Node, error) {
	for _, n := range s.Contents {
		switch n.(type) {
		case Reset:
			continue
		case *Block:
			return nil, errors.New("stream: primitive data stands where a value was expected")
		case *Abort:
			return nil, errors.New("stream: Java failed while it wrote the value")
		}
		return n, nil
	}
	return nil, errors.New("stream: there is no value")
}

// Is reports whether c or one of its superclasses has the given name.
// Interfaces and classes that are not serializable do not appear in a stream.
func (c *Class) Is(name string) bool {
	for ; c != nil; c = c.Super {
		if c.Name == name {
			return true
		}
	}
	return false
}

// InstanceOf reports whether o is of the named class or of a subclass; see
// [Class.Is]. It is false for a nil o.
func (o *Object) InstanceOf(class string) bool { return o != nil && o.Class.Is(class) }

// Level returns the data that the named class adds to o, or nil if there is
// none or o is nil.
func (o *Object) Level(class string) *Level {
	if o == nil {
		return nil
	}
	for i := range o.Levels {
		if l := &o.Levels[i]; l.Class.Name == class {
			return l
		}
	}
	return nil
}

// Field returns the named field's value, through which it can be changed, and
// its type code. As in Java, a subclass's field hides a superclass's. The
// value is nil if the stream has no such field or o is nil.
func (o *Object) Field(name string) (v *Value, typeCode byte) {
	if o == nil {
		return nil, 0
	}
	for i := len(o.Levels) - 1; i >= 0; i-- {
		l := &o.Levels[i]
		for j := range l.Class.Fields {
			if f := &l.Class.Fields[j]; f.Name == name {
				if j >= len(l.Values) {
					return nil, 0
				}
				return &l.Values[j], f.Type
			}
		}
	}
	return nil, 0
}

// Primitive returns v as the Go counterpart of the primitive type typeCode:
// int8, uint16, float64, float32, int32, int64, int16 or bool for B, C, D, F,
// I, J, S or Z. It returns nil for any other code.
func (v *Value) Primitive(typeCode byte) any {
	switch typeCode {
	case 'B':
		return int8(v.Bits)
	case 'C':
		return uint16(v.Bits)
	case 'D':
		return math.Float64frombits(v.Bits)
	case 'F':
		return math.Float32frombits(uint32(v.Bits))
	case 'I':
		return int32(v.Bits)
	case 'J':
		return int64(v.Bits)
	case 'S':
		return int16(v.Bits)
	case 'Z':
		return v.Bits != 0
	}
	return nil
}
