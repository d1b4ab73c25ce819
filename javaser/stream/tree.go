package stream

import "github.com/springsessiongo/spring-session-go/internal/mutf8"

// A Stream is everything that one ObjectOutputStream wrote.
type Stream struct {
	// Contents is usually a single value; see [Stream.Root].
	Contents []Node
	// Trailing holds the bytes after the first value from the point where
	// they stop making sense. Java, reading one value, never looks at them.
	Trailing []byte
}

// A Node is one item of a stream.
//
// The values are nil (Java's null), [*Object], [*String], [*Array], [*Enum],
// [*ClassObject] and [*Class]. An annotation may also hold a [*Block], and a
// [Stream] a *Block, a [Reset] or an [*Abort].
type Node interface{ isNode() }

// An Object is an instance of a Serializable or Externalizable class.
type Object struct {
	Class *Class
	// Levels has an entry for each class of the chain that has fields or a
	// writeObject method, the topmost superclass first. An Externalizable
	// object has exactly one, for its own class, with only an annotation.
	Levels []Level
}

// A Level is the part of an object's data that belongs to one class.
type Level struct {
	Class *Class
	// Values has an entry for each of Class.Fields, unless FieldsSkipped.
	Values []Value
	// Annotation is what writeObject or writeExternal added.
	Annotation []Node
	// FieldsSkipped says that writeObject did not call defaultWriteObject.
	// No mark in the stream tells so: Parse sets it when the bytes do not
	// read as the declared fields.
	FieldsSkipped bool
}

// A Value is the content of a field: Node for the types L and [, else Bits.
type Value struct {
	Node Node
	// Bits holds the bytes of a primitive as an unsigned number: an int of
	// -1 is 0xFFFFFFFF, and a float is its [math.Float32bits].
	Bits uint64
}

// A Class is a class descriptor. As a value, it is an ObjectStreamClass.
//
// The names of classes, fields and interfaces stay in modified UTF-8, which
// differs from UTF-8 only for U+0000 and above U+FFFF.
type Class struct {
	Name       string  // with dots: java.lang.Long, [Ljava.lang.String;
	UID        int64   // serialVersionUID
	Fields     []Field // primitives first
	Annotation []Node  // what annotateClass wrote; nearly always empty
	Super      *Class  // the nearest serializable superclass, or nil
	Interfaces []string
	Flags      Flags
	// Proxy marks a dynamic proxy class. It alone has Interfaces, and it has
	// no Name, UID, Fields or Flags.
	Proxy bool
}

// Flags say how the instances of a class are written.
type Flags uint8

// The flags of a [Class].
const (
	FlagWriteObject    Flags = 0x01 // an annotation follows the fields
	FlagSerializable   Flags = 0x02
	FlagExternalizable Flags = 0x04
	FlagBlockData      Flags = 0x08 // Externalizable data is framed (protocol 2)
	FlagEnum           Flags = 0x10
)

// A Field is a field that a [Class] declares.
type Field struct {
	Name string
	// Signature is the declared type of a field that is not primitive, with
	// slashes: Ljava/lang/String;. The value's own class may be another.
	Signature *String
	// Type is one of B, C, D, F, I, J, S and Z, or L (object) or [ (array).
	Type byte
}

// A String is a java.lang.String. The zero value is the empty string.
type String struct {
	encoded string // valid modified UTF-8, exactly as it was read
	long    bool   // has an 8-byte length even if it is short
	coded   bool   // its text may differ from encoded; see sameInBoth
}

// NewString returns a new node that holds text; see [String.SetText].
func NewString(text string) (*String, error) {
	s := new(String)
	if err := s.SetText(text); err != nil {
		return nil, err
	}
	return s, nil
}

// Text returns the string in UTF-8. Half of a surrogate pair, which a Java
// string may hold, takes its three-byte form (WTF-8).
func (s *String) Text() string {
	if s.coded {
		return s.decode()
	}
	return s.encoded
}

//go:noinline
func (s *String) decode() string { // out of line, so that Text is inlined
	text, _ := mutf8.Decode(s.encoded)
	return text
}

// Encoded returns the string in modified UTF-8, as the stream has it.
func (s *String) Encoded() string { return s.encoded }

// SetText changes the string wherever the tree refers to it. It returns
// [ErrInvalidText] if text is not what [String.Text] could have returned.
func (s *String) SetText(text string) error {
	if isPlain(text) || sameInBoth(text) {
		*s = String{encoded: text}
		return nil
	}
	encoded, ok := mutf8.Encode(text)
	if !ok {
		return ErrInvalidText
	}
	*s = String{encoded: encoded, coded: true}
	return nil
}

// An Array is a Java array. The name of its class gives the element type.
type Array struct {
	Class    *Class
	Elements []Node // of an array of objects or of arrays
	Data     []byte // of an array of primitives: the elements, big-endian
	// Unwritten counts the elements that follow a [Cut].
	Unwritten int
}

// An Enum is an enum constant.
type Enum struct {
	Class *Class
	Name  *String
}

// A ClassObject is a java.lang.Class.
type ClassObject struct {
	Class *Class
}

// A Block is a run of primitive data. Java cuts such data into blocks at any
// byte, even inside a number; a [Reader] joins them.
type Block struct {
	Data []byte
	Long bool // has a 4-byte length even if it is short
}

// Reset marks a call of ObjectOutputStream.reset: nothing after it refers to
// anything before it.
type Reset struct{}

// An Abort is a value that Java failed to write. Reading it, Java throws
// WriteAbortedException.
type Abort struct {
	// Partial is the value as far as it got: up to a [Cut]. What would have
	// followed is zero after Parse, and ignored by Encode.
	Partial Node
	Cause   *Object // the Throwable
}

// Cut marks the place in [Abort.Partial] where writing failed.
type Cut struct{}

func (*Object) isNode()      {}
func (*String) isNode()      {}
func (*Array) isNode()       {}
func (*Enum) isNode()        {}
func (*ClassObject) isNode() {}
func (*Class) isNode()       {}
func (*Block) isNode()       {}
func (*Abort) isNode()       {}
func (Reset) isNode()        {}
func (Cut) isNode()          {}
