package stream

import (
	"encoding/binary"
	"errors"
)

// content reads a value or a block.
func (p *parser) content() Node {
	tag := p.peek()
	if tag != tagBlock && tag != tagLongBlock {
		return p.value()
	}
	p.pos++
	b := p.blocks.One(p.scale / 4)
	if tag == tagBlock {
		b.Data = p.bytes(p.number(1))
	} else {
		b.Data = p.bytes(p.count(4))
		b.Long = len(b.Data) <= 0xFF
	}
	return b
}

func (p *parser) value() Node {
	switch p.peek() {
	case tagNull:
		p.pos++
		return nil
	case tagReference:
		return p.reference().node
	case tagString, tagLongString:
		return p.newString()
	case tagObject:
		return p.object()
	case tagArray:
		return p.array()
	case tagEnum:
		return p.enum()
	case tagClassValue:
		c := &ClassObject{Class: p.classOfValue().class}
		if !p.halted {
			p.register(c)
		}
		return c
	case tagClass, tagProxyClass:
		i := p.newClass(1)
		return p.chains[i].class
	case tagException:
		return p.cut()
	}
	p.unexpected("a value was expected")
	return nil
}

func (p *parser) reference() handle {
	start := p.pos
	p.pos++
	i := p.number(4) - baseHandle // wraps around if it is too small
	if i >= uint64(len(p.handles)-p.firstHandle) {
		p.failAt(start, "a reference points to nothing", nil)
		return handle{}
	}
	return p.handles[p.firstHandle+int(i)]
}

func (p *parser) newString() *String {
	s := p.strings.One(p.scale * 3 / 2)
	p.register(s)
	rest := p.data[p.pos:]
	p.pos++
	if rest[0] == tagLongString {
		s.encoded, s.coded = p.utf(p.count(8))
		s.long = len(s.encoded) <= 0xFFFF
	} else if text := shortText(rest[1:]); text != "" && isPlain(text) {
		s.encoded = text // the usual case, as in p.name
		p.pos += 2 + len(text)
	} else {
		s.encoded, s.coded = p.utf(p.number(2))
	}
	return s
}

// plainStrings adds a run of short, plain Strings to the pending nodes. Such runs
// are the bulk of many collections.
func (p *parser) plainStrings() {
	for p.peek() == tagString {
		text := shortText(p.data[p.pos+1:])
		if text == "" || !isPlain(text) {
			return
		}
		p.pos += 3 + len(text)
		s := p.strings.One(p.scale)
		s.encoded = text
		p.register(s)
		p.pending = append(p.pending, s)
	}
}

func (p *parser) atString() bool { return p.peek() == tagString || p.peek() == tagLongString }

func (p *parser) enum() *Enum {
	e := p.enums.One(2)
	if e.Class = p.classOfValue().class; p.halted || !p.check(e.Class.checkForEnum()) {
		return e
	}
	p.register(e)
	if p.atString() {
		e.Name = p.newString()
	} else {
		p.unexpected("the name of an enum constant was expected")
	}
	return e
}

func (p *parser) array() *Array {
	a := p.arrays.One(2)
	if a.Class = p.classOfValue().class; p.halted || !p.check(a.Class.checkForArray()) {
		return a
	}
	p.register(a)
	n := p.count(4)
	if size := a.Class.elementSize(); size > 0 {
		a.Data = p.bytes(n * uint64(size))
		return a
	}
	start := len(p.pending)
	for p.descend(1); n > 0 && !p.halted; n-- {
		element := p.value()
		p.pending = append(p.pending, element)
	}
	p.depth--
	a.Elements, a.Unwritten = p.collect(start), int(n)
	return a
}

func (p *parser) object() *Object {
	o := p.objects.One(p.scale)
	c := p.classOfValue()
	if o.Class = c.class; p.halted || !p.check(o.Class.checkForObject()) {
		return o
	}
	p.register(o)
	switch {
	case !p.descend(1):
	case o.Class.isExternalizable():
		o.Levels = p.levels.Take(1, p.scale)
		o.Levels[0] = Level{Class: o.Class, Annotation: p.annotation(len(p.pending))}
	case c.levels > 0 && p.spend(costOfLevel*int64(c.levels)):
		levels := p.levels.Take(c.levels, p.scale)
		o.Levels = levels
		last := &p.chains[c.last]
		for i := len(levels) - 1; i > 0; i-- {
			levels[i].Class = last.class
			last = &p.chains[p.chains[last.super].last]
		}
		levels[0].Class = last.class
		for i := range levels {
			if l := &levels[i]; l.Class.Flags&FlagWriteObject != 0 {
				p.customLevel(l)
			} else {
				p.fieldValues(l, false)
			}
			if p.halted {
				break
			}
		}
	}
	p.depth--
	return o
}

