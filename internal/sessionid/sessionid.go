// Package sessionid draws session IDs and says which texts can be one.
package sessionid

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// MaxLen is the length in bytes of the longest ID that is looked up.
const MaxLen = 256

// New returns a random version 4 UUID in lower case, as Spring Session does.
func New() string {
	var u [16]byte
	_, _ = rand.Read(u[:]) // documented never to fail
	u[6] = u[6]&0x0f | 0x40
	u[8] = u[8]&0x3f | 0x80
	text := [36]byte{8: '-', 13: '-', 18: '-', 23: '-'}
	hex.Encode(text[0:], u[0:4])
	hex.Encode(text[9:], u[4:6])
	hex.Encode(text[14:], u[6:8])
	hex.Encode(text[19:], u[8:10])
	hex.Encode(text[24:], u[10:])
	return string(text[:])
}

// Valid reports whether a session can have this ID. Spring's listeners take the
// text after a key's last colon for the ID, and an ID with a colon could address
// another kind of key.
func Valid(id string) bool {
	return id != "" && len(id) <= MaxLen && !strings.Contains(id, ":") && utf8.ValidString(id)
}

// Plain reports whether text can stand in a cookie or a header as it is.
func Plain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || r == '"' || r == ',' || r == ';' || r == '\\'
	})
}
