package compare

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// A Codec finds what the comparison must understand in a serializer's output.
type Codec interface {
	// Number returns a stored time or timeout, and the text of the bytes around it.
	Number(stored string) (n int64, rest string, err error)
	// WithTime returns a stored time with its value replaced.
	WithTime(stored string, millis int64) string
	// Fields splits the message that announces a new session into its stored values.
	Fields(message []byte) (map[string][]byte, error)
	// CutInstant takes the first java.time.Instant out of a security context. Its time is zero if there is none.
	CutInstant(stored string) (rest string, at time.Time)
}

// JDK is the Codec of Java serialization. It reads numbers by position, so that
// a fault in the library's decoder cannot hide the same fault in its encoder.
type JDK struct{}

const (
	jdkIntegerSize = 81
	jdkLongSize    = 82
)

// Number implements [Codec].
func (JDK) Number(stored string) (int64, string, error) {
	switch len(stored) {
	case jdkIntegerSize:
		return int64(int32(binary.BigEndian.Uint32([]byte(stored[jdkIntegerSize-4:])))), stored[:jdkIntegerSize-4], nil
	case jdkLongSize:
		return int64(binary.BigEndian.Uint64([]byte(stored[jdkLongSize-8:]))), stored[:jdkLongSize-8], nil
	}
	return 0, "", errors.New("neither an Integer nor a Long")
}

// WithTime implements [Codec].
func (JDK) WithTime(stored string, millis int64) string {
	return string(binary.BigEndian.AppendUint64([]byte(stored[:len(stored)-8]), uint64(millis)))
}

// Fields implements [Codec].
func (JDK) Fields(message []byte) (map[string][]byte, error) {
	return springsession.JDK{}.UnmarshalMap(message)
}

// CutInstant implements [Codec].
func (JDK) CutInstant(stored string) (string, time.Time) {
	const block = "w\x0d\x02" // 13 bytes of data: the tag of an Instant, seconds and nanoseconds
	before, after, found := strings.Cut(stored, block)
	if !found {
		return stored, time.Time{}
	}
	seconds, nanos := binary.BigEndian.Uint64([]byte(after[:8])), binary.BigEndian.Uint32([]byte(after[8:12]))
	return before + block + strings.Repeat("\x00", 12) + after[12:], time.Unix(int64(seconds), int64(nanos))
}

// JSON is the Codec of the Jackson serializers. It too does without the library.
type JSON struct{}

// Number implements [Codec].
func (JSON) Number(stored string) (int64, string, error) {
	n, err := strconv.ParseInt(stored, 10, 64)
	return n, "JSON", err
}

// WithTime implements [Codec].
func (JSON) WithTime(_ string, millis int64) string { return strconv.FormatInt(millis, 10) }

var issuedAt = regexp.MustCompile(`"issuedAt":(\d+\.\d{9})`)

// CutInstant implements [Codec].
func (JSON) CutInstant(stored string) (string, time.Time) {
	if match := issuedAt.FindStringSubmatch(stored); match != nil {
		if since, err := time.ParseDuration(match[1] + "s"); err == nil {
			return strings.Replace(stored, match[1], "", 1), time.Unix(0, 0).Add(since)
		}
	}
	return stored, time.Time{}
}

// Fields implements [Codec]. It takes the type id off a Long, which Go leaves bare on purpose.
func (JSON) Fields(message []byte) (map[string][]byte, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(message, &members); err != nil {
		return nil, err
	}
	fields := map[string][]byte{}
	for name, value := range members {
		if rest, ok := strings.CutPrefix(string(value), `["java.lang.Long",`); ok {
			value = []byte(strings.TrimSuffix(rest, "]"))
		}
		fields[name] = value
	}
	return fields, nil
}
