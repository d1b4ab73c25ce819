package java

import (
	"fmt"
	"reflect"
)

// A TypeError reports a Java value and a Go value that do not fit each other,
// in either direction. It never holds a value.
type TypeError struct {
	// Path leads from the whole value to the fault, as in "items[2].price". A map's
	// keys are values too, so entries are given by position. It is empty at the top.
	Path string
	// Class is the Java class there, if it is known.
	Class string
	// Type is the Go type there.
	Type reflect.Type
	// Err is the reason.
	Err error
}

func (e *TypeError) Error() string {
	where, class := "", "its Java value"
	if e.Path != "" {
		where = "at " + e.Path + ": "
	}
	if e.Class != "" {
		class = "Java's " + e.Class
	}
	// Paths and class names come from stored data, so control characters are escaped.
	text := fmt.Sprintf("%q", fmt.Sprintf("%sGo's %v and %s", where, e.Type, class))
	return fmt.Sprintf("java: %s: %v", text[1:len(text)-1], e.Err)
}

func (e *TypeError) Unwrap() error { return e.Err }
