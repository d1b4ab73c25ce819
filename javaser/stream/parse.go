package stream

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/slab"
)

// Parse returns the tree of data, within the default [Limits]. The tree does
// not refer to data. Any error is a [*SyntaxError].
//
// The nodes of a tree share a few allocations and one copy of the input, which
// a single node or text that is kept will keep in memory.
func Parse(data []byte) (*Stream, error) { return Limits{}.Parse(data) }

// View is a faster [Parse] for a caller that is done with the tree when use
// returns: its nodes are then reused, and must not be touched again. Texts,
// names and byte slices taken from them stay valid. View returns the error of
// parsing or of use.
func View(data []byte, use func(*Stream) error) error { return Limits{}.View(data, use) }

// Parse is the function [Parse] within l.
func (l Limits) Parse(data []byte) (*Stream, error) {
	p := parsers.Get().(*parser)
	s := new(Stream)
	err := p.parse(s, data, l)
	p.arena = arena{} // it now belongs to the tree
	p.release(&parsers, len(data))
	if err != nil {
		return nil, err
	}
	return s, nil
}

// View is the function [View] within l.
func (l Limits) View(data []byte, use func(*Stream) error) error {
	p := viewParsers.Get().(*parser)
	err := p.parse(&p.viewed, data, l)
	if err == nil {
		err = use(&p.viewed)
	}
	p.recycle()
	p.release(&viewParsers, len(data))
	return err
}

// Only the parsers of View keep an arena between calls.
var (
	parsers     = sync.Pool{New: func() any { return new(parser) }}
	viewParsers = sync.Pool{New: func() any { return new(parser) }}
)

// A parser reads one stream. Its methods return no errors: a fault sets
// halted, after which reads give zeros and every loop ends. A failed write
// halts in the same way, and the methods return what they have read so far.
type parser struct {
	arena
	viewed Stream
	demand slab.Demand

	data     []byte // a private copy, which the tree's names and texts point into
	pos      int
	depth    int
	maxDepth int
	budget   int64
	scale    int // sizes the first chunk of each slab

	handles     []handle
	firstHandle int     // handles before this one were reset
	chains      []chain // one for each descriptor
	pending     []Node  // elements of the lists that are being read

	halted  bool
	fault   SyntaxError // set if halted by a fault
	cause   *Object     // set if halted by a failed write
	inCause bool
}

type handle struct {
	node  Node
	chain int // for a *Class
}

func (p *parser) release(pool *sync.Pool, size int) {
	if !p.demand.Keep(size) {
		return
	}
	// Whatever lies past the length of these slices is already zero.
	clear(p.handles)
	clear(p.chains)
	clear(p.pending)
	p.handles, p.chains, p.pending = p.handles[:0], p.chains[:0], p.pending[:0]
	p.data, p.cause, p.viewed = nil, nil, Stream{}
	pool.Put(p)
}

func (p *parser) parse(s *Stream, data []byte, l Limits) error {
	l = l.WithDefaults()
	switch {
	case !bytes.HasPrefix(data, []byte(header)):
		return &SyntaxError{Reason: "not a JDK serialization stream", Err: ErrHeader}
	case len(data) > l.MaxSize:
		return &SyntaxError{Offset: l.MaxSize, Reason: tooLarge, Err: ErrLimit}
	}
	p.data, p.pos = bytes.Clone(data), len(header)
	p.depth, p.maxDepth, p.firstHandle = 0, l.MaxDepth, 0
	p.budget = budgetBase + budgetPerByte*int64(len(data))
	p.scale = min(len(data)/96+1, 16)
	p.chains = append(p.chains, chain{})
	p.resume()

	for sawValue := false; len(p.pending) == 0 || p.pos < len(p.data); {
		start := p.pos
		n := p.topLevel()
		if p.halted && !sawValue {
			return new(p.fault)
		}
		if p.halted {
			s.Trailing = p.data[start:]
			break
		}
		p.pending = append(p.pending, n)
		sawValue = sawValue || isValue(n)
	}
	s.Contents = p.collect(0)
	return nil
}

// isValue tells what readObject would return or throw from what it would not.
func isValue(n Node) bool {
	switch n.(type) {
	case *Block, Reset:
		return false
	}
	return true
}

