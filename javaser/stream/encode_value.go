package stream

import (
	"math"
	"unsafe"
)

// content writes a value or a block.
func (e *encoder) content(n Node) {
	b, ok := n.(*Block)
	switch {
	case !ok || b == nil:
		e.value(n)
		return
	case b.Long || len(b.Data) > 0xFF:
		e.tag(tagLongBlock)
		e.number(uint64(len(b.Data)), 4)
	default:
		e.out = append(e.out, tagBlock, byte(len(b.Data)))
	}
	e.raw(b.Data)
}

func (e *encoder) value(n Node) {
	switch n := n.(type) {
	case nil:
		e.tag(tagNull)
	case *String:
		e.string(n)
	case *Object:
		e.object(n)
	case *Array:
		e.array(n)
	case *Enum:
		e.enum(n)
	case *ClassObject:
		if entry := e.define(unsafe.Pointer(n)); entry != nil {
			e.begin(tagClassValue, entry, n.Class)
		}
	case *Class:
		if entry := e.define(unsafe.Pointer(n)); entry != nil {
			e.newClass(entry, n, 1)
		}
	case Cut:
		if !e.inAbort {
			e.check(nil, "a Cut is outside an Abort's partial value")
		}
		e.tag(tagException)
		e.halted = true
	default:
		e.check(nil, "a Block, Reset or Abort stands where a value must")
	}
}

func (e *encoder) string(s *String) {
	entry := e.written.cached(unsafe.Pointer(s))
	if entry == nil || !e.written.claim(entry) { // the usual case spares the call
		if entry = e.define(unsafe.Pointer(s)); entry == nil {
			return
		}
	}
	e.assignHandle(entry)
	if n := len(s.encoded); s.long || n > 0xFFFF {
		e.tag(tagLongString)
		e.text(uint64(n), 8, s.encoded)
	} else {
		e.text(tagString<<16|uint64(n), 3, s.encoded)
	}
}

// begin writes the tag and the descriptor of a new value, gives the value its
// handle, and returns the index of its class's chain.
func (e *encoder) begin(tag byte, entry *identity, c *Class) int {
	if c == nil {
		e.check(nil, badNoClass)
		return 0
	}
	var i int
	if known := e.written.cached(unsafe.Pointer(c)); known != nil && known.generation == e.written.generation && e.chains[known.chain].length > 0 {
		// The usual case in a long stream, without the calls below.
		e.number(uint64(tag)<<40|known.reference(), 6)
		i = int(known.chain)
	} else {
		e.tag(tag)
		i = e.class(c, 1)
	}
	e.assignHandle(entry)
	e.room(0)
	return i
}

func (e *encoder) enum(n *Enum) {
	entry := e.define(unsafe.Pointer(n))
	if entry == nil {
		return
	}
	if e.begin(tagEnum, entry, n.Class); e.halted || !e.check(n.Class, n.Class.checkForEnum()) {
		return
	}
	if n.Name == nil {
		e.check(n.Class, "an enum constant has no name")
		return
	}
	// Java takes no reference here. Later uses refer to this copy.
	*e.written.entry(unsafe.Pointer(n.Name)) = identity{}
	e.string(n.Name)
}

func (e *encoder) array(a *Array) {
	entry := e.define(unsafe.Pointer(a))
	if entry == nil {
		return
	}
	if e.begin(tagArray, entry, a.Class); e.halted || !e.check(a.Class, a.Class.checkForArray()) {
		return
	}
	if size := a.Class.elementSize(); size > 0 {
		if len(a.Elements) > 0 || a.Unwritten != 0 || len(a.Data)%size != 0 {
			e.check(a.Class, "an array of primitives must have only Data, in whole elements")
		}
		e.number(uint64(len(a.Data)/size), 4)
		e.raw(a.Data)
		return
	}
	if len(a.Data) > 0 || a.Unwritten < 0 || a.Unwritten > math.MaxInt32-len(a.Elements) {
		e.check(a.Class, "an array of objects has Data, or an impossible length")
	}
	e.number(uint64(len(a.Elements)+a.Unwritten), 4)
	e.descend(1)
	for i := 0; i < len(a.Elements) && e.room(0); i++ {
		e.value(a.Elements[i])
	}
	e.depth--
	if a.Unwritten > 0 {
		e.check(a.Class, "an array has unwritten elements but no Cut")
	}
}

func (e *encoder) object(o *Object) {
	entry := e.define(unsafe.Pointer(o))
	if entry == nil {
		return
	}
	at := e.begin(tagObject, entry, o.Class)
	if e.halted || !e.check(o.Class, o.Class.checkForObject()) {
		return
	}
	if !e.levelsMatch(o, at) {
		e.check(o.Class, "an object's levels do not match its chain of classes")
	}
	switch {
	case !e.descend(1):
	case o.Class.isExternalizable():
		e.annotation(o.Levels[0].Annotation)
	default:
		for i := 0; i < len(o.Levels) && !e.halted; i++ {
			e.level(&o.Levels[i])
		}
	}
	e.depth--
}

func (e *encoder) levelsMatch(o *Object, at int) bool {
	if o.Class.isExternalizable() {
		return len(o.Levels) == 1 && o.Levels[0].Class == o.Class && len(o.Levels[0].Values) == 0
	}
	if len(o.Levels) != e.chains[at].levels {
		return false
	}
	for i := len(o.Levels) - 1; i >= 0; i-- {
		c := &e.chains[e.chains[at].last]
		if o.Levels[i].Class != c.class {
			return false
		}
		at = c.super
	}
	return true
}

func (e *encoder) level(l *Level) {
	fields, custom := l.Class.Fields, l.Class.Flags&FlagWriteObject != 0
	if l.FieldsSkipped {
		fields = nil
	}
	if !custom && (l.FieldsSkipped || len(l.Annotation) > 0) {
		e.check(l.Class, "only a class with FlagWriteObject can skip its fields or have an annotation")
	}
	if len(l.Values) != len(fields) {
		e.check(l.Class, "the number of values is not the number of fields")
	}
	if e.halted {
		return
	}
	for i := e.primitives(fields, l.Values); i < len(fields) && !e.halted; i++ {
		v := &l.Values[i]
		if !isReferenceType(fields[i].Type) || v.Bits != 0 {
			e.check(l.Class, "a value does not fit the type of its field")
		} else if s, ok := v.Node.(*String); ok {
			e.string(s)
		} else {
			e.value(v.Node)
		}
	}
	if custom {
		e.annotation(l.Annotation)
	}
}

// primitives writes the primitive fields, which come first, as far as their values
// fit them. It returns how many it wrote.
func (e *encoder) primitives(fields []Field, values []Value) (n int) {
	e.spare(8 * len(fields))
	out, end := e.out[:cap(e.out)], len(e.out)
	for values = values[:len(fields)]; n < len(fields); n++ {
		v, size := &values[n], int(primitiveSize[fields[n].Type])
		if size == 0 || v.Node != nil || v.Bits>>((8*size-1)&63) > 1 {
			break
		}
		put(out[end:end+8:end+8], v.Bits, size)
		end += size
	}
	e.out = e.out[:end]
	return n
}

func (e *encoder) annotation(nodes []Node) {
	for _, n := range nodes {
		if !e.room(0) {
			return
		}
		if s, ok := n.(*String); ok { // the two common cases skip the general dispatch
			e.string(s)
		} else if o, ok := n.(*Object); ok {
			e.object(o)
		} else {
			e.content(n)
		}
	}
	if !e.halted {
		e.tag(tagEnd)
	}
}
