// Package jdk is the [view.Format] of the JDK's serialization stream. It knows
// how the JDK's own classes lay out their data.
//
// A primitive is a [view.Value] with its type code and bits; anything else is one
// with its [stream.Node].
package jdk

import (
	"errors"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var (
	errMalformed = errors.New("the data is not laid out as that class writes it")
	errKind      = errors.New("they are different kinds of value")
)

var null view.Value

// A Format serves one call on one goroutine.
type Format struct {
	limits stream.Limits
	// mixed is set once nodes of a parsed stream may stand beside new ones.
	mixed bool
	fresh stream.Stream // spares Encode an allocation

	classes classCache
	enums   enumCache
	zones   map[string]*time.Location

	objects slab.Slab[stream.Object]
	levels  slab.Slab[stream.Level]
	values  slab.Slab[stream.Value]
	strings slab.Slab[stream.String]
	blocks  slab.Slab[stream.Block]
	nodes   slab.Slab[stream.Node]
	bytes   slab.Slab[byte]
	numbers slab.Slab[uint32]

	// These outlive a call, and refer to no stream.
	demand   slab.Demand
	layouts  layoutCache
	declared map[string]string // by signature
}

var _ view.Format = (*Format)(nil)

var formats = sync.Pool{New: func() any { return new(Format) }}

// New returns a Format that parses and encodes within limits.
func New(limits stream.Limits) *Format {
	f := formats.Get().(*Format)
	f.limits = limits
	return f
}

// Release lets another call reuse the memory of f. Neither f nor a value that it
// made may be used afterwards. Calling it is optional.
func (f *Format) Release() {
	const bytesPerNode, maxRemembered = 4, 1024
	nodes := f.objects.Used() + f.values.Used() + f.strings.Used() + f.nodes.Used() + f.blocks.Used() + f.classes.fields.Used()
	if !f.demand.Keep(nodes*bytesPerNode+f.bytes.Used()) || len(f.declared)+len(f.layouts.all) > maxRemembered {
		return
	}
	clear(f.enums.constants)
	f.mixed, f.enums, f.zones = false, enumCache{constants: f.enums.constants[:0]}, nil
	f.fresh.Contents = nil
	f.classes.reset()
	f.objects.Recycle()
	f.levels.Recycle()
	f.values.Recycle()
	f.strings.Recycle()
	f.blocks.Recycle()
	f.nodes.Recycle()
	f.bytes.Recycle()
	f.numbers.Recycle()
	formats.Put(f)
}

// ValueOf returns the value that n is.
func ValueOf(n stream.Node) view.Value { return view.Value{Node: n} }

// NodeOf is the inverse of [ValueOf]. It gives nil for null and for a primitive.
func NodeOf(v view.Value) stream.Node {
	switch n := v.Node.(type) { // the common types spare a search for the method table
	case *stream.String:
		return n
	case *stream.Object:
		return n
	case stream.Node:
		return n
	}
	return nil
}

// Raw implements [view.Reader].
func (f *Format) Raw(v view.Value) ([]byte, error) {
	if v == null {
		return nil, nil
	}
	return f.limits.Encode(&stream.Stream{Contents: []stream.Node{f.node(v)}})
}

// Encode returns the stream that holds root, which f has made. In an edit, stored
// is the stream whose value root succeeds, and what follows that value is kept.
func (f *Format) Encode(root view.Value, stored *stream.Stream) ([]byte, error) {
	n := f.node(root)
	if (f.mixed || stored != nil) && hasParts(n) {
		mergeDescriptors(n)
	}
	if stored == nil {
		f.fresh.Contents = f.list(n)
		return f.limits.Encode(&f.fresh)
	}
	for i, old := range stored.Contents {
		if old != (stream.Reset{}) {
			stored.Contents[i] = n
			break
		}
	}
	return f.limits.Encode(stored)
}

// FromRaw implements [view.Writer]. The bytes say what class they hold, so only
// the whole document is held to the class of slot.Like.
func (f *Format) FromRaw(data []byte, slot view.Slot) (view.Value, error) {
	if len(data) == 0 {
		return null, nil
	}
	s, err := f.limits.Parse(data)
	if err != nil {
		return null, err
	}
	root, err := s.Root()
	if err != nil {
		return null, err
	}
	f.mixed = f.mixed || !slot.Root
	v := ValueOf(root)
	if slot.Root && !slot.Like.IsNull() && v != null && f.Class(v) != f.Class(slot.Like) {
		return null, errors.New("the raw value is of another class")
	}
	if primitiveCode(slot.Class) != 0 {
		return v, nil // it is unboxed where it is put
	}
	return v, f.checkAssignable(v, slot.Class, null)
}
