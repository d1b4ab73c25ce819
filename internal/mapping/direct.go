package mapping

// The fast paths for a [view.Direct] format. Each gives what the general path would,
// and leaves anything unusual to it.

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

var textMapType = reflect.TypeFor[map[string]string]()

// A shortcut says where a struct's field lies and, if it is plain, of what kind it is.
type shortcut struct {
	offset      uintptr
	read, write reflect.Kind
}

func shortcutFor(owner reflect.Type, f *structField) (s shortcut) {
	for _, i := range f.index {
		s.offset, owner = s.offset+owner.Field(i).Offset, owner.Field(i).Type
	}
	if t := f.typ; !t.enum && (t.form == formBool || t.form == formInt || t.form == formFloat || t.form == formString) {
		if s.read = t.Kind(); f.class == "" {
			s.write = s.read
		}
	}
	return s
}

// stacks keeps the stacks of values between calls.
var stacks = sync.Pool{New: func() any { return new([]view.Value) }}

// lendStack gives *stack some memory, to be handed to returnStack.
func lendStack(stack *[]view.Value) *[]view.Value {
	loan := stacks.Get().(*[]view.Value)
	*stack = *loan
	return loan
}

func returnStack(loan, stack *[]view.Value) {
	const small, large = 256, 1 << 16
	// Clearing must not cost a small call what a large one needed.
	if n := cap(*stack); n > large || n > small && n == cap(*loan) && (*stack)[:n][small] == null {
		*loan = nil
	} else {
		clear((*stack)[:n])
		*loan = (*stack)[:0]
	}
	stacks.Put(loan)
}

// readPlain stores v at p, and reports whether that was simple.
func (d *decoder) readPlain(v *view.Value, kind reflect.Kind, p unsafe.Pointer) bool {
	switch {
	case v.Code == 'J' && kind == reflect.Int64:
		*(*int64)(p) = int64(v.Bits)
	case v.Code == 'I' && kind == reflect.Int32:
		*(*int32)(p) = int32(v.Bits)
	case v.Code == 'I' && kind == reflect.Int:
		*(*int)(p) = int(int32(v.Bits))
	case v.Code == 'D' && kind == reflect.Float64:
		*(*float64)(p) = math.Float64frombits(v.Bits)
	case v.Code == 'Z' && kind == reflect.Bool:
		*(*bool)(p) = v.Bits != 0
	case kind == reflect.String:
		text, ok := d.direct.Text(*v)
		if ok {
			*(*string)(p) = text
			d.budget -= len(text) / 64
		}
		return ok
	default:
		return false
	}
	return true
}

// alike decodes the objects that follow the first of items, which has just been
// decoded, while they have its shape. It returns how many items are done.
func (d *decoder) alike(items []view.Value, dst reflect.Value, t *goType) (int, error) {
	st := t.object
	if d.direct == nil || len(items) < 2 || t.form != formStruct || st.unmarshals || st.className != nil || d.r.Kind(items[0]) != view.Object {
		return 1, nil
	}
	fields, _ := d.members(items[0], view.Object)
	defer d.release(fields)
	positions, err := d.pair(st, items[0], view.Object, fields)
	if err != nil {
		return 1, err
	}
	matched := len(positions)
	for _, position := range positions {
		matched += position >> 63 // -1 if there is none
	}
	mark, shape := len(d.items), d.r.Shape(items[0])
	d.items = slices.Grow(d.items, len(fields))[:mark+len(fields)]
	values := d.items[mark:]
	defer d.pop(values)
	d.depth++ // no deeper than the first went
	defer func() { d.depth-- }()

	n, first, size := 1, dst.Index(0).Addr().UnsafePointer(), t.Size()
	for ; n < len(items) && d.direct.FieldValues(items[n], shape, values); n++ {
		element, cost := unsafe.Add(first, uintptr(n)*size), 1+(len(fields)-matched)/4
		for i, position := range positions {
			switch f := st.fields[i]; {
			case position < 0:
			case d.readPlain(&values[position], f.read, unsafe.Add(element, f.offset)):
				cost++
			default:
				if err := d.value(values[position], fieldAt(dst.Index(n), f.index), f.typ); err != nil {
					return n, inItem(inField(err, fields[position].Name), n)
				}
			}
		}
		if err := d.spend(cost); err != nil {
			return n, err
		}
	}
	return n, nil
}

// textMap decodes entries that are all Strings into a map[string]string.
func (d *decoder) textMap(items []view.Value, dst reflect.Value) bool {
	if d.direct == nil || dst.Type() != textMapType {
		return false
	}
	m, budget := make(map[string]string, len(items)/2), d.budget
	for i := 0; i < len(items); i += 2 {
		key, isKey := d.direct.Text(items[i])
		value, isValue := d.direct.Text(items[i+1])
		if budget -= 2 + len(key)/64 + len(value)/64; !isKey || !isValue || budget < 0 {
			return false
		}
		m[key] = value
	}
	d.budget = budget
	dst.Set(reflect.ValueOf(m))
	return true
}

// writePlain sets v to the value at p, and reports whether that was simple.
func (e *encoder) writePlain(v *view.Value, kind reflect.Kind, p unsafe.Pointer) (ok bool) {
	switch kind {
	case reflect.Int64:
		v.Code, v.Bits, ok = 'J', *(*uint64)(p), true
	case reflect.Int32:
		v.Code, v.Bits, ok = 'I', uint64(*(*uint32)(p)), true
	case reflect.Int:
		n := *(*int)(p)
		v.Code, v.Bits, ok = 'I', uint64(uint32(n)), n == int(int32(n))
	case reflect.Float64:
		v.Code, v.Bits, ok = 'D', *(*uint64)(p), !math.IsNaN(*(*float64)(p))
	case reflect.Bool:
		v.Code, v.Bits, ok = 'Z', uint64(*(*uint8)(p)), true
	case reflect.String:
		if text := *(*string)(p); len(text) < e.budget {
			e.budget -= len(text)
			*v, ok = e.direct.NewText(text)
		}
	default:
	}
	return ok
}

// pushFields puts the values of a new object's fields on the stack.
func (e *encoder) pushFields(src reflect.Value, st *structType) error {
	var base unsafe.Pointer
	if e.direct != nil {
		src = addressable(src)
		base = src.Addr().UnsafePointer()
	}
	plain := 0
	for _, l := range st.levels {
		for i, f := range l.fields {
			e.values = append(e.values, null)
			at := len(e.values) - 1
			if base != nil && f.write != reflect.Invalid && e.writePlain(&e.values[at], f.write, unsafe.Add(base, f.offset)) {
				plain++
				continue
			}
			v, err := e.value(fieldAt(src, f.index), f.typ, place{Slot: view.Slot{Class: l.class.Fields[i].Declared, Typed: true}})
			if err != nil {
				return inField(err, f.name)
			}
			e.values[at] = v
		}
	}
	return e.spend(plain)
}

// newTextMap writes a new map[string]string.
func (e *encoder) newTextMap(m map[string]string, slot view.Slot) (v view.Value, ok bool, err error) {
	mark, budget := len(e.values), e.budget
	e.values = slices.Grow(e.values, 2*len(m))
	items := e.values[mark:mark]
	for key, value := range m {
		if budget -= 2 + len(key) + len(value); budget < 0 {
			return null, false, nil
		}
		k, isKey := e.direct.NewText(key)
		v, isValue := e.direct.NewText(value)
		if !isKey || !isValue {
			return null, false, nil
		}
		items = append(items, k, v)
	}
	e.budget = budget
	v, err = e.f.NewMap(items, true, slot)
	return v, true, err
}
