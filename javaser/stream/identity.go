package stream

import (
	"math/bits"
	"unsafe"
)

// An identityTable finds the handle of a node that has been written. It is
// many times faster than a map, and is emptied in constant time.
//
// Addresses serve as keys. That is sound while the nodes are alive and on the
// heap, where they do not move; see encoder.stream. Nodes lie side by side, so
// only the page of an address is hashed, and a page has an entry for each word.
type identityTable struct {
	recent     [1024]pageSlot // a cache of slots, by the low bits of the number
	slots      []pageSlot     // open addressing; the length is a power of two
	shift      uint
	pages      []*page // those from used on are free
	used       int
	generation uint32 // slots and entries of any other generation are free
}

const (
	wordSize  = unsafe.Sizeof(uintptr(0))
	pageWords = 64
	pageSize  = pageWords * wordSize
)

type page [pageWords]identity

type pageSlot struct {
	number     uintptr
	generation uint32
	page       *page
}

type identity struct {
	generation uint32
	handle     int32
	chain      int32 // for a *Class
}

// reset empties the table. It must be called before the first use.
func (t *identityTable) reset() {
	if t.generation++; t.generation == 0 || t.slots == nil {
		*t = identityTable{generation: 1}
		t.grow()
	}
	t.used = 0
}

// cached returns the entry of node if its page was used lately, or else nil.
func (t *identityTable) cached(node unsafe.Pointer) *identity {
	number := uintptr(node) / pageSize
	if slot := &t.recent[number%uintptr(len(t.recent))]; slot.number == number && slot.generation == t.generation {
		return &slot.page[uintptr(node)/wordSize%pageWords]
	}
	return nil
}

// entry returns the entry of node, which stays where it is.
func (t *identityTable) entry(node unsafe.Pointer) *identity {
	number := uintptr(node) / pageSize
	slot := t.probe(number)
	if slot.generation != t.generation {
		slot = t.addPage(slot, number)
	}
	t.recent[number%uintptr(len(t.recent))] = *slot
	return &slot.page[uintptr(node)/wordSize%pageWords]
}

// claim marks entry as in use, and reports whether it was free.
func (t *identityTable) claim(entry *identity) bool {
	free := entry.generation != t.generation
	entry.generation = t.generation
	return free
}

func (t *identityTable) probe(number uintptr) *pageSlot {
	for i := uint64(number) * 0x9E3779B97F4A7C15 >> (t.shift & 63); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if slot.number == number || slot.generation != t.generation {
			return slot
		}
	}
}

func (t *identityTable) addPage(free *pageSlot, number uintptr) *pageSlot {
	if t.used*4 >= len(t.slots) {
		t.grow()
		free = t.probe(number)
	}
	if t.used == len(t.pages) {
		t.pages = append(t.pages, new(page))
	}
	*free = pageSlot{number, t.generation, t.pages[t.used]}
	t.used++
	return free
}

func (t *identityTable) grow() {
	old := t.slots
	t.slots = make([]pageSlot, max(256, 2*len(old)))
	t.shift = uint(64 - bits.TrailingZeros(uint(len(t.slots))))
	for _, slot := range old {
		if slot.generation == t.generation {
			*t.probe(slot.number) = slot
		}
	}
}
