package mapping

// A plain value is a string, or a number or bool whose bits are those of a Java
// primitive. The fast paths for a [view.Direct] format reach such values by address,
// since reflection costs several times the rest of the work. That is sound because
// every address is that of a value which reflection has shown, plus an offset and
// with a kind that reflection gave for its type. All such access is in this file.

import (
	"math"
	"reflect"
	"unsafe"
)

// A plain says where a value lies within another and, if it is plain, what it is.
type plain struct {
	offset uintptr
	kind   reflect.Kind
	code   byte // the primitive's type code, textCode, or 0 if the value is not plain
}

const textCode = 'L'

var plainCodes = [...]byte{
	reflect.Bool: 'Z', reflect.Int: 'I', reflect.Int32: 'I', reflect.Int64: 'J', reflect.Float64: 'D', reflect.String: textCode,
}

// plainField describes f, a field of the struct owner.
func plainField(owner reflect.Type, f *structField) (p plain) {
	for _, i := range f.index {
		p.offset, owner = p.offset+owner.Field(i).Offset, owner.Field(i).Type
	}
	whole := plainOf(f.typ)
	p.kind, p.code = whole.kind, whole.code
	return p
}

// plainOf describes a value of type t itself.
func plainOf(t *goType) (p plain) {
	if t.isString() || t.form == formBool || t.form == formInt || t.form == formFloat {
		p.kind, p.code = t.Kind(), plainCodes[t.Kind()]
	}
	return p
}

func (g *goType) isString() bool { return g.form == formString && !g.enum }

// An address is that of a Go value.
type address struct{ p unsafe.Pointer }

func addressOf(v reflect.Value) address { return address{unsafe.Pointer(v.UnsafeAddr())} }

// element returns the i-th element, of the given size, of the array that starts at a.
func (a address) element(i int, size uintptr) address {
	return address{unsafe.Add(a.p, uintptr(i)*size)}
}

// textsOf returns the elements of an addressable array or a slice, which are of kind string.
func textsOf(list reflect.Value) []string {
	return unsafe.Slice((*string)(addressOf(list.Index(0)).p), list.Len())
}

func (f *plain) text(owner address) *string { return (*string)(unsafe.Add(owner.p, f.offset)) }

// bits returns a primitive, and whether Java has those very bits for it.
func (f *plain) bits(owner address) (uint64, bool) {
	p := unsafe.Add(owner.p, f.offset)
	switch f.kind {
	case reflect.Int64:
		return *(*uint64)(p), true
	case reflect.Int32:
		return uint64(*(*uint32)(p)), true
	case reflect.Int:
		n := *(*int)(p)
		return uint64(uint32(n)), n == int(int32(n))
	case reflect.Bool:
		return uint64(*(*uint8)(p)), true
	default:
		return *(*uint64)(p), !math.IsNaN(*(*float64)(p))
	}
}

// setBits stores a primitive of the type f.code.
func (f *plain) setBits(owner address, bits uint64) {
	switch p := unsafe.Add(owner.p, f.offset); f.kind {
	case reflect.Int32:
		*(*int32)(p) = int32(bits)
	case reflect.Int:
		*(*int)(p) = int(int32(bits))
	case reflect.Bool:
		*(*bool)(p) = bits != 0
	default:
		*(*uint64)(p) = bits
	}
}
