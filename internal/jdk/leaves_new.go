package jdk

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var errText = fmt.Errorf("%w; use []byte for binary data", stream.ErrInvalidText)

// NewLeaf implements [view.Writer].
func (f *Format) NewLeaf(s view.Scalar, slot view.Slot) (view.Value, error) {
	code := slot.Like.Code
	if code == 0 && slot.Like.Node == nil {
		if s.Type == view.Text && s.Class == view.StringClass && (slot.Class == "" || slot.Class == view.StringClass) {
			return f.newString(s.Text)
		}
		code = primitiveCode(slot.Class)
	}
	if code != 0 {
		bits, err := bitsOf(&s, code)
		return view.Value{Code: code, Bits: bits}, err
	}

	class := slot.Class
	switch like, isEnum := slot.Like.Node.(*stream.Enum); {
	case isEnum:
		return f.constantOf(like.Class, s)
	case !slot.Like.IsNull():
		if class = f.Class(slot.Like); !view.IsLeafClass(class) {
			return null, errKind
		}
	case class == atomicReference.Name:
		content, err := f.NewLeaf(s, view.Slot{})
		if err != nil {
			return null, err
		}
		return f.NewBox(content, slot)
	case s.Type != view.Enum && takesAnything(class):
		class = s.Class
	case view.IsLeafClass(class):
	case descriptors[class] != nil && descriptors[class].Super == enumClass:
		return f.constantOf(descriptors[class], s)
	case s.Type == view.Enum:
		return f.newEnum(s, class)
	case leafImplements(s.Class, class):
		class = s.Class
	case s.Type == view.Text && !strings.HasPrefix(class, "java.") && !isArrayName(class):
		return null, fmt.Errorf("%w; if that is an enum, use a java.Enum or a java.EnumType", errUnassignable(s.Class, class))
	default:
		return null, errUnassignable(s.Class, class)
	}
	return f.leafOfClass(s, class)
}

func (f *Format) newString(text string) (view.Value, error) {
	s, err := f.text(text)
	if err != nil {
		return null, errText
	}
	return view.Value{Node: s}, nil
}

// bitsOf returns s as a primitive of the given type.
func bitsOf(s *view.Scalar, code byte) (uint64, error) {
	fits := code == 'J' && s.Type == view.Int || code == 'I' && s.Type == view.Int && s.Int == int64(int32(s.Int)) ||
		code == 'D' && s.Type == view.Float || code == 'Z' && s.Type == view.Bool
	if !fits {
		var err error
		if *s, err = view.Convert(*s, primitives[code].box.Name); err != nil {
			return 0, err
		}
	}
	switch {
	case s.Type != view.Float:
		return uint64(s.Int) & (1<<(8*primitives[code].size) - 1), nil
	case math.IsNaN(s.Float) && code == 'F': // Java writes only one NaN
		return 0x7FC00000, nil
	case math.IsNaN(s.Float):
		return 0x7FF8000000000000, nil
	case code == 'F':
		return uint64(math.Float32bits(float32(s.Float))), nil
	}
	return math.Float64bits(s.Float), nil
}

// unbox returns v for a place of a primitive type.
func (f *Format) unbox(v view.Value, code byte) (uint64, error) {
	switch {
	case v.Code == code:
		return v.Bits, nil
	case v == null:
		return 0, fmt.Errorf("a Java %s cannot be null", primitives[code].name)
	}
	s, err := f.Scalar(v, "")
	if err != nil {
		return 0, err
	}
	return bitsOf(&s, code)
}

// leafOfClass converts s to a leaf class and lays it out.
func (f *Format) leafOfClass(s view.Scalar, class string) (view.Value, error) {
	if code := boxCode(class); code != 0 {
		bits, err := bitsOf(&s, code)
		return ValueOf(f.node(view.Value{Code: code, Bits: bits})), err
	}
	s, err := view.Convert(s, class)
	if err != nil {
		return null, err
	}
	if strings.HasPrefix(s.Class, "java.time.") {
		o := f.object(timeSer)
		o.Levels[0].Annotation = f.list(f.block(timeData(s)))
		return ValueOf(o), nil
	}
	var n stream.Node
	switch s.Class {
	case view.StringClass:
		return f.newString(s.Text)
	case view.BytesClass:
		data, _ := s.Atom.([]byte)
		n = &stream.Array{Class: byteArray, Data: append([]byte(nil), data...)}
	case atomicLong.Name:
		n = f.objectOf(atomicLong, stream.Value{Bits: uint64(s.Int)})
	case atomicInteger.Name, atomicBoolean.Name:
		n = f.objectOf(descriptors[s.Class], intValue(int(s.Int)))
	case stringBuilder.Name, stringBuffer.Name:
		n, err = f.newBuilder(s)
	case locale.Name:
		n, err = f.newLocale(s.Text)
	case uriClass.Name:
		n, err = f.withTexts(f.object(uriClass), s.String())
	case urlClass.Name:
		n, err = f.newURL(s.String())
	default:
		n, err = f.newAtom(s)
	}
	if err != nil {
		return null, err
	}
	return ValueOf(n), nil
}

