package jdk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Java fails on a whole session if one value does not suit its field or array.
// A stream does not list interfaces, so for an application's types only some of
// these faults can be seen.

func errUnassignable(class, declared string) error {
	return fmt.Errorf("a %q cannot be assigned to a %q", class, declared)
}

func takesAnything(declared string) bool {
	return declared == "" || declared == objectName || declared == "java.io.Serializable"
}

// checkAssignable refuses v if Java is known not to take it for the type declared.
// witness is a value that stood there, or null.
func (f *Format) checkAssignable(v view.Value, declared string, witness view.Value) error {
	if v == null || takesAnything(declared) || f.Is(v, declared) {
		return nil
	}
	// If the witness descends from the type, that is a class and v would name it too.
	if isClass := !isArrayName(declared) && descriptorOf(witness).Is(declared); isClass || !f.mayImplement(v, declared) {
		return errUnassignable(f.Class(v), declared)
	}
	return nil
}

// mayImplement reports whether v, whose classes do not include declared, could be one anyway.
func (f *Format) mayImplement(v view.Value, declared string) bool {
	class := f.Class(v)
	switch {
	case isArrayName(class):
		return arrayMayImplement(class, declared)
	case view.IsLeafClass(class):
		return leafImplements(class, declared)
	case isKnownClass(declared):
		return false
	}
	o, _ := v.Node.(*stream.Object)
	kind := f.Kind(v)
	switch {
	case kind == view.Object:
		return true
	case kind == view.Leaf: // an enum
		return !strings.HasPrefix(declared, "java.") || implementations[declared] == nil && !takesAnyCollection(declared)
	case takesAnyCollection(declared):
		return kind == view.List
	case implementations[declared] == nil:
		return declared == "java.lang.Cloneable" || !strings.HasPrefix(class, "java.")
	}
	want, have := f.info(implementations[declared]).collection, f.collectionOf(f.core(o))
	sorted := want.form == sortedSet || want.form == sortedMap
	return want.kind == kind && (kind == view.Map || want.unique == (have.unique || f.collectionOf(o).unique)) && (!sorted || want.form == have.form)
}

// isKnownClass reports whether declared is known not to be an interface.
func isKnownClass(declared string) bool {
	return descriptors[declared] != nil || view.IsLeafClass(declared) || isArrayName(declared) || primitiveCode(declared) != 0
}

func arrayMayImplement(class, declared string) bool {
	if !isArrayName(declared) {
		return declared == "java.lang.Cloneable"
	}
	have, want := typeName(class[1:]), typeName(declared[1:])
	switch {
	case primitiveCode(have) != 0 || primitiveCode(want) != 0:
		return false
	case takesAnything(want):
		return true
	case isArrayName(have):
		return arrayMayImplement(have, want)
	case view.IsLeafClass(have):
		return leafImplements(have, want)
	}
	return !view.IsLeafClass(want) && !isArrayName(want)
}

// leafImplements reports whether declared is a supertype of the leaf class.
func leafImplements(class, declared string) bool {
	timeClass, isTime := strings.CutPrefix(class, "java.time.")
	isOneOf := func(classes ...string) bool { return isTime && slices.Contains(classes, timeClass) }
	switch declared {
	case "java.lang.Comparable":
		return !strings.HasPrefix(class, concurrent) &&
			!slices.Contains([]string{view.BytesClass, classObjName, locale.Name, urlClass.Name}, class) && !isOneOf("Period", "ZoneRegion")
	case "java.lang.CharSequence":
		return class == view.StringClass || class == stringBuilder.Name || class == stringBuffer.Name
	case "java.lang.reflect.Type":
		return class == classObjName
	case "java.time.ZoneId":
		return isOneOf("ZoneRegion", "ZoneOffset")
	case "java.time.temporal.TemporalAmount":
		return isOneOf("Duration", "Period")
	case "java.time.temporal.Temporal":
		return isTime && !isOneOf("Duration", "Period", "ZoneRegion", "ZoneOffset", "MonthDay")
	case "java.time.temporal.TemporalAccessor":
		return isTime && !isOneOf("Duration", "Period", "ZoneRegion")
	case "java.time.chrono.ChronoLocalDate", "java.time.chrono.ChronoLocalDateTime", "java.time.chrono.ChronoZonedDateTime":
		return isOneOf(strings.TrimPrefix(declared, "java.time.chrono.Chrono"))
	}
	return takesAnything(declared) || descriptors[class].Is(declared)
}
