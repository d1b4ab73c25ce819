package mapping

import (
	"sync"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// Encoders and decoders are reused, for the sake of their stacks.
var (
	encoders = sync.Pool{New: func() any { return new(encoder) }}
	decoders = sync.Pool{New: func() any { return new(decoder) }}
)

func newEncoder(f view.Format, limits Limits) *encoder {
	e := encoders.Get().(*encoder)
	e.walk, e.f, e.limits = walk{maxDepth: limits.MaxDepth, budget: limits.Size}, f, limits
	e.use(f)
	return e
}

func (e *encoder) recycle() {
	if e.aligner != nil {
		e.aligner.recycle()
	}
	values, fields := emptied(e.values), emptied(e.fields)
	*e = encoder{}
	e.values, e.fields = values, fields
	encoders.Put(e)
}

func newDecoder(r view.Reader, limits Limits) *decoder {
	d := decoders.Get().(*decoder)
	// Without shared values a document holds fewer values than bytes.
	d.walk = walk{maxDepth: limits.MaxDepth, budget: 1<<20 + 4*limits.Size}
	d.use(r)
	return d
}

func (d *decoder) recycle() {
	items, fields := emptied(d.items), emptied(d.fields)
	*d = decoder{}
	d.items, d.fields = items, fields
	decoders.Put(d)
}

// emptied returns a stack with nothing in its memory. One that was hardly used is
// dropped, so that clearing does not cost a small call what a large one needed.
func emptied[T comparable](stack []T) []T {
	const small = 128
	var zero T
	stack = stack[:cap(stack)]
	if n := len(stack); n > small && stack[n/16] == zero && stack[n/16+1] == zero {
		return nil
	}
	clear(stack)
	return stack[:0]
}
