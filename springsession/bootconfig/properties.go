package bootconfig

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/magiconair/properties"
)

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

// parseProperties reads a .properties file, which for Boot is ISO 8859-1.
func parseProperties(file string, data []byte, boot version) ([]document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is UTF-16, which Boot cannot read: save it as ISO 8859-1 or ASCII")
	}
	lines := lineBreak.Split(strings.TrimPrefix(string(data), "\ufeff"), -1)
	var documents []document
	start := 0
	for i := range len(lines) + 1 {
		if i < len(lines) && (boot < 2_04_00 || !separates(lines, i)) {
			continue
		}
		// The empty lines keep the parser's line numbers right.
		text := strings.Repeat("\n", start) + strings.Join(lines[start:i], "\n") + "\n"
		parsed, err := (&properties.Loader{Encoding: properties.ISO_8859_1, DisableExpansion: true}).LoadBytes([]byte(text))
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

// separates reports whether a line is the mark between two documents, rather than part of a comment.
func separates(lines []string, i int) bool {
	mark := strings.TrimRight(lines[i], " \t")
	if mark != "#---" && mark != "!---" {
		return false
	}
	return i == 0 || !strings.HasPrefix(strings.TrimLeft(lines[i-1], " \t"), mark[:1])
}
