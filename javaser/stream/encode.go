package stream

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/slab"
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
	e.stream, e.limits, e.depth = s, l.WithDefaults(), 0
	e.out, e.chains = append(e.out[:0], header...), append(e.chains[:0], chain{})
	e.resetHandles()
	e.contents()

	var out []byte
	err := e.err
	if err == nil {
		out = bytes.Clone(e.out)
	}
	if e.demand.Keep(len(e.out)) {
		clear(e.chains)
		e.stream, e.halted, e.err = nil, false, nil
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
	demand slab.Demand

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
	entry := e.written.cached(node)
	if entry == nil {
		if node == nil {
			e.check(nil, "a node is a nil pointer; null is a nil Node")
			return nil
		}
		entry = e.written.entry(node)
	}
	if e.written.claim(entry) {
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

// reference returns the five bytes that refer to a node.
func (entry *identity) reference() uint64 { return tagReference<<32 | uint64(uint32(entry.handle)) }

func (e *encoder) reference(entry *identity) { e.number(entry.reference(), 5) }

func (e *encoder) tag(tag byte) { e.out = append(e.out, tag) }

// put stores the low size bytes of n at the start of b, and overwrites eight.
func put(b []byte, n uint64, size int) { binary.BigEndian.PutUint64(b, n<<(-8*size&63)) }

// number writes the low size bytes of n.
func (e *encoder) number(n uint64, size int) {
	put(e.spare(8), n, size)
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
	start := len(e.out)
	if len(s) > min(e.limits.MaxSize, cap(e.out)-8)-start || e.halted {
		e.textAtEdge(n, size, s)
		return
	}
	put(e.out[start:start+8:start+8], n, size)
	e.out = e.out[:start+size+len(s)]
	copy(e.out[start+size:], s)
}

// textAtEdge is text at the limit or at the end of the buffer.
func (e *encoder) textAtEdge(n uint64, size int, s string) {
	if e.room(len(s)) {
		e.spare(len(s) + 8)
		e.text(n, size, s)
	}
}

func (e *encoder) raw(b []byte) {
	if e.room(len(b)) {
		copy(e.spare(len(b)), b)
		e.out = e.out[:len(e.out)+len(b)]
	}
}

func (e *encoder) name(c *Class, name string) {
	if len(name) > 0xFFFF || !isPlain(name) && !mutf8.Valid(name) {
		e.check(c, "a name is too long, or is "+badUTF)
	}
	e.text(uint64(len(name)), 2, name)
}
