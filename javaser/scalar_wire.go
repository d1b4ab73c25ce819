package javaser

// Java writes null, a string, a box or a byte array as a fixed prefix and the
// value. These are most of what a session holds, so they are read and written
// here by that prefix, without a tree.

import (
	"encoding/binary"
	"math"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
)

const (
	header           = "\xAC\xED\x00\x05"
	longStringPrefix = header + "\x7C"
)

// A kind is a Java class that a scalar can have.
type kind uint8

const (
	kindNull kind = iota
	kindString
	kindLong
	kindInteger
	kindShort
	kindByte
	kindDouble
	kindFloat
	kindBoolean
	kindCharacter
	kindBytes
)

func (k kind) isInteger() bool { return k >= kindLong && k <= kindByte }
func (k kind) isFloat() bool   { return k == kindDouble || k == kindFloat }

// A layout is how Java writes one kind: the prefix, then a big-endian number
// of size bytes, which is the value of a box or the length of what follows.
type layout struct {
	prefix string
	size   int
}

const noSuperclass = "\x70"

var numberClass = descriptor("java.lang.Number", -8742448824652078965, "\x00\x00", noSuperclass)

var kinds = [...]layout{
	kindNull:      {header + "\x70", 0},
	kindString:    {header + "\x74", 2},
	kindLong:      box("java.lang.Long", 4290774380558885855, "J", 8, numberClass),
	kindInteger:   box("java.lang.Integer", 1360826667806852920, "I", 4, numberClass),
	kindShort:     box("java.lang.Short", 7515723908773894738, "S", 2, numberClass),
	kindByte:      box("java.lang.Byte", -7183698231559129828, "B", 1, numberClass),
	kindDouble:    box("java.lang.Double", -9172774392245257468, "D", 8, numberClass),
	kindFloat:     box("java.lang.Float", -2671257302660747028, "F", 4, numberClass),
	kindBoolean:   box("java.lang.Boolean", -3665804199014368530, "Z", 1, noSuperclass),
	kindCharacter: box("java.lang.Character", 3786198910865385080, "C", 2, noSuperclass),
	kindBytes:     {header + "\x75" + descriptor("[B", -5984413125824719648, "\x00\x00", noSuperclass), 4},
}

func box(class string, uid int64, typeCode string, size int, super string) layout {
	oneField := "\x00\x01" + typeCode + "\x00\x05value"
	return layout{header + "\x73" + descriptor(class, uid, oneField, super), size}
}

// descriptor returns the bytes that describe a plain Serializable class.
func descriptor(class string, uid int64, fields, super string) string {
	b := append([]byte{0x72, 0, byte(len(class))}, class...)
	b = binary.BigEndian.AppendUint64(b, uint64(uid))
	return string(b) + "\x02" + fields + "\x78" + super
}

// readScalar reads data if it is a scalar exactly as Java writes one.
// Everything else, malformed data included, is left to the parser.
func readScalar(data []byte) (scalar, bool) {
	if len(data) == 0 {
		return scalar{}, true
	}
	for k := range kinds {
		if n, rest, ok := cutNumber(data, kinds[k].prefix, kinds[k].size); ok {
			return scalarFrom(kind(k), n, rest)
		}
	}
	if n, rest, ok := cutNumber(data, longStringPrefix, 8); ok {
		return scalarFrom(kindString, n, rest)
	}
	return scalar{}, false
}

func cutNumber(data []byte, prefix string, size int) (n uint64, rest []byte, ok bool) {
	end := len(prefix) + size
	if len(data) < end || string(data[:len(prefix)]) != prefix {
		return 0, nil, false
	}
	for _, b := range data[len(prefix):end] {
		n = n<<8 | uint64(b)
	}
	return n, data[end:], true
}

// scalarFrom makes a scalar of the number after the prefix and the bytes after that.
func scalarFrom(k kind, n uint64, rest []byte) (s scalar, ok bool) {
	s.kind = k
	switch {
	case k == kindString || k == kindBytes:
		if n > uint64(len(rest)) {
			return s, false
		}
		if k == kindBytes {
			s.bytes = rest[:n]
			return s, true
		}
		s.text, ok = mutf8.Decode(string(rest[:n]))
		return s, ok
	case k == kindDouble:
		s.float = math.Float64frombits(n)
	case k == kindFloat:
		s.float = float64(math.Float32frombits(uint32(n)))
	case k.isInteger():
		s.integer = signExtend(int64(n), kinds[k].size)
	default:
		s.integer = int64(n)
	}
	return s, true
}

// signExtend returns the number that the low size bytes of n stand for.
func signExtend(n int64, size int) int64 {
	shift := 64 - 8*size
	return n << shift >> shift
}

// marshalScalar writes v if it is a scalar that fits its class and maxSize.
// Everything else, errors included, is left to the general path.
func marshalScalar(v any, maxSize int) ([]byte, bool) {
	s, ok := scalarOf(v)
	l, n, text := kinds[s.kind], uint64(s.integer), ""
	switch s.kind {
	case kindInteger:
		ok = signExtend(s.integer, l.size) == s.integer
	case kindDouble:
		n, ok = math.Float64bits(s.float), !math.IsNaN(s.float)
	case kindFloat:
		n, ok = uint64(math.Float32bits(float32(s.float))), !math.IsNaN(s.float)
	case kindString:
		text, ok = mutf8.Encode(s.text)
		if n = uint64(len(text)); n > math.MaxUint16 {
			l.prefix, l.size = longStringPrefix, 8
		}
	case kindBytes:
		n = uint64(len(s.bytes))
	}
	size := len(l.prefix) + l.size + len(text) + len(s.bytes)
	if !ok || size > maxSize {
		return nil, false
	}
	out := append(make([]byte, 0, size), l.prefix...)
	for i := l.size - 1; i >= 0; i-- {
		out = append(out, byte(n>>(8*i)))
	}
	return append(append(out, text...), s.bytes...), true
}
