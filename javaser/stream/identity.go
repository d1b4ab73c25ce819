package stream

import (
	"math/bits"
	"unsafe"
)

// An identityTable finds the handle of a node that has been written. It is
// several times faster than a map, and is emptied in constant time.
//
// Addresses serve as keys. That is sound while the nodes are alive and on the
// heap, where they do not move; see encoder.stream.
type identityTable struct {
	slots      []identity // open addressing; the length is a power of two
	shift      uint
	used       int
	generation uint64 // slots of any other generation are free
}

type identity struct {
	address    uintptr
	generation uint64
	handle     int32
	chain      int32 // for a *Class
}

func (t *identityTable) reset() {
	t.generation++
	t.used = 0
}

// find returns the entry of node, which is valid until the next call, and
// whether it was there before.
func (t *identityTable) find(node unsafe.Pointer) (entry *identity, found bool) {
	if t.used*3 >= len(t.slots) {
		t.grow()
	}
	entry = t.probe(uintptr(node))
	if entry.generation == t.generation {
		return entry, true
	}
	entry.address, entry.generation = uintptr(node), t.generation
	t.used++
	return entry, false
}

func (t *identityTable) probe(address uintptr) *identity {
	for i := uint64(address) * 0x9E3779B97F4A7C15 >> (t.shift & 63); ; i++ {
		entry := &t.slots[i&uint64(len(t.slots)-1)]
		if entry.generation != t.generation || entry.address == address {
			return entry
		}
	}
}

func (t *identityTable) grow() {
	old := t.slots
	t.slots = make([]identity, max(256, 2*len(old)))
	t.shift = uint(64 - bits.TrailingZeros(uint(len(t.slots))))
	for _, entry := range old {
		if entry.generation == t.generation {
			*t.probe(entry.address) = entry
		}
	}
}
