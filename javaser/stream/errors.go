package stream

import (
	"errors"
	"fmt"
)

var (
	// ErrHeader is wrapped by the error for data that does not start as a
	// JDK stream does: most likely another serializer wrote it.
	ErrHeader = errors.New("stream: not a JDK serialization stream")
	// ErrLimit is wrapped by the errors for exceeding [Limits].
	ErrLimit = errors.New("stream: limit exceeded")
	// ErrInvalidText means that a Go string is not text that Java can hold.
	ErrInvalidText = errors.New("stream: text is not valid UTF-8")
)

// A SyntaxError reports bytes that [Parse] refuses.
type SyntaxError struct {
	Offset int    // where in the input the fault was noticed
	Reason string // never holds any of the input
	// Err is [ErrHeader], [ErrLimit], [io.ErrUnexpectedEOF] or nil.
	Err error
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("stream: at byte %d: %s", e.Offset, e.Reason)
}

func (e *SyntaxError) Unwrap() error { return e.Err }

// A TreeError reports a tree that [Encode] refuses.
type TreeError struct {
	Offset int    // how much output came before the fault
	Class  string // the class at fault, if there is one
	Reason string // never holds a value
	Err    error  // [ErrLimit] or nil
}

func (e *TreeError) Error() string {
	if e.Class == "" {
		return fmt.Sprintf("stream: cannot encode at byte %d: %s", e.Offset, e.Reason)
	}
	return fmt.Sprintf("stream: cannot encode %q at byte %d: %s", e.Class, e.Offset, e.Reason)
}

func (e *TreeError) Unwrap() error { return e.Err }
