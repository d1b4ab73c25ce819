package javaser

import (
	"errors"
	"reflect"
)

// ErrNotStream means that the data does not start as a JDK stream does:
// most likely another serializer wrote it.
var ErrNotStream = errors.New("javaser: not a JDK serialization stream")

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
	return "javaser: Java " + e.Class + " and Go " + goType + ": " + e.Reason
}

const (
	reasonKind  = "they are different kinds of value"
	reasonRange = "the number does not fit exactly"
)

// typeError looks only at the type of v, so that v can stay on its caller's stack.
func typeError(class string, v any, reason string) error {
	return &TypeError{Class: class, Type: reflect.TypeOf(v), Reason: reason}
}
