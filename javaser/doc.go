// Package javaser converts between Go values and the streams of Java's
// ObjectOutputStream, without a JVM and without the Java classes.
//
// [Unmarshal] reads a value, [Marshal] writes a new one, and [Edit] changes a stored
// one and keeps everything that the Go value does not name. Nothing is rounded or
// cut: a value that does not fit is a [*TypeError] with its path and its Java class.
//
// # Types
//
// Each Go type is written as the first class in its row. It is read from all of
// them, and written as another where an edit or a tag calls for that.
//
//	Go                   Java
//	nil                  null
//	bool                 Boolean, AtomicBoolean
//	int8, int16          Byte, Short
//	int32, int           Integer, AtomicInteger, Year
//	int64                Long, AtomicLong
//	float32, float64     Float, Double
//	string               String, StringBuilder, StringBuffer, Locale (a language tag)
//	[]byte               byte[]
//	*big.Int             BigInteger
//	time.Time            Instant, Date and its java.sql subclasses (in UTC),
//	                     ZonedDateTime, OffsetDateTime
//	time.Duration        Duration
//	*time.Location       ZoneId, ZoneOffset
//	*url.URL             URI, URL
//	java.Char            Character
//	java.Decimal         BigDecimal
//	java.UUID            UUID
//	java.LocalDate, ...  the class of java.time with that name
//	java.Type            Class
//	java.Enum            an enum; so is a string type that is a java.EnumType
//	slice, array         ArrayList, any collection of the JDK, any array
//	java.Set,            HashSet, any collection of the JDK, any array
//	  map[T]struct{}
//	map, java.Map        HashMap, any map of the JDK
//	struct               an application's class
//	pointer              what it points to, or null
//	java.Raw             anything, kept as a stream of its own
//
// A number goes into any numeric type that holds it exactly. Java has no unsigned
// types, so Go's are written as the next wider class. Enums, dates and the like can
// also be read into a string, and a type that is an [encoding.TextMarshaler] and
// TextUnmarshaler, as those of UUID and decimal libraries are, stands for its text.
// Null gives the zero value; use a pointer to tell them apart. A nil slice or map is
// written as an empty one. Slices and maps are replaced, not added to.
//
// Wrappers such as Collections.unmodifiableList and AtomicReference are looked
// through. A subclass of a JDK collection reads as that collection, and a Properties
// as its entries together with the defaults that they do not override.
//
// Into an any goes the Go type of the value's row, or else []any, map[string]any,
// java.Map for other keys, or *java.Object. Objects that Java shares, and cycles,
// stay so through pointers and in an any.
//
// A Java string may hold half of a surrogate pair. In a Go string that half takes
// its three-byte form (WTF-8), and so survives the way back. Any other invalid UTF-8
// is an error.
//
// # Structs
//
// A struct's exported fields are matched with those of an object and its
// superclasses, or with the String keys of a map, by name in any letter case. Either
// side may have more fields than the other. An object can also be read into a map
// with string keys. A field's tag may say more:
//
//	`java:"userID"`                   the Java name; without it, Total is written as total
//	`java:",class=java.util.Date"`    the Java type to write: a primitive (long), a class,
//	                                  an interface (java.util.SortedSet) or an array ([I)
//	`java:",key"`                     the field identifies its object among a collection's
//	`java:"@class"`                   a string that receives the name of the object's class
//	`java:"-"`                        the field is left out
//
// To be written afresh, a struct declares its class and serialVersionUID with a
// [java.Class] field, and embeds the struct of its superclass. Its numbers and bools
// are then primitives, and pointers to them boxes. A class with a writeObject or
// writeExternal method needs a [java.Marshaler] or [java.Unmarshaler]. Unless a tag asks
// for another, only classes that Java 8 has are written.
//
// # Editing
//
// [Edit] compares the Go value with the stored one and replaces only what differs.
// A changed value keeps its class, and one that stands where null stood takes the
// field's declared type. A new element takes the class of its neighbours.
//
// A collection keeps its class, wrappers and comparator, and its rules apply: a set
// refuses equal elements, and List.of refuses null. An empty or singleton collection
// that no longer fits becomes an unmodifiable one. A TreeSet or TreeMap is sorted as
// Java would sort it. Where only Java code knows the order, as with an application's
// comparator or enum, elements can be removed and a map's values changed, but nothing
// can be added.
//
// If a struct leaves out fields of a collection's elements, and it is in doubt which
// stored element a changed one succeeds, Edit fails and asks for a key tag.
//
// # Limits and errors
//
// A stream may have 16 MiB and nest 1,000 deep; see [Limits]. For malformed data
// the error wraps a *stream.SyntaxError.
//
// All functions are safe for concurrent use, keep no reference to their arguments,
// and return errors that never hold a value. For a stream's own tree, see the package
// [github.com/springsessiongo/spring-session-go/javaser/stream].
package javaser
