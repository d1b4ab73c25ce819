package view

import "github.com/springsessiongo/spring-session-go/javaser/stream"

// Direct is what a [Format] offers besides if its values are a stream's, to spare
// the commonest ones the way through a [Scalar] or a [Field]. In such a format a
// primitive is a [Value] with its JVM type code, such as 'J', and its bits as an
// unsigned number, and anything else one with its [stream.Node].
type Direct interface {
	// Text returns the text of v if it is a String.
	Text(v Value) (string, bool)
	// NewText makes a String, unless NewLeaf would fail.
	NewText(text string) (Value, bool)
	// NewStrings makes n empty Strings.
	NewStrings(n int) []stream.String
	// Nodes returns the Items of a collection that is no array, except that it does
	// not refuse a Block among them. They must not be changed.
	Nodes(v Value) ([]stream.Node, bool)
	// FieldValues sets values to those of v's Fields, if v is an Object of that Shape.
	FieldValues(v Value, shape any, values []Value) bool
	// NewAlike makes n more objects like model, or none if NewObject did not make
	// that as a bare object of class. cells are the fields of one object after
	// another; sources gives for each of one object's its place among the values
	// of SetFields.
	NewAlike(model Value, class *Class, n int) (objects []stream.Object, cells []stream.Value, sources []int)
}
