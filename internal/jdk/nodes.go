package jdk

import (
	"encoding/binary"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

const firstChunk = 16

func hasLevel(c *stream.Class) bool {
	return len(c.Fields) > 0 || c.Flags&(stream.FlagWriteObject|stream.FlagExternalizable) != 0
}

func isExternalizable(c *stream.Class) bool { return c.Flags&stream.FlagExternalizable != 0 }

// object returns a new object of class c with zero in every field.
func (f *Format) object(c *stream.Class) *stream.Object {
	o := f.objects.One(firstChunk)
	o.Class = c
	if isExternalizable(c) {
		o.Levels = f.levels.Take(1, firstChunk)
		o.Levels[0].Class = c
		return o
	}
	n := 0
	for c := c; c != nil; c = c.Super {
		if hasLevel(c) {
			n++
		}
	}
	for o.Levels = f.levels.Take(n, firstChunk); n > 0; c = c.Super {
		if hasLevel(c) {
			n--
			l := &o.Levels[n]
			l.Class, l.Values = c, f.values.Take(len(c.Fields), firstChunk)
		}
	}
	return o
}

// objectOf returns a new object of class c with the given values in its last level.
func (f *Format) objectOf(c *stream.Class, values ...stream.Value) *stream.Object {
	o := f.object(c)
	copy(o.Levels[len(o.Levels)-1].Values, values)
	return o
}

// clone returns a copy of old that shares its annotations. A field that refers to
// old itself, as a wrapper's mutex does, refers to the copy.
func (f *Format) clone(old *stream.Object) *stream.Object {
	o := f.objects.One(firstChunk)
	o.Class, o.Levels = old.Class, f.levels.Take(len(old.Levels), firstChunk)
	for i, l := range old.Levels {
		l.Values = f.values.Take(len(l.Values), firstChunk)
		copy(l.Values, old.Levels[i].Values)
		o.Levels[i] = l
	}
	repoint(o, old, o)
	return o
}

// repoint sets the fields of o that hold from.
func repoint(o, from *stream.Object, to stream.Node) {
	for _, l := range o.Levels {
		for i := range l.Values {
			if l.Values[i].Node == stream.Node(from) {
				l.Values[i].Node = to
			}
		}
	}
}

func (f *Format) text(text string) (*stream.String, error) {
	s := f.strings.One(firstChunk)
	return s, s.SetText(text)
}

func (f *Format) block(data []byte) *stream.Block {
	b := f.blocks.One(firstChunk)
	b.Data = f.bytes.Take(len(data), 8*firstChunk)
	copy(b.Data, data)
	return b
}

// intBlock returns what writeInt writes for up to three numbers.
func (f *Format) intBlock(numbers ...uint32) *stream.Block {
	data := make([]byte, 0, 12)
	for _, n := range numbers {
		data = binary.BigEndian.AppendUint32(data, n)
	}
	return f.block(data)
}

func (f *Format) list(nodes ...stream.Node) []stream.Node {
	list := f.nodes.Take(len(nodes), firstChunk)
	copy(list, nodes)
	return list
}

// NewBlock implements [view.Writer].
func (f *Format) NewBlock(data []byte) (view.Value, error) { return ValueOf(f.block(data)), nil }

// node returns v where an object must stand, so a primitive in its box.
func (f *Format) node(v view.Value) stream.Node {
	if v.Code != 0 {
		return f.objectOf(primitives[v.Code].box, stream.Value{Bits: v.Bits})
	}
	return NodeOf(v)
}

// fill sets the start of nodes to values.
func (f *Format) fill(nodes []stream.Node, values []view.Value) []stream.Node {
	for i := range values {
		if o, ok := values[i].Node.(*stream.Object); ok {
			nodes[i] = o
		} else {
			nodes[i] = f.node(values[i])
		}
	}
	return nodes
}

// field returns the value of l's field of that name and type, or nil. The type L
// stands for arrays too.
func field(l *stream.Level, name string, code byte) *stream.Value {
	if l == nil {
		return nil
	}
	for i := range l.Values {
		if d := &l.Class.Fields[i]; d.Name == name && (d.Type == code || code == 'L' && d.Type == '[') {
			return &l.Values[i]
		}
	}
	return nil
}

// A record reads the fields of one level, and notes if any is not as expected.
type record struct {
	level *stream.Level
	bad   bool
}

func (r *record) get(name string, code byte) stream.Value {
	v := field(r.level, name, code)
	if v == nil {
		r.bad = true
		return stream.Value{}
	}
	return *v
}

func (r *record) int32(name string) int32      { return int32(r.get(name, 'I').Bits) }
func (r *record) node(name string) stream.Node { return r.get(name, 'L').Node }

// text reads a String field. Java takes a missing one as null, and null gives false.
func (r *record) text(name string) (string, bool) {
	v := field(r.level, name, 'L')
	if v == nil || v.Node == nil {
		return "", false
	}
	s, ok := v.Node.(*stream.String)
	if !ok {
		r.bad = true
		return "", false
	}
	return s.Text(), true
}

// array returns n if it is an array whose class's name starts with prefix.
func (r *record) array(n stream.Node, prefix string) *stream.Array {
	if a, ok := n.(*stream.Array); ok && a.Class != nil && len(a.Class.Name) >= 2 && a.Class.Name[:2] == prefix {
		return a
	}
	r.bad = true
	return &stream.Array{}
}

func (r *record) annotation() []stream.Node {
	if r.level == nil {
		r.bad = true
		return nil
	}
	return r.level.Annotation
}

// split returns the size bytes of primitive data that nodes start with, and the rest.
func (r *record) split(nodes []stream.Node, size int) ([]byte, []stream.Node) {
	data, rest := leadingData(nodes)
	if len(data) != size {
		r.bad = true
		return make([]byte, size), nil
	}
	return data, rest
}

func (r *record) err() error {
	if r.bad {
		return errMalformed
	}
	return nil
}

// leadingData joins the blocks that nodes start with.
func leadingData(nodes []stream.Node) (data []byte, rest []stream.Node) {
	for i, n := range nodes {
		b, ok := n.(*stream.Block)
		switch {
		case !ok:
			return data, nodes[i:]
		case i == 0:
			data = slices.Clip(b.Data)
		default:
			data = append(data, b.Data...)
		}
	}
	return data, nil
}