func intValue(n int) stream.Value { return stream.Value{Bits: uint64(uint32(n))} }

func (f *Format) newAtom(s view.Scalar) (stream.Node, error) {
	switch v := s.Atom.(type) {
	case *big.Int:
		return f.newBigInteger(v), nil
	case java.Decimal:
		return f.objectOf(bigDecimal, intValue(int(v.Scale)), stream.Value{Node: f.newBigInteger(v.Unscaled)}), nil
	case java.UUID:
		return f.objectOf(uuid, stream.Value{Bits: binary.BigEndian.Uint64(v[8:])}, stream.Value{Bits: binary.BigEndian.Uint64(v[:8])}), nil
	case java.Type:
		return f.newClassObject(string(v))
	case time.Time:
		o, millis := f.object(descriptors[s.Class]), v.UnixMilli()
		if o.Class == timestamp {
			millis, o.Levels[1].Values[0] = v.Unix()*1000, intValue(v.Nanosecond())
		}
		o.Levels[0].Annotation = f.list(f.intBlock(uint32(millis>>32), uint32(millis)))
		return o, nil
	}
	return nil, errKind
}

func (f *Format) newBigInteger(n *big.Int) *stream.Object {
	magnitude := stream.Value{Node: &stream.Array{Class: byteArray, Data: n.Bytes()}}
	return f.objectOf(bigInteger, intValue(-1), intValue(-1), intValue(-2), intValue(-2), intValue(n.Sign()), magnitude)
}

// newClassObject describes the class as not serializable unless it is known, since
// Java then compares no serialVersionUID. It does check whether it is an enum.
func (f *Format) newClassObject(name string) (stream.Node, error) {
	class := descriptors[name]
	var err error
	switch {
	case class != nil:
	case isArrayName(name):
		class, err = f.arrayClass(name)
	case name == "void" || takesAnything(name) && name != "" || view.IsLeafClass(name) || implementations[name] != nil || takesAnyCollection(name):
		class = &stream.Class{Name: name}
	default:
		err = errors.New("a stream must say whether a class is an enum, which a name does not tell: use a java.Raw that Java wrote")
	}
	return &stream.ClassObject{Class: class}, err
}

// utf16Units appends the UTF-16 units of text in modified UTF-8, big-endian.
func utf16Units(out []byte, encoded string) []byte {
	for unit, n := mutf8.NextUnit(encoded); n > 0; unit, n = mutf8.NextUnit(encoded) {
		out, encoded = binary.BigEndian.AppendUint16(out, unit), encoded[n:]
	}
	return out
}

func (f *Format) newBuilder(s view.Scalar) (stream.Node, error) {
	encoded, ok := mutf8.Encode(s.Text)
	if !ok {
		return nil, errText
	}
	chars := &stream.Array{Class: charArray, Data: utf16Units(nil, encoded)}
	count := len(chars.Data) / 2
	if s.Class == stringBuffer.Name {
		return f.objectOf(stringBuffer, intValue(count), stream.Value{}, stream.Value{Node: chars}), nil
	}
	o := f.object(stringBuilder)
	o.Levels[0].Annotation = f.list(f.intBlock(uint32(count)), chars)
	return o, nil
}

// withTexts sets the last fields of o, which has one level.
func (f *Format) withTexts(o *stream.Object, texts ...string) (*stream.Object, error) {
	values := o.Levels[0].Values
	for i, text := range texts {
		s, err := f.text(text)
		if err != nil {
			return nil, errText
		}
		values[len(values)-len(texts)+i].Node = s
	}
	return o, nil
}

// newURL cuts text, which [view.Convert] has checked, as Java's constructor does.
func (f *Format) newURL(text string) (stream.Node, error) {
	text, ref, hasRef := strings.Cut(text, "#")
	protocol, file, _ := strings.Cut(text, ":")
	rest, hasAuthority := strings.CutPrefix(file, "//")
	authority, port := "", -1
	if hasAuthority {
		end := strings.IndexAny(rest+"/", "/?")
		authority, file = rest[:end], rest[end:]
	}
	host := authority[strings.IndexByte(authority, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		port, _ = strconv.Atoi(cmp.Or(host[colon+1:], "-1"))
		host = host[:colon]
	}
	o, err := f.withTexts(f.objectOf(urlClass, intValue(-1), intValue(port)), authority, file, host, strings.ToLower(protocol), ref)
	if err != nil {
		return nil, err
	}
	if !hasAuthority {
		field(&o.Levels[0], "authority", 'L').Node = nil
	}
	if !hasRef {
		field(&o.Levels[0], "ref", 'L').Node = nil
	}
	return o, nil
}