func (p *parser) topLevel() Node {
	if p.peek() == tagReset {
		p.pos++
		p.firstHandle = len(p.handles)
		return Reset{}
	}
	n := p.content()
	if p.cause != nil {
		n = &Abort{Partial: n, Cause: p.cause}
		p.resume()
	}
	return n
}

func (p *parser) resume() { p.halted, p.fault, p.cause = false, SyntaxError{}, nil }

func (p *parser) failAt(offset int, reason string, err error) {
	if !p.halted {
		p.halted, p.fault = true, SyntaxError{Offset: offset, Reason: reason, Err: err}
	}
}

// check fails if a rule found something wrong, and reports whether to go on.
func (p *parser) check(reason string) bool {
	if reason != "" {
		p.failAt(p.pos, reason, nil)
	}
	return !p.halted
}

func (p *parser) truncated() {
	p.failAt(p.pos, "the stream ends too early", io.ErrUnexpectedEOF)
}

func (p *parser) spend(cost int64) bool {
	if p.budget -= cost; p.budget < 0 {
		p.failAt(p.pos, "the stream needs too much memory or too many attempts for its size", ErrLimit)
	}
	return !p.halted
}

// descend goes n levels deeper. The caller comes back up whatever the result.
func (p *parser) descend(n int) bool {
	if p.depth += n; p.depth > p.maxDepth {
		p.failAt(p.pos, tooDeep, ErrLimit)
	}
	return !p.halted
}

// collect moves the pending nodes from index start into the tree. Lists are
// gathered this way so that no memory is reserved on the word of a length.
func (p *parser) collect(start int) []Node {
	gathered := p.pending[start:]
	if len(gathered) == 0 {
		return nil
	}
	list := p.nodes.Take(len(gathered), p.scale)
	copy(list, gathered)
	clear(gathered)
	p.pending = p.pending[:start]
	return list
}

func (p *parser) register(n Node) { p.handles = append(p.handles, handle{node: n}) }

// peek returns the next byte, or at the end 0, which is no tag.
func (p *parser) peek() byte {
	if p.pos < len(p.data) {
		return p.data[p.pos]
	}
	return 0
}

// unexpected fails at the next byte.
func (p *parser) unexpected(reason string) {
	if p.pos >= len(p.data) {
		p.truncated()
	}
	p.check(reason)
}

// number reads an unsigned number of 1 to 8 bytes.
func (p *parser) number(size int) uint64 {
	if rest := p.data[p.pos:]; len(rest) >= 8 {
		p.pos += size
		return binary.BigEndian.Uint64(rest) >> ((64 - 8*size) & 63)
	}
	var n uint64
	for _, b := range p.bytes(uint64(size)) {
		n = n<<8 | uint64(b)
	}
	return n
}

// count reads a number that Java takes as signed and must not be negative.
func (p *parser) count(size int) uint64 {
	n := p.number(size)
	if n>>(8*size-1) != 0 {
		p.failAt(p.pos-size, "a length is negative", nil)
		return 0
	}
	return n
}

func (p *parser) bytes(n uint64) []byte {
	if n > uint64(len(p.data)-p.pos) {
		p.truncated()
		return nil
	}
	start := p.pos
	p.pos += int(n)
	return p.data[start:p.pos:p.pos]
}

// asString spares texts a copy: the byte slices that the tree exposes cover
// other parts of p.data, so these bytes never change.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// utf reads n bytes of modified UTF-8, and reports whether their text may differ from them.
func (p *parser) utf(n uint64) (s string, coded bool) {
	s = asString(p.bytes(n))
	if coded = !isPlain(s) && !sameInBoth(s); coded && !mutf8.Valid(s) {
		p.failAt(p.pos-len(s), badUTF, nil)
	}
	return s, coded
}

// shortText returns the bytes that follow a 2-byte length at the start of b, or ""
// if b lacks some.
func shortText(b []byte) string {
	if len(b) > 2 {
		if n := int(binary.BigEndian.Uint16(b)); n <= len(b)-2 {
			return unsafe.String(&b[2], n)
		}
	}
	return ""
}

// name reads a 2-byte length and that much modified UTF-8.
func (p *parser) name() string {
	s := shortText(p.data[p.pos:])
	if s != "" && isPlain(s) { // the usual case, without the calls below
		p.pos += 2 + len(s)
	} else {
		s, _ = p.utf(p.number(2))
	}
	return s
}
