package jdk

import (
	"encoding/binary"
	"math"
	"math/big"
	"net/url"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A leafReader decodes an object of the class that it is listed for.
type leafReader func(f *Format, o *stream.Object) (view.Scalar, error)

var leafReaders = func() map[string]leafReader {
	readers := map[string]leafReader{
		atomicInteger.Name: boxReader('I', atomicInteger.Name),
		atomicLong.Name:    boxReader('J', atomicLong.Name),
		atomicBoolean.Name: readAtomicBoolean,
		stringBuilder.Name: readStringBuilder,
		stringBuffer.Name:  readStringBuffer,
		bigInteger.Name:    readBigInteger,
		bigDecimal.Name:    readBigDecimal,
		uuid.Name:          readUUID,
		date.Name:          readDate,
		sqlDate.Name:       readDate,
		sqlTime.Name:       readDate,
		timestamp.Name:     readDate,
		timeSer.Name:       readTime,
		locale.Name:        readLocale,
		urlClass.Name:      readURL,
		uriClass.Name:      readURI,
	}
	for code, p := range &primitives {
		if p != nil {
			readers[p.box.Name] = boxReader(byte(code), p.box.Name)
		}
	}
	return readers
}()

func primitiveScalar(code byte, bits uint64) view.Scalar {
	s := view.Scalar{Type: view.Int, Class: primitives[code].box.Name}
	switch code {
	case 'Z':
		s.Type, s.Int = view.Bool, int64(bit(bits != 0))
	case 'F':
		s.Type, s.Float = view.Float, float64(math.Float32frombits(uint32(bits)))
	case 'D':
		s.Type, s.Float = view.Float, math.Float64frombits(bits)
	case 'B':
		s.Int = int64(int8(bits))
	case 'S':
		s.Int = int64(int16(bits))
	case 'I':
		s.Int = int64(int32(bits))
	default:
		s.Int = int64(bits)
	}
	return s
}

// ownRecord reads the fields that the class of o itself declares.
func ownRecord(o *stream.Object) record {
	if n := len(o.Levels); n > 0 && o.Levels[n-1].Class == o.Class {
		return record{level: &o.Levels[n-1]}
	}
	return record{}
}

func boxReader(code byte, class string) leafReader {
	return func(_ *Format, o *stream.Object) (view.Scalar, error) {
		r := ownRecord(o)
		s := primitiveScalar(code, r.get("value", code).Bits)
		s.Class = class
		return s, r.err()
	}
}

func readAtomicBoolean(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	on := r.int32("value") != 0
	return view.Scalar{Type: view.Bool, Class: atomicBoolean.Name, Int: int64(bit(on))}, r.err()
}

func textScalar(class, text string) view.Scalar {
	return view.Scalar{Type: view.Text, Class: class, Text: text}
}

func readStringBuilder(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	count, rest := r.split(r.annotation(), 4)
	if len(rest) != 1 {
		return view.Scalar{}, errMalformed
	}
	return textOfChars(stringBuilder.Name, &r, rest[0], binary.BigEndian.Uint32(count))
}

func readStringBuffer(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	return textOfChars(stringBuffer.Name, &r, r.node("value"), uint32(r.int32("count")))
}

// textOfChars returns the first count elements of a char[].
func textOfChars(class string, r *record, array stream.Node, count uint32) (view.Scalar, error) {
	data := r.array(array, charArray.Name).Data
	if r.bad || uint64(count) > uint64(len(data)/2) {
		return view.Scalar{}, errMalformed
	}
	// Modified UTF-8 lets any unit take three bytes.
	encoded := make([]byte, 0, 3*count)
	for i := range count {
		unit := binary.BigEndian.Uint16(data[2*i:])
		encoded = append(encoded, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
	}
	text, _ := mutf8.Decode(string(encoded))
	return textScalar(class, text), nil
}

func bigIntegerOf(n stream.Node) (*big.Int, error) {
	o, _ := n.(*stream.Object)
	r := record{level: o.Level(bigInteger.Name)}
	sign := r.int32("signum")
	value := new(big.Int).SetBytes(r.array(r.node("magnitude"), byteArray.Name).Data)
	if sign < 0 {
		value.Neg(value)
	}
	r.bad = r.bad || value.Sign() != int(sign)
	return value, r.err()
}

func readBigInteger(_ *Format, o *stream.Object) (view.Scalar, error) {
	n, err := bigIntegerOf(o)
	return atom(bigInteger.Name, n), err
}

func readBigDecimal(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	scale := r.int32("scale")
	n, err := bigIntegerOf(r.node("intVal"))
	r.bad = r.bad || err != nil
	return atom(bigDecimal.Name, java.Decimal{Unscaled: n, Scale: scale}), r.err()
}

func readUUID(_ *Format, o *stream.Object) (view.Scalar, error) {
	var id java.UUID
	r := ownRecord(o)
	binary.BigEndian.PutUint64(id[:8], r.get("mostSigBits", 'J').Bits)
	binary.BigEndian.PutUint64(id[8:], r.get("leastSigBits", 'J').Bits)
	return atom(uuid.Name, id), r.err()
}

func readDate(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := record{level: o.Level(date.Name)}
	millis, _ := r.split(r.annotation(), 8)
	t := time.UnixMilli(int64(binary.BigEndian.Uint64(millis))).UTC()
	if o.Class.Name == timestamp.Name {
		own := ownRecord(o)
		nanos := own.int32("nanos")
		t, r.bad = t.Add(time.Duration(nanos)), r.bad || own.bad || nanos < 0 || nanos >= 1e9
	}
	return atom(o.Class.Name, t), r.err()
}

func readURI(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	text, ok := r.text("string")
	r.bad = r.bad || !ok
	return urlScalar(uriClass.Name, text), r.err()
}

// readURL joins the parts as toExternalForm does.
func readURL(_ *Format, o *stream.Object) (view.Scalar, error) {
	r := ownRecord(o)
	protocol, ok := r.text("protocol")
	parts := []string{protocol, ":"}
	if authority, _ := r.text("authority"); authority != "" {
		parts = append(parts, "//", authority)
	}
	file, _ := r.text("file")
	parts = append(parts, file)
	if ref, ok := r.text("ref"); ok {
		parts = append(parts, "#", ref)
	}
	r.bad = r.bad || !ok
	return urlScalar(urlClass.Name, strings.Join(parts, "")), r.err()
}

func urlScalar(class, text string) view.Scalar {
	if u, err := url.Parse(text); err == nil && u.String() == text {
		return atom(class, u)
	}
	return textScalar(class, text)
}
