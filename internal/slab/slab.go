// Package slab spares a codec its allocations. Above all, it hands out the nodes of
// a tree from a few large ones.
package slab

// A Slab hands out zeroed elements. The zero value is ready for use.
type Slab[T any] struct {
	chunk  []T
	next   int // the first free element of chunk
	spent  int // elements handed out from earlier chunks
	wanted int // the size of a chunk that would have held all at the last Recycle
}

const maxChunk = 512

// One is Take for a single element.
func (s *Slab[T]) One(first int) *T {
	if s.next == len(s.chunk) {
		s.grow(max(first, 1))
	}
	s.next++
	return &s.chunk[s.next-1]
}

func (s *Slab[T]) grow(least int) {
	s.spent += s.next
	s.chunk, s.next, s.wanted = make([]T, max(least, min(s.spent, maxChunk), s.wanted)), 0, 0
}

// Take returns n elements. The first chunk has room for first of them.
func (s *Slab[T]) Take(n, first int) []T {
	if n > len(s.chunk)-s.next {
		s.grow(max(n, first))
	}
	start := s.next
	s.next += n
	return s.chunk[start:s.next:s.next] // append must not reach a neighbour
}

// Used returns how many elements have been taken.
func (s *Slab[T]) Used() int { return s.spent + s.next }

// Recycle frees every element. If they took several chunks, the next chunk that is
// needed has room for as many.
func (s *Slab[T]) Recycle() {
	if used := s.Used(); used > len(s.chunk) {
		s.wanted = used
	}
	if s.next > 0 {
		clear(s.chunk[:s.next])
	}
	s.next, s.spent = 0, 0
}
