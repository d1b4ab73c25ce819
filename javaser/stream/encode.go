package stream

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
)

// Encode returns the bytes of s, within the default [Limits].
//
// A tree that breaks the grammar, such as an object whose values do not match
// its class, is a [*TreeError]. Whether a descriptor matches the real Java
// class is beyond what Encode can know.
func Encode(s *Stream) ([]byte, error) { return Limits{}.Encode(s) }

// Encode is the function [Encode] within l.
func (l Limits) Encode(s *Stream) ([]byte, error) {
	if s == nil || len(s.Contents) == 0 {
		return nil, &TreeError{Reason: "the stream is empty"}
	}
	e := encoders.Get().(*encoder)
	*e = encoder{
		stream: s, limits: l.WithDefaults(),
		out: append(e.out[:0], header...), written: e.written, chains: append(e.chains[:0], chain{}),
	}
	e.resetHandles()
	e.contents()

	out, err := e.out, e.err
	if err != nil {
		out = nil
	}
	if len(e.out) <= maxPooledSize {
		out = bytes.Clone(out)
		clear(e.chains)
		e.stream = nil
		encoders.Put(e)
	}
	return out, err
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// An encoder writes one stream. Like a parser, it halts at a fault or a Cut.
type encoder struct {
	// stream is stored here to force every node onto the heap and keep it
	// alive, which the identityTable relies on.
	stream *Stream
	limits Limits
	out    []byte
	depth  int

	written    identityTable
	nextHandle int32
	chains     []chain

	halted  bool
	err     error
	inAbort bool // a Cut may come
}

func (e *encoder) contents() {
	for _, n := range e.stream.Contents {
		switch n := n.(type) {
		case Reset:
			e.tag(tagReset)
			e.resetHandles()
		case *Abort:
			e.abort(n)
		default:
			e.content(n)
		}
		if e.halted {
			return
		}
	}
	if len(e.stream.Trailing) > 0 && !slices.ContainsFunc(e.stream.Contents, isValue) {
		e.check(nil, "trailing bytes follow no value")
	}
	e.raw(e.stream.Trailing)
}

func (e *encoder) abort(a *Abort) {
	if a == nil || a.Cause == nil {
		e.check(nil, "an Abort has no cause")
		return
	}
	e.inAbort = true
	e.value(a.Partial)
	e.inAbort = false
	if !e.halted {
		e.check(nil, "an Abort holds no Cut")
	}
	if e.err == nil {
		e.halted = false
		e.resetHandles()
		e.value(a.Cause)
		e.resetHandles()
	}
}

func (e *encoder) resetHandles() {
	e.written.reset()
	e.nextHandle = baseHandle
}

func (e *encoder) fail(c *Class, reason string, err error) {
	if e.halted {
		return
	}
	fault := &TreeError{Offset: len(e.out), Reason: reason, Err: err}
	if c != nil {
		fault.Class = c.Name
	}
	e.halted, e.err = true, fault
}

// check fails if a rule found something wrong, and reports whether to go on.
func (e *encoder) check(c *Class, reason string) bool {
	if reason != "" {
		e.fail(c, reason, nil)
	}
	return !e.halted
}

// descend goes n levels deeper. The caller comes back up whatever the result.
func (e *encoder) descend(n int) bool {
	if e.depth += n; e.depth > e.limits.MaxDepth {
		e.fail(nil, tooDeep, ErrLimit)
	}
	return !e.halted
}

// room reports whether n more bytes stay within the limit.
func (e *encoder) room(n int) bool {
	if n > e.limits.MaxSize-len(e.out) {
		e.fail(nil, tooLarge, ErrLimit)
	}
	return !e.halted
}

// noHandle marks a value whose descriptor is still being written.
const noHandle = -1

// define returns the entry of a node that is yet to be written. If it has
// been, define writes a reference and returns nil.
func (e *encoder) define(node unsafe.Pointer) *identity {
	if node == nil {
		e.check(nil, "a node is a nil pointer; null is a nil Node")
		return nil
	}
	entry, found := e.written.find(node)
	if !found {
		entry.handle = noHandle
		return entry
	}
	if entry.handle == noHandle {
		e.check(nil, "a value is used inside its own class descriptor")
	}
	e.reference(entry)
	return nil
}

func (e *encoder) assignHandle(entry *identity) {
	entry.handle = e.nextHandle
	e.nextHandle++
}

func (e *encoder) reference(entry *identity) {
	e.number(tagReference<<32|uint64(uint32(entry.handle)), 5)
}

func (e *encoder) tag(tag byte) { e.out = append(e.out, tag) }

// number writes the low size bytes of n.
func (e *encoder) number(n uint64, size int) {
	binary.BigEndian.PutUint64(e.spare(8), n<<((64-8*size)&63))
	e.out = e.out[:len(e.out)+size]
}

// spare returns the n bytes after the output. Filling them and then extending
// e.out stores no pointer, as append would, and so needs no write barrier.
func (e *encoder) spare(n int) []byte {
	if cap(e.out)-len(e.out) < n {
		e.out = append(make([]byte, 0, 2*len(e.out)+n), e.out...)
	}
	return e.out[len(e.out):][:n]
}

// text writes a number of size bytes, then s.
func (e *encoder) text(n uint64, size int, s string) {
	if e.room(len(s)) {
		b := e.spare(size + len(s) + 8)
		binary.BigEndian.PutUint64(b, n<<((64-8*size)&63))
		copy(b[size:], s)
		e.out = e.out[:len(e.out)+size+len(s)]
	}
}

func (e *encoder) raw(b []byte) {
	if e.room(len(b)) {
		copy(e.spare(len(b)), b)
		e.out = e.out[:len(e.out)+len(b)]
	}
}

func (e *encoder) name(c *Class, name string) {
	if len(name) > 0xFFFF || !mutf8.Valid(name) {
		e.check(c, "a name is too long, or is "+badUTF)
	}
	e.text(uint64(len(name)), 2, name)
}
