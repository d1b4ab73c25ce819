package stream

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// sameInBoth reports whether s is the same text in UTF-8 and in modified UTF-8,
// as it is without U+0000 and anything above U+FFFF.
func sameInBoth(s string) bool {
	for i := range len(s) {
		if s[i] == 0 || s[i] >= 0xF0 {
			return false
		}
	}
	return utf8.ValidString(s)
}

// isPlain reports whether s is ASCII without NUL, the usual case of [sameInBoth].
// It reads whole words, the last of which overlaps the one before.
func isPlain(s string) bool {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	var last, seen uint64
	switch n := len(b); {
	case n >= 8:
		last = binary.LittleEndian.Uint64(b[n-8:])
		for ; len(b) > 8; b = b[8:] {
			word := binary.LittleEndian.Uint64(b)
			seen |= word | (word - lowBits)
		}
	case n >= 4:
		last = uint64(binary.LittleEndian.Uint32(b))<<32 | uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		last = lowBits&^0xFFFFFF | uint64(b[0])<<16 | uint64(b[n/2])<<8 | uint64(b[n-1])
	default:
		return true
	}
	return (seen|last|(last-lowBits))&highBits == 0 // a NUL borrows, which sets its high bit
}
