package jackson

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// The short escapes: the letters after the backslash, and what each stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

var needsEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == '\\'
	}
	return table
}()

// plainPrefix counts the leading bytes that stand for themselves in a JSON string.
func plainPrefix(s string) int {
	for i := range len(s) {
		if needsEscape[s[i]] {
			return i
		}
	}
	return len(s)
}

// unescape decodes the inside of a well-formed string. A surrogate without its
// partner takes its three-byte form, as in package javaser.
func unescape(s string) string {
	unit := func(digits string) rune {
		n, _ := strconv.ParseUint(digits[:4], 16, 16)
		return rune(n)
	}
	out := make([]byte, 0, len(s))
	for {
		plain, rest, found := strings.Cut(s, `\`)
		if out = append(out, plain...); !found {
			return string(out)
		}
		if rest[0] != 'u' {
			out, s = append(out, escapedBytes[strings.IndexByte(escapeLetters, rest[0])]), rest[1:]
			continue
		}
		r := unit(rest[1:])
		if s = rest[5:]; strings.HasPrefix(s, `\u`) {
			if pair := utf16.DecodeRune(r, unit(s[2:])); pair != utf8.RuneError {
				r, s = pair, s[6:]
			}
		}
		if utf16.IsSurrogate(r) {
			out = append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
}

// appendString quotes text as Jackson does. Redis compares set members by their bytes.
func (s *Serializer) appendString(out []byte, text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		if _, ok := mutf8.Encode(text); !ok {
			return nil, fmt.Errorf("jackson: %w", stream.ErrInvalidText)
		}
	}
	out = append(out, '"')
	done := 0
	for i := 0; i < len(text); {
		c := text[i]
		isSurrogate := c == 0xED && text[i+1] >= 0xA0
		if !needsEscape[c] && !isSurrogate && (c < 0xF0 || s.jackson3) {
			i++
			continue
		}
		out = append(out, text[done:i]...)
		if short := strings.IndexByte(escapedBytes, c); short >= 0 {
			out, i = append(out, '\\', escapeLetters[short]), i+1
		} else if c >= 0xF0 {
			r, size := utf8.DecodeRuneInString(text[i:])
			high, low := utf16.EncodeRune(r)
			out, i = appendUnit(appendUnit(out, high), low), i+size
		} else {
			unit, size := mutf8.NextUnit(text[i:])
			out, i = appendUnit(out, rune(unit)), i+size
		}
		done = i
	}
	return append(append(out, text[done:]...), '"'), nil
}

func appendUnit(out []byte, unit rune) []byte {
	const hex = "0123456789ABCDEF"
	return append(out, '\\', 'u', hex[unit>>12], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
}

func (s *Serializer) string(text string) (*node, error) {
	var small [128]byte
	raw, err := s.appendString(small[:0], text)
	return &node{token: stringToken, raw: string(raw), escaped: len(raw) != len(text)+2}, err
}
