package java

import (
	"encoding/hex"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// malformed is the error for text that is not a value of the named type. It leaves
// the text out, since that may be a secret.
func malformed(name string) error { return errors.New("java: not a valid " + name) }

// A Char is Java's char: one UTF-16 unit, which may be half of a surrogate pair.
type Char uint16

// String returns the character. A surrogate takes its three-byte form, as it does
// in any string read from Java.
func (c Char) String() string {
	if utf16.IsSurrogate(rune(c)) {
		return string([]byte{0xED, 0x80 | byte(c>>6)&0x3F, 0x80 | byte(c)&0x3F})
	}
	return string(rune(c))
}

// MarshalText returns the same text as String.
func (c Char) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a text of exactly one UTF-16 unit.
func (c *Char) UnmarshalText(text []byte) error {
	r, _ := utf8.DecodeRune(text)
	if len(text) == 3 && text[0] == 0xED {
		r = 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F)
	}
	if Char(r).String() != string(text) {
		return malformed("Char")
	}
	*c = Char(r)
	return nil
}

// A UUID is a java.util.UUID, its most significant byte first. It converts directly
// to and from the [16]byte types of UUID libraries.
type UUID [16]byte

// String returns the usual 36 characters, in lower case.
func (u UUID) String() string {
	s := hex.EncodeToString(u[:])
	return s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:]
}

// MarshalText returns the same text as String.
func (u UUID) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads the usual 36 characters, in either case.
func (u *UUID) UnmarshalText(text []byte) error {
	s := string(text)
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return malformed("UUID")
	}
	data, err := hex.DecodeString(s[:8] + s[9:13] + s[14:18] + s[19:23] + s[24:])
	if err != nil {
		return malformed("UUID")
	}
	*u = UUID(data)
	return nil
}

// A Type is a java.lang.Class object, by the name that its getName method gives:
// "java.lang.String", "int" or "[B".
type Type string

// String returns the name.
func (t Type) String() string { return string(t) }

// MarshalText returns the name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t), nil }

// UnmarshalText reads a name, which must not be empty.
func (t *Type) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return malformed("class name")
	}
	*t = Type(text)
	return nil
}
