// Package javaser converts between Go values and the streams of Java's
// ObjectOutputStream, without a JVM and without the Java classes.
//
// A stream holds one value. The types correspond as follows:
//
//	Go              Java
//	nil             null
//	string          String
//	bool            Boolean
//	int8            Byte
//	int16           Short
//	int32, int      Integer
//	int64           Long
//	float32         Float
//	float64         Double
//	Char            Character
//	[]byte          byte[]
//	Raw             whatever its stream holds
//	map[string]Raw  HashMap with String keys
//
// Nothing is rounded or cut: a value that does not fit is a [*TypeError].
//
// A Java string may hold half of a surrogate pair. In a Go string that half
// takes its three-byte form (WTF-8), and so survives the way back. Any other
// invalid UTF-8 is an error.
//
// A stream may have 16 MiB and nest 1,000 deep. Past that, the error wraps
// stream.ErrLimit; for malformed data it wraps a *stream.SyntaxError.
//
// All functions are safe for concurrent use, keep no reference to their
// arguments, and return errors that never hold a value. For streams of any
// other class, see the package [github.com/springsessiongo/spring-session-go/javaser/stream].
package javaser

// Char is a java.lang.Character: one UTF-16 unit.
type Char uint16

// Marshal returns the stream that holds v. A nil v gives a stream that holds
// null; a nil slice or map is an empty one. An int must fit an Integer; use
// int64 for a Long. The same value always gives the same bytes.
func Marshal(v any) ([]byte, error) {
	if s, ok := scalarOf(v); ok {
		return s.marshalAs(s.kind, v)
	}
	return marshalTree(v)
}

// Unmarshal stores the value of the stream data in what v points to, which
// is left as it was after an error.
//
// Byte, Short, Integer and Long go into any Go integer that holds the number,
// Float and Double into either float that holds it exactly. Into an any go
// null, strings, boxes and byte arrays, each as the first Go type that the
// package's table lists for it. A map is replaced, not added to.
// Null, which empty data also stands for, goes only into a type that can be
// nil. As in Java, bytes after the first value are ignored.
func Unmarshal(data []byte, v any) error {
	if s, ok := readScalar(data); ok && s.store(v) {
		return nil
	}
	return unmarshalTree(data, v)
}

// Edit returns a stream that holds v in the Java class of the stream stored,
// so that a cast that Java code applies to the old value also suits the new
// one: a Long stays a Long when v is an int.
//
// A number that does not fit that class, or a value of another kind, is a
// [*TypeError]. Null suits every class: if stored is empty or holds null, or
// v is nil, Edit is [Marshal].
func Edit(stored []byte, v any) ([]byte, error) {
	old, oldIsScalar := readScalar(stored)
	s, isScalar := scalarOf(v)
	switch {
	case oldIsScalar && old.kind == kindNull, isScalar && s.kind == kindNull:
		return Marshal(v)
	case oldIsScalar && isScalar:
		return s.marshalAs(old.kind, v)
	}
	return editTree(stored, v)
}
