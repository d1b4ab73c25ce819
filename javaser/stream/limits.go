package stream

import "math"

// The defaults of [Limits].
const (
	DefaultMaxSize  = 16 << 20
	DefaultMaxDepth = 1000
)

// Limits bound what is parsed and encoded. A field that is not positive takes
// its default. Going past a limit is an error that wraps [ErrLimit].
//
// One more bound is fixed. Parsing may spend 1 MiB, and 64 bytes for each byte
// of input, on the levels and fields of objects and on second attempts at
// classes that skip defaultWriteObject. A list of beans needs about 5.
type Limits struct {
	// MaxSize is the size of a stream in bytes: 16 MiB by default, and
	// less than 2 GiB at most.
	MaxSize int
	// MaxDepth is how deep objects and arrays may nest, and how many classes
	// a chain of superclasses may have: 1,000 by default, 100,000 at most.
	MaxDepth int
}

// WithDefaults returns the limits that are in force under l.
func (l Limits) WithDefaults() Limits {
	if l.MaxSize <= 0 {
		l.MaxSize = DefaultMaxSize
	}
	if l.MaxDepth <= 0 {
		l.MaxDepth = DefaultMaxDepth
	}
	// Handles must fit 32 bits, and recursion a goroutine's stack.
	return Limits{MaxSize: min(l.MaxSize, math.MaxInt32), MaxDepth: min(l.MaxDepth, 100_000)}
}

// The parser's budget, counted in bytes of memory. Nested objects can each
// claim more fields than the input holds, and nested second attempts multiply.
const (
	budgetBase    = 1 << 20
	budgetPerByte = 64
	costOfLevel   = 64
	costOfValue   = 24
	costOfReread  = 16
)
