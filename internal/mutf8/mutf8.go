// Package mutf8 converts between Go strings and Java's modified UTF-8.
//
// Modified UTF-8 encodes each UTF-16 unit alone, in one to three bytes, and
// U+0000 as C0 80. A Java string may hold a surrogate without its partner. In
// a Go string such a unit takes its three-byte form, as in WTF-8.
package mutf8

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Valid reports whether Java can read s as modified UTF-8. Like Java, it
// accepts a raw zero byte and overlong forms, and refuses four-byte forms.
func Valid(s string) bool {
	for s = s[asciiPrefix(s):]; s != ""; {
		_, n := NextUnit(s)
		if n == 0 {
			return false
		}
		s = s[n:]
	}
	return true
}

// Decode returns the Go form of s, or false if s is not [Valid].
// ASCII is returned as it is, without a copy.
func Decode(s string) (string, bool) {
	ascii := asciiPrefix(s)
	if ascii == len(s) {
		return s, true
	}
	var out strings.Builder
	out.Grow(len(s))
	out.WriteString(s[:ascii])
	for s = s[ascii:]; s != ""; {
		unit, n := NextUnit(s)
		if n == 0 {
			return "", false
		}
		s = s[n:]
		r := rune(unit)
		if !utf16.IsSurrogate(r) {
			out.WriteRune(r)
			continue
		}
		next, n := NextUnit(s)
		if pair := utf16.DecodeRune(r, rune(next)); pair != utf8.RuneError {
			out.WriteRune(pair)
			s = s[n:]
			continue
		}
		var lone [3]byte
		out.Write(appendUnit(lone[:0], r))
	}
	return out.String(), true
}

// Encode returns s as Java would write it, or false if s is not WTF-8.
// Text that is the same in both forms is returned without a copy.
func Encode(s string) (string, bool) {
	if asciiPrefix(s) == len(s) && strings.IndexByte(s, 0) < 0 {
		return s, true
	}
	out := make([]byte, 0, len(s)+8)
	var previous rune
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && n == 1 {
			unit, size := NextUnit(s)
			r, n = rune(unit), size
			// Two halves of a pair would come back as one character, so
			// as another Go string.
			if !utf16.IsSurrogate(r) || utf16.DecodeRune(previous, r) != utf8.RuneError {
				return "", false
			}
		}
		if r > 0xFFFF {
			high, low := utf16.EncodeRune(r)
			out = appendUnit(appendUnit(out, high), low)
		} else {
			out = appendUnit(out, r)
		}
		previous, s = r, s[n:]
	}
	return string(out), true
}

// NextUnit returns the first UTF-16 unit of s and its size in bytes.
// The size is 0 if s is empty or starts with a malformed sequence.
func NextUnit(s string) (unit uint16, size int) {
	switch {
	case s == "":
		return 0, 0
	case s[0] < 0x80:
		return uint16(s[0]), 1
	case s[0]&0xE0 == 0xC0 && len(s) >= 2 && s[1]&0xC0 == 0x80:
		return uint16(s[0]&0x1F)<<6 | uint16(s[1]&0x3F), 2
	case s[0]&0xF0 == 0xE0 && len(s) >= 3 && s[1]&0xC0 == 0x80 && s[2]&0xC0 == 0x80:
		return uint16(s[0]&0x0F)<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	}
	return 0, 0
}

func appendUnit(out []byte, unit rune) []byte {
	switch {
	case unit > 0 && unit < 0x80:
		return append(out, byte(unit))
	case unit < 0x800:
		return append(out, 0xC0|byte(unit>>6), 0x80|byte(unit)&0x3F)
	}
	return append(out, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
}

// asciiPrefix counts the leading bytes below 0x80, eight at a time.
func asciiPrefix(s string) int {
	rest := s
	for len(rest) >= 8 {
		word := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		if word&0x8080808080808080 != 0 {
			break
		}
		rest = rest[8:]
	}
	for rest != "" && rest[0] < 0x80 {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}
