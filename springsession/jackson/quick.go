package jackson

import (
	"math"
	"strconv"
	"unicode/utf8"
)

// Every request reads and writes a session's times, timeout and set members. These
// functions spare them the tree, and decline all else, errors included.

func (s *Serializer) marshalQuickly(v any) ([]byte, bool) {
	var data []byte
	switch v := v.(type) {
	case int64:
		data = strconv.AppendInt(make([]byte, 0, 20), v, 10)
	case int32:
		data = strconv.AppendInt(make([]byte, 0, 11), int64(v), 10)
	case string:
		if len(v) < s.limits.MaxSize {
			data, _ = s.appendString(make([]byte, 0, len(v)+2), v)
		}
	}
	return data, data != nil && len(data) <= s.limits.MaxSize
}

func unmarshalQuickly(data []byte, v any) bool {
	switch v := v.(type) {
	case *int64:
		if n, ok := smallInteger(data); ok && v != nil {
			*v = n
			return true
		}
	case *int32:
		if n, ok := smallInteger(data); ok && v != nil && n <= math.MaxInt32 {
			*v = int32(n)
			return true
		}
	case *string:
		if last := len(data) - 1; v != nil && last > 0 && data[0] == '"' && data[last] == '"' {
			if text := string(data[1:last]); plainPrefix(text) == len(text) && utf8.ValidString(text) {
				*v = text
				return true
			}
		}
	}
	return false
}

// smallInteger reads a positive number that is too short to overflow.
func smallInteger(data []byte) (n int64, ok bool) {
	if len(data) == 0 || len(data) > 18 || data[0] == '0' {
		return 0, false
	}
	for _, c := range data {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, true
}
