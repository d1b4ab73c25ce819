package stream

// A slab hands out zeroed elements from a few large allocations.
type slab[T any] struct {
	chunk []T
	next  int // the first free element of chunk
	spent int // elements handed out from earlier chunks
}

const maxChunk = 512

// take returns n elements. The first chunk has room for first of them.
func (s *slab[T]) take(n, first int) []T {
	if n > len(s.chunk)-s.next {
		s.spent += s.next
		s.chunk, s.next = make([]T, max(n, first, min(s.spent, maxChunk))), 0
	}
	start := s.next
	s.next += n
	return s.chunk[start:s.next:s.next] // append must not reach a neighbour
}

// recycle frees every element, and leaves room for as many in one chunk.
func (s *slab[T]) recycle() {
	if used := s.spent + s.next; used > len(s.chunk) {
		s.chunk = make([]T, used)
	} else {
		clear(s.chunk[:s.next])
	}
	s.next, s.spent = 0, 0
}

// An arena is the memory of one tree.
type arena struct {
	objects slab[Object]
	levels  slab[Level]
	values  slab[Value]
	strings slab[String]
	classes slab[Class]
	fields  slab[Field]
	arrays  slab[Array]
	enums   slab[Enum]
	blocks  slab[Block]
	nodes   slab[Node]
}

func (a *arena) recycle() {
	a.objects.recycle()
	a.levels.recycle()
	a.values.recycle()
	a.strings.recycle()
	a.classes.recycle()
	a.fields.recycle()
	a.arrays.recycle()
	a.enums.recycle()
	a.blocks.recycle()
	a.nodes.recycle()
}
