package java

import "io"

// Class declares, in the tag of a blank field, the Java class that a struct is
// written as. Reading and editing need no declaration.
//
//	type Cart struct {
//		_      java.Class `java:"com.shop.Cart,uid=1"`
//		Entity            // a struct with a Class of its own: the superclass
//		Items  []Item
//	}
//
// After the name come, separated by commas:
//
//	uid=N           the serialVersionUID, which only JDK serialization needs
//	record          a record, whose serialVersionUID Java does not check
//	writeObject     the class adds custom data; see [Marshaler]
//	externalizable  the class writes nothing but custom data
type Class struct{}

// An Object is an instance of an application's class, decoded without a struct.
// It can be edited, but not written afresh: it lacks the serialVersionUID.
type Object struct {
	Class string
	// Fields holds the fields by name. One that a subclass hides is named
	// "com.shop.Base.name", after its class.
	Fields map[string]any
	// Data is what the class's own writeObject or writeExternal method added: objects,
	// and primitive data as []byte. Editing ignores it.
	Data []any
}

// A Map holds a Java map in its stored order, whatever its keys are. It is what a
// map with keys other than strings, null included, is decoded to without a Go type.
type Map []Entry

// An Entry is one key and value of a [Map].
type Entry struct{ Key, Value any }

// A Set is a slice that is written as a HashSet. So is a map[T]struct{}.
type Set[T any] []T

// JavaSet marks the type as a set.
func (Set[T]) JavaSet() {}

// Raw is a value in its encoded form, as a whole JDK stream or JSON document.
// Empty means null. Use it to put off decoding a part, or to pass one on.
type Raw []byte

// An Enum is a constant of a Java enum. One can also be read into a string, and
// written from an [EnumType].
type Enum struct{ Class, Name string }

// An EnumType is a string type whose values are the constants of a Java enum.
type EnumType interface {
	// JavaEnum returns the name of the enum's class.
	JavaEnum() string
}

// A Throwable is a Java exception, for reading.
type Throwable struct {
	Class      string `java:"@class"`
	Message    string `java:"detailMessage"`
	Cause      *Throwable
	StackTrace []StackTraceElement
	Suppressed []*Throwable `java:"suppressedExceptions"`
}

// A StackTraceElement is one call in the stack of a [Throwable].
type StackTraceElement struct {
	DeclaringClass, MethodName, FileName string
	LineNumber                           int
}

// A Marshaler is a struct whose Java class has a writeObject or writeExternal
// method, as its [Class] must declare. Its exported fields are written first, as
// by defaultWriteObject; tag those that are not with `java:"-"`.
type Marshaler interface {
	// MarshalJava writes what the Java method adds.
	MarshalJava(out ObjectOutput) error
}

// An Unmarshaler is a struct that reads what a [Marshaler] or a Java class's own
// method wrote. Its exported fields are read first.
type Unmarshaler interface {
	UnmarshalJava(in ObjectInput) error
}

// ObjectOutput is the counterpart of Java's interface of that name. Write
// primitives with [encoding/binary.Write], big-endian.
type ObjectOutput interface {
	io.Writer
	WriteUTF(s string) error
	WriteObject(v any) error
}

// ObjectInput is the counterpart of Java's interface of that name. Read primitives
// with [encoding/binary.Read], big-endian; Read gives [io.EOF] at an object or the end.
type ObjectInput interface {
	io.Reader
	ReadUTF() (string, error)
	// ReadObject decodes the next object into the value that v points to.
	ReadObject(v any) error
}