// fieldValues reads the fields of l and returns how many it read. If
// mayEndEarly, it stops where only an annotation could go on.
func (p *parser) fieldValues(l *Level, mayEndEarly bool) int {
	fields := l.Class.Fields
	if len(fields) == 0 || !p.spend(costOfValue*int64(len(fields))) {
		return 0
	}
	values := p.values.Take(len(fields), p.scale*2)
	l.Values = values
	for i := p.primitives(fields, values); i < len(fields); i++ {
		switch size, tag := primitiveSize[fields[i].Type], p.peek(); {
		case size > 0:
			values[i].Bits = p.number(int(size))
		case tag == tagString:
			values[i].Node = p.newString()
		case mayEndEarly && (tag == tagBlock || tag == tagLongBlock || tag == tagEnd):
			return i
		default:
			values[i].Node = p.value()
		}
		if p.halted {
			break
		}
	}
	return len(fields)
}

// primitives reads the primitive fields, which come first, while the end of the
// stream is far enough to read whole words. It returns how many it read.
func (p *parser) primitives(fields []Field, values []Value) (n int) {
	data, pos := p.data, p.pos
	for values = values[:len(fields)]; n < len(fields) && pos <= len(data)-8; n++ {
		size := int(primitiveSize[fields[n].Type])
		if size == 0 {
			break
		}
		values[n].Bits = binary.BigEndian.Uint64(data[pos:pos+8:pos+8]) >> (-8 * size & 63)
		pos += size
	}
	p.pos = pos
	return n
}

// customLevel reads what a writeObject method wrote. Nothing says whether it
// called defaultWriteObject, so the fields are tried first.
func (p *parser) customLevel(l *Level) {
	fields, start := l.Class.Fields, len(p.pending)
	if len(fields) == 0 || isReferenceType(fields[0].Type) {
		// Objects read the same as fields and in an annotation, so
		// there is never a need to go back.
		if n := p.fieldValues(l, true); n < len(fields) && !p.halted {
			for _, v := range l.Values[:n] {
				p.pending = append(p.pending, v.Node)
			}
			l.Values, l.FieldsSkipped = nil, true
		}
		l.Annotation = p.annotation(start)
		return
	}

	tag, pos, handles, firstHandle := p.peek(), p.pos, len(p.handles), p.firstHandle
	p.fieldValues(l, false)
	l.Annotation = p.annotation(start)
	if !p.halted || p.cause != nil || tag < tagNull || tag > tagEnum || errors.Is(p.fault.Err, ErrLimit) {
		return
	}
	first, reread := p.fault, p.pos-pos
	p.resume()
	clear(p.handles[handles:])
	p.pos, p.handles, p.firstHandle = pos, p.handles[:handles], firstHandle
	p.spend(costOfReread * int64(reread))
	l.Values, l.FieldsSkipped = nil, true
	l.Annotation = p.annotation(start)
	if p.halted && p.cause == nil {
		// An enclosing second attempt must pay for the longer of the two.
		p.pos = max(p.pos, pos+reread)
		if first.Offset > p.fault.Offset && !errors.Is(p.fault.Err, ErrLimit) {
			p.fault = first
		}
	}
}

// annotation reads up to an end mark, and returns the nodes pending from start.
func (p *parser) annotation(start int) []Node {
	for !p.halted {
		var n Node
		switch p.peek() {
		case tagEnd:
			p.pos++
			return p.collect(start)
		case tagString: // the two common cases skip the general dispatch
			if p.plainStrings(); p.peek() != tagString {
				continue
			}
			n = p.newString()
		case tagObject:
			n = p.object()
		default:
			n = p.content()
		}
		p.pending = append(p.pending, n)
	}
	return p.collect(start)
}

// cut reads the Throwable that ended a write, and halts up to the top level.
func (p *parser) cut() Node {
	p.pos++
	if p.inCause || p.peek() != tagObject {
		p.unexpected("a Throwable was expected")
		return nil
	}
	depth := p.depth
	p.inCause, p.depth, p.firstHandle = true, 0, len(p.handles)
	cause := p.object()
	p.inCause, p.depth, p.firstHandle = false, depth, len(p.handles)
	if !p.halted {
		p.halted, p.cause = true, cause
	}
	return Cut{}
}
