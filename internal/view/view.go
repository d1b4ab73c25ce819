// Package view is the picture of a Java value that the JDK stream and Jackson's
// JSON both offer. Mapping to Go types, editing, printing and reading a login are
// written once, against a [Format].
package view

// A Value is a handle on one value of a [Format], which alone knows what the
// fields mean. The zero Value is Java's null in every format.
//
// Values are comparable. Two equal Values of kind List, Map, Box or Object are
// the same Java object, so they may be shared and may form cycles.
type Value struct {
	Node any // a pointer, so that a Value costs no allocation
	Bits uint64
	Code byte
}

// IsNull reports whether v is the zero Value, faster than == does.
func (v Value) IsNull() bool { return v.Node == nil && v.Bits == 0 && v.Code == 0 }

// A Kind says which methods of a [Reader] apply to a value.
type Kind uint8

// The kinds of value.
const (
	Null   Kind = iota
	Leaf        // a [Scalar]: number, text, byte[], enum, date and the like
	List        // any collection or array but byte[]; Items are its elements
	Map         // Items are its keys and values in turn
	Box         // a holder such as AtomicReference; Items is its content
	Object      // anything else; it has Fields and perhaps Extra
	Block       // primitive data within Extra; its Scalar's Atom is a []byte
)

// A Field is one field of an object.
type Field struct {
	Name string
	// Owner is the class that declares it, if the format knows.
	Owner string
	// Declared is its declared type, if the format knows, in the form of [Slot.Class].
	Declared string
	Value    Value
}

// A Reader looks at values and never changes them. Its errors give only the
// reason, never a value; the caller adds the path and the class. One Reader serves
// one call on one goroutine, so it may keep caches.
type Reader interface {
	Kind(v Value) Kind

	// Class returns the name of v's Java class, or "" where the format does not say.
	Class(v Value) string
	// Is reports whether v is of the named class or, if HasHierarchy, of a subclass.
	Is(v Value, class string) bool
	// HasHierarchy reports whether values name their superclasses and all their fields.
	HasHierarchy() bool

	// Scalar decodes a Leaf or a Block. A format that does not store the class may
	// use want, the class that the caller will [Convert] it to, or "" for any.
	Scalar(v Value, want string) (Scalar, error)

	// Items appends the contents of a List, Map or Box to buf.
	Items(v Value, buf []Value) ([]Value, error)

	// Fields appends the fields of an Object to buf, the topmost superclass's first.
	Fields(v Value, buf []Field) []Field
	// Shape returns a pointer that is equal for objects whose Fields differ only in
	// their values, or nil.
	Shape(v Value) any
	// Extra appends what the named class's writeObject or writeExternal method added
	// to an Object, or with "" what all of its classes added. Adjacent primitive
	// data may come as several Blocks.
	Extra(v Value, owner string, buf []Value) []Value

	// Raw encodes v as a whole document. Null gives no bytes.
	Raw(v Value) ([]byte, error)
}

// A Slot is the place that a new value is made for.
type Slot struct {
	// Like is the value that stood here, or a neighbour in the same collection. If
	// it is not null, the new value takes its class, or is an error.
	Like Value
	// Class, where Like is null, is the type that the field declares or that a
	// struct tag asks for: a primitive ("int"), a class or an interface
	// ("java.util.Set"), or an array ("[Ljava.lang.String;"). It may be "".
	Class string
	// Root marks the whole document. Typed marks a place whose Java type is known
	// to whoever reads it, such as a bean's Long property or the elements of its
	// List<Long>, as opposed to a place of type Object.
	Root, Typed bool
}

// A Class describes an application's class, to write new objects of it.
type Class struct {
	Name   string // "" if the Go type declares none
	UID    int64
	HasUID bool
	Super  *Class
	// Fields are this class's own, in any order, with Name and Declared set. Declared
	// is a primitive's name, or else a hint that may be "".
	Fields []Field
	// WriteObject and Externalizable say that its objects have Extra.
	WriteObject, Externalizable bool
}

// An Extra is the custom data of one of an object's classes.
type Extra struct {
	Owner  string
	Values []Value
}

// A Replacement says that New is Old after an edit.
type Replacement struct {
	Old, New Value
	// Always is set if every reference to Old must lead to New. Otherwise that is
	// so only if Old lies on a cycle.
	Always bool
}

// A Writer makes values. It never changes one that exists, except in SetFields
// and Follow, and it keeps none of the slices that it is given.
type Writer interface {
	// NewLeaf makes a Leaf. s.Class is the Go type's default class; the slot overrides it.
	NewLeaf(s Scalar, slot Slot) (Value, error)
	// NewBlock makes primitive data for an [Extra].
	NewBlock(data []byte) (Value, error)

	// ItemClass returns the [Slot.Class] for the elements of a List made for slot:
	// an array's element type, otherwise "".
	ItemClass(slot Slot) string
	// NewList makes a List, by default an ArrayList or, with set, a HashSet. With
	// slot.Like it is a collection of that very kind, wrappers and comparator
	// included, and items that came from it are recognised by their Values.
	NewList(items []Value, set bool, slot Slot) (Value, error)
	// NewMap makes a Map of keys and values in turn, by default a HashMap; see NewList.
	// With unordered, the keys are all Strings in random order and the format must
	// choose an order that depends only on them. It may reorder items.
	NewMap(items []Value, unordered bool, slot Slot) (Value, error)
	// NewBox makes a holder like slot.Like with another content.
	NewBox(content Value, slot Slot) (Value, error)

	// NewObject makes an object whose fields are set afterwards, so that they can
	// refer to it. It fails if the format needs a name or UID that class lacks.
	// The same *Class always describes the same class, and is never changed.
	NewObject(class *Class, slot Slot) (Value, error)
	// SetFields fills an object from NewObject. values follow the Fields of its
	// classes, the topmost superclass's first.
	SetFields(object Value, class *Class, values []Value, extra []Extra) error
	// EditObject returns a copy of old in which the given fields, found by Name and
	// Owner, and the given custom data are replaced. Without HasHierarchy, a field
	// that old lacks is added.
	EditObject(old Value, fields []Field, extra []Extra) (Value, error)

	// FromRaw is the inverse of [Reader.Raw].
	FromRaw(data []byte, slot Slot) (Value, error)

	// Follow redirects references within root, the result of editing original, as
	// the replacements say. An edit copies what it changes, and without this an
	// object's children would point back at the old copy.
	Follow(original, root Value, replacements []Replacement)
}

// A Format reads and makes the values of one encoding.
type Format interface {
	Reader
	Writer
}

// A Visitor is handed the value itself when it is the target of any Unmarshal in
// this module. Neither argument may be kept after it returns.
type Visitor func(r Reader, v Value) error

// A Builder makes its value itself when it is, or is within, the source of any Marshal
// or Edit in this module. In an edit, slot.Like is the value that it replaces.
type Builder func(f Format, slot Slot) (Value, error)
