package bootconfig

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"
	"golang.org/x/text/encoding/charmap"
)

const maxDocuments = 100

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	emptyKey  = regexp.MustCompile(`^\s*[=:]`)
)

// parseProperties reads a .properties file, which for Boot is ISO 8859-1.
func parseProperties(file string, data []byte, boot version) ([]document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is UTF-16, which Boot cannot read: save it as ISO 8859-1 or ASCII")
	}
	data, err := charmap.ISO8859_1.NewDecoder().Bytes(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	lines := lineBreak.Split(surrogates.ReplaceAllStringFunc(string(data), joinSurrogates), -1)
	for i, line := range lines { // the parser refuses an empty key, as in a row of =, which Boot passes over
		if emptyKey.MatchString(line) && (i == 0 || !strings.HasSuffix(lines[i-1], `\`)) {
			lines[i] = "_" + line
		}
	}
	var documents []document
	start := 0
	for i := range len(lines) + 1 {
		if i < len(lines) && (boot < 2_04_00 || !separates(lines, i)) {
			continue
		}
		if len(documents) == maxDocuments {
			return nil, errors.New("the file has over 100 documents")
		}
		// The empty lines keep the parser's line numbers right.
		text := strings.Repeat("\n", start) + strings.Join(lines[start:i], "\n") + "\n\n"
		parsed, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(text))
		if err != nil {
			return nil, err
		}
		d := document{}
		for _, key := range parsed.Keys() {
			value, _ := parsed.Get(key)
			d.add(entry{file, strings.TrimSuffix(key, "[]"), value})
		}
		documents, start = append(documents, d), i+1
	}
	return documents, nil
}

// surrogates finds a character written as two \u escapes, which the parser would take one by one.
// It also matches an escaped backslash, so as to pass over it.
var surrogates = regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)

func joinSurrogates(escapes string) string {
	var high, low rune
	if _, err := fmt.Sscanf(escapes, `\u%4x\u%4x`, &high, &low); err != nil {
		return escapes
	}
	return string(utf16.DecodeRune(high, low))
}

// separates reports whether a line is the mark between two documents, rather than part of a comment.
func separates(lines []string, i int) bool {
	mark := strings.TrimRight(lines[i], " \t")
	if mark != "#---" && mark != "!---" {
		return false
	}
	isComment := func(i int) bool {
		return i >= 0 && i < len(lines) && strings.HasPrefix(strings.TrimLeft(lines[i], " \t"), mark[:1])
	}
	return !isComment(i-1) && !isComment(i+1)
}
