package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// quote writes text as a JSON string, with all but printable characters escaped.
func (w *walker) quote(text string) {
	w.write(`"`)
	for text != "" && !w.full() {
		r, size := utf8.DecodeRuneInString(text)
		var half java.Char
		if r == utf8.RuneError && len(text) >= 3 && half.UnmarshalText([]byte(text[:3])) == nil {
			r, size = rune(half), 3
		}
		text = text[size:]
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			w.out = append(w.out, '\\', `"\nrt`[i])
		case unicode.IsPrint(r):
			w.out = utf8.AppendRune(w.out, r)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			w.out = fmt.Appendf(w.out, `\u%04x\u%04x`, high, low)
		default:
			w.out = fmt.Appendf(w.out, `\u%04x`, r)
		}
	}
	w.write(`"`)
}

// name writes a name or other short word, in quotes if it could pass for anything else.
func (w *walker) name(text string) {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._$[];:+-/,", r)
	}) {
		w.quote(text)
		return
	}
	w.write(text)
}
