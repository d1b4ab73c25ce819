package view

// A ScalarType says which field of a [Scalar] holds its value.
type ScalarType uint8

// The types of scalar.
const (
	Bool  ScalarType = iota + 1 // Int is 0 or 1: Boolean, AtomicBoolean
	Int                         // Byte, Short, Integer, Long, Character, Year, AtomicInteger, AtomicLong
	Float                       // Float, Double
	Text                        // String, StringBuilder, StringBuffer, Locale (as a language tag)
	Enum                        // Text is the constant's name
	// Atom is a []byte, time.Time, time.Duration, *time.Location, *big.Int, *url.URL,
	// or one of the value types of package java.
	Atom
)

// A Scalar is a Java value that has no parts worth mapping.
type Scalar struct {
	Type ScalarType
	// Class is its Java class; for a primitive, the box.
	Class string
	Int   int64
	Float float64
	Text  string
	Atom  any
}

// The classes that Go's basic types stand for.
const (
	BooleanClass   = "java.lang.Boolean"
	ByteClass      = "java.lang.Byte"
	ShortClass     = "java.lang.Short"
	CharacterClass = "java.lang.Character"
	IntegerClass   = "java.lang.Integer"
	LongClass      = "java.lang.Long"
	FloatClass     = "java.lang.Float"
	DoubleClass    = "java.lang.Double"
	StringClass    = "java.lang.String"
	BytesClass     = "[B"
)
