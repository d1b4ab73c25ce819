// Package slab hands out the nodes of a tree from a few large allocations.
package slab

// A Slab hands out zeroed elements. The zero value is ready for use.
type Slab[T any] struct {
	chunk []T
	next  int // the first free element of chunk
	spent int // elements handed out from earlier chunks
}

const maxChunk = 512

// Take returns n elements. The first chunk has room for first of them.
func (s *Slab[T]) Take(n, first int) []T {
	if n > len(s.chunk)-s.next {
		s.spent += s.next
		s.chunk, s.next = make([]T, max(n, first, min(s.spent, maxChunk))), 0
	}
	start := s.next
	s.next += n
	return s.chunk[start:s.next:s.next] // append must not reach a neighbour
}

// Used returns how many elements have been taken.
func (s *Slab[T]) Used() int { return s.spent + s.next }

// Recycle frees every element, and leaves room for as many in one chunk.
func (s *Slab[T]) Recycle() {
	if used := s.Used(); used > len(s.chunk) {
		s.chunk = make([]T, used)
	} else if s.next > 0 {
		clear(s.chunk[:s.next])
	}
	s.next, s.spent = 0, 0
}
