package javaser

import (
	"reflect"
	"strconv"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// ErrNotStream is wrapped by the error for data that does not start as a JDK
// stream does: most likely another serializer wrote it.
var ErrNotStream = stream.ErrHeader

// A TypeError reports a Go value and a Java class that do not suit each other.
type TypeError struct {
	Class  string       // the Java class, "null", or empty if the Go type has none
	Type   reflect.Type // the Go type
	Reason string       // what is wrong; never holds the value
}

func (e *TypeError) Error() string {
	goType := "nil"
	if e.Type != nil {
		goType = e.Type.String()
	}
	if e.Class == "" {
		return "javaser: Go " + goType + ": " + e.Reason
	}
	// The class's name comes from the data, and may hold control characters.
	return "javaser: Java " + strconv.Quote(e.Class) + " and Go " + goType + ": " + e.Reason
}

const (
	reasonKind  = "they are different kinds of value"
	reasonRange = "the number does not fit exactly"
	reasonText  = "the text is not valid UTF-8"
)

// typeError looks only at the type of v, so that v can stay on its caller's stack.
func typeError(class string, v any, reason string) error {
	return &TypeError{Class: class, Type: reflect.TypeOf(v), Reason: reason}
}
