package mapping

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var (
	errDepth  = fmt.Errorf("nested too deep, or a cycle that needs a pointer: %w", stream.ErrLimit)
	errBudget = fmt.Errorf("too many values, counting shared ones at each use; share them through pointers: %w", stream.ErrLimit)
	errKind   = errors.New("they are different kinds of value")
	errNoForm = errors.New("the type has no Java form")
)

// A fault is an error on its way up, gathering the path as it goes.
type fault struct {
	java.TypeError
	steps []string // innermost first
}

// blame ties err to the value where it arose, unless it comes from further in.
func blame(err error, class string, t reflect.Type) error {
	if _, ok := errors.AsType[*fault](err); ok || err == nil {
		return err
	}
	return &fault{TypeError: java.TypeError{Class: class, Type: t, Err: err}}
}

func within(err error, step string) error {
	if f, ok := errors.AsType[*fault](err); ok {
		f.steps = append(f.steps, step)
	}
	return err
}

func inField(err error, name string) error { return within(err, "."+name) }
func inItem(err error, i int) error        { return within(err, "["+strconv.Itoa(i)+"]") }

// inEntry locates the i-th of a map's keys and values.
func inEntry(err error, i int) error {
	return within(err, "["+[]string{"key ", "value "}[i%2]+strconv.Itoa(i/2)+"]")
}

// finish turns a fault into the public error.
func finish(err error) error {
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	if specialForms[f.Type] == formBuilder {
		return f.Err // no type of the user's is at fault here
	}
	const shown = 16
	steps := f.steps
	if len(steps) > 2*shown {
		steps = slices.Concat(steps[:shown], []string{"…"}, steps[len(steps)-shown:])
	}
	slices.Reverse(steps)
	f.Path = strings.TrimPrefix(strings.Join(steps, ""), ".")
	return &f.TypeError
}
