package jackson

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A SyntaxError reports data that is not JSON, or is past a limit.
type SyntaxError struct {
	Offset int    // where in the input the fault was noticed
	Reason string // never holds any of the input
	// Err is [stream.ErrLimit], [io.ErrUnexpectedEOF] or nil.
	Err error
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("jackson: at byte %d: %s", e.Offset, e.Reason)
}

func (e *SyntaxError) Unwrap() error { return e.Err }

// Jackson refuses longer numbers and property names.
const (
	maxNumberSize = 1000
	maxNameSize   = 50_000
)

type parser struct {
	src       string
	at        int
	depthLeft int
	typed     bool
	err       error
	stack     []*node // the items of the containers under way

	nodes slab.Slab[node]
	parts slab.Slab[parts]
	items slab.Slab[*node]
}

// parse reads one document. Empty data is null.
func (s *Serializer) parse(data []byte) (*node, error) {
	switch {
	case len(data) == 0:
		return nullNode, nil
	case len(data) > s.limits.MaxSize:
		return nil, &SyntaxError{Offset: s.limits.MaxSize, Reason: "the value is larger than the limit", Err: stream.ErrLimit}
	case len(data) > 1 && data[0] == 0xAC && data[1] == 0xED:
		return nil, &SyntaxError{Reason: "this is JDK serialization, not JSON"}
	case !utf8.Valid(data):
		return nil, &SyntaxError{Reason: "the text is not UTF-8"}
	}
	p := parser{src: string(data), depthLeft: s.limits.MaxDepth, typed: s.typed}
	p.at = len(p.src) - len(strings.TrimPrefix(p.src, "\uFEFF"))
	root := p.value()
	if p.peek(); p.err == nil && p.at < len(p.src) {
		p.fail("more follows the value")
	}
	return root, p.err
}

// guess sizes a slab's first chunk, for things of which the text has one in so many bytes.
func (p *parser) guess(bytesEach int) int { return min(len(p.src)/bytesEach, 128) }

func (p *parser) fail(reason string) {
	switch {
	case p.err != nil:
	case p.at >= len(p.src):
		p.err = &SyntaxError{Offset: len(p.src), Reason: "the JSON is cut short", Err: io.ErrUnexpectedEOF}
	default:
		p.err = &SyntaxError{Offset: p.at, Reason: reason}
	}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.src); p.at++ {
		if c := p.src[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// skip passes the next byte if it is one of the set.
func (p *parser) skip(set string) bool {
	found := p.at < len(p.src) && strings.IndexByte(set, p.src[p.at]) >= 0
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(c byte) {
	if p.peek() != c {
		p.fail("expected " + string(c))
		return
	}
	p.at++
}

func (p *parser) value() *node {
	c := p.peek()
	start := p.at
	n := &p.nodes.Take(1, p.guess(10))[0]
	switch c {
	case '"':
		n.token, n.escaped = stringToken, p.string()
	case '[':
		p.container(n, arrayToken, view.List, ']')
	case '{':
		p.container(n, objectToken, view.Map, '}')
	case 't':
		n.token = boolToken
		p.word("true")
	case 'f':
		n.token = boolToken
		p.word("false")
	case 'n':
		p.word("null")
	default:
		n.token = numberToken
		p.number()
	}
	n.raw, n.inherited = p.src[start:p.at], true
	return n
}

func (p *parser) word(word string) {
	if !strings.HasPrefix(p.src[p.at:], word) {
		p.fail("expected a value")
		return
	}
	p.at += len(word)
}

func (p *parser) container(n *node, t token, kind view.Kind, end byte) {
	if p.depthLeft--; p.depthLeft < 0 {
		p.err = &SyntaxError{Offset: p.at, Reason: "nested deeper than the limit", Err: stream.ErrLimit}
		return
	}
	p.at++
	mark := len(p.stack)
	for p.err == nil && p.peek() != end {
		if len(p.stack) > mark {
			p.expect(',')
		}
		if t == objectToken {
			if p.peek() != '"' {
				p.fail("expected a property's name")
			}
			p.push()
			p.expect(':')
		}
		p.push()
	}
	if p.err != nil {
		return
	}
	p.at++
	p.depthLeft++
	n.token, n.parts = t, &p.parts.Take(1, p.guess(48))[0]
	*n.parts = parts{kind: kind, idAt: -1, items: p.items.Take(len(p.stack)-mark, p.guess(10))}
	copy(n.parts.items, p.stack[mark:])
	p.stack = p.stack[:mark]
	if p.typed {
		n.findID()
	}
}

func (p *parser) push() {
	if p.err == nil {
		item := p.value()
		p.stack = append(p.stack, item)
	}
}

func (p *parser) string() (escaped bool) {
	for p.at++; ; escaped = true {
		p.at += plainPrefix(p.src[p.at:])
		if p.at < len(p.src) && p.src[p.at] == '"' {
			p.at++
			return escaped
		}
		if !p.skip(`\`) || !p.escape() {
			p.fail("a string holds a control character or an unknown escape")
			return false
		}
	}
}

func (p *parser) escape() bool {
	if !p.skip("u") {
		return p.skip(escapeLetters)
	}
	for range 4 {
		if !p.skip("0123456789ABCDEFabcdef") {
			return false
		}
	}
	return true
}

func (p *parser) number() {
	start := p.at
	if p.skip("-"); !p.skip("0") {
		p.digits()
	}
	if p.skip(".") {
		p.digits()
	}
	if p.skip("eE") {
		p.skip("+-")
		p.digits()
	}
	if p.at-start > maxNumberSize {
		p.err = &SyntaxError{Offset: start, Reason: "a number is longer than Jackson allows", Err: stream.ErrLimit}
	}
}

func (p *parser) digits() {
	start := p.at
	for p.at < len(p.src) && p.src[p.at]-'0' <= 9 {
		p.at++
	}
	if p.at == start {
		p.fail("expected a value")
	}
}
