package view

// Direct is what a [Format] may offer besides, to spare the commonest values the
// way through a [Scalar] or a [Field]. In such a format a primitive is a [Value]
// with its JVM type code, such as 'J', and its bits as an unsigned number.
type Direct interface {
	// Text returns the text of v if it is a String.
	Text(v Value) (string, bool)
	// NewText makes a String, unless NewLeaf would fail.
	NewText(text string) (Value, bool)
	// FieldValues sets values to those of v's Fields, if v is an Object of that Shape.
	FieldValues(v Value, shape any, values []Value) bool
}
