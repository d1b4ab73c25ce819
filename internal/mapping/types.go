package mapping

import (
	"encoding"
	"reflect"
	"sync"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A form is the way in which a Go type is mapped.
type form uint8

const (
	formNone form = iota
	formBool
	formInt
	formUint
	formFloat
	formString
	formBytes
	formAtom // a type that view.ScalarOf knows
	formText // an encoding.TextMarshaler or TextUnmarshaler
	formPointer
	formInterface
	formList
	formSetMap // map[T]struct{}
	formMap
	formStruct
	formRaw
	formEntries // java.Map
	formObject  // java.Object
	formBuilder
)

// goType is what the mapping needs to know of a Go type, worked out once.
type goType struct {
	reflect.Type
	form      form
	class     string // a leaf's default class
	enum      bool
	set       bool
	elem, key *goType
	object    *structType
}

var (
	goTypes   sync.Map // reflect.Type to *goType, complete ones only
	compiling sync.Mutex

	anyType = typeOf(reflect.TypeFor[any]())

	specialForms = map[reflect.Type]form{
		reflect.TypeFor[java.Raw]():     formRaw,
		reflect.TypeFor[java.Map]():     formEntries,
		reflect.TypeFor[java.Object]():  formObject,
		reflect.TypeFor[view.Builder](): formBuilder,
	}

	// Java has no unsigned types, so those take the next wider one.
	basicForms = map[reflect.Kind]struct {
		form  form
		class string
	}{
		reflect.Bool:    {formBool, view.BooleanClass},
		reflect.Int8:    {formInt, view.ByteClass},
		reflect.Int16:   {formInt, view.ShortClass},
		reflect.Int32:   {formInt, view.IntegerClass},
		reflect.Int:     {formInt, view.IntegerClass},
		reflect.Int64:   {formInt, view.LongClass},
		reflect.Uint8:   {formUint, view.ShortClass},
		reflect.Uint16:  {formUint, view.IntegerClass},
		reflect.Uint32:  {formUint, view.LongClass},
		reflect.Uint:    {formUint, view.LongClass},
		reflect.Uint64:  {formUint, view.LongClass},
		reflect.Float32: {formFloat, view.FloatClass},
		reflect.Float64: {formFloat, view.DoubleClass},
		reflect.String:  {formString, view.StringClass},
	}
)

func typeOf(t reflect.Type) *goType {
	if known, ok := goTypes.Load(t); ok {
		return known.(*goType)
	}
	compiling.Lock()
	defer compiling.Unlock()
	c := compiler{}
	result := c.compile(t)
	for t, compiled := range c {
		if compiled.object != nil {
			compiled.object.declareFields(t)
		}
		defer goTypes.Store(t, compiled) // once all are complete
	}
	return result
}

// A compiler holds the types under way, which may refer to each other.
type compiler map[reflect.Type]*goType

func (c compiler) compile(t reflect.Type) *goType {
	if known, ok := goTypes.Load(t); ok {
		return known.(*goType)
	}
	if begun := c[t]; begun != nil {
		return begun
	}
	g := &goType{Type: t, form: specialForms[t]}
	c[t] = g
	basic, isBasic := basicForms[t.Kind()]
	switch atomClass := view.ClassOf(t); {
	case g.form != formNone:
	case atomClass != "" || t == reflect.TypeFor[java.Enum]():
		g.form, g.class = formAtom, atomClass
	case isBasic:
		g.form, g.class = basic.form, basic.class
		if g.enum = g.form == formString && implements[java.EnumType](t); g.enum {
			g.class = reflect.New(t).Interface().(java.EnumType).JavaEnum()
		}
	case t.Kind() == reflect.Pointer:
		g.form, g.elem = formPointer, c.compile(t.Elem())
	case t.Kind() == reflect.Interface:
		g.form = formInterface
	case isText(t):
		g.form, g.class = formText, view.StringClass
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		g.form, g.elem, g.set = formList, c.compile(t.Elem()), implements[interface{ JavaSet() }](t)
		if t.Elem().Kind() == reflect.Uint8 {
			g.form, g.class = formBytes, view.BytesClass
		}
	case t.Kind() == reflect.Map && t.Elem() == reflect.TypeFor[struct{}]():
		g.form, g.elem, g.set = formSetMap, c.compile(t.Key()), true
	case t.Kind() == reflect.Map:
		g.form, g.key, g.elem = formMap, c.compile(t.Key()), c.compile(t.Elem())
	case t.Kind() == reflect.Struct:
		g.form = formStruct
		g.object = c.compileStruct(t)
	}
	return g
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// isText reports whether t stands for text, as UUID and decimal libraries' types do.
// A struct with fields of its own does not, whatever methods it has.
func isText(t reflect.Type) bool {
	if !implements[encoding.TextMarshaler](t) && !implements[encoding.TextUnmarshaler](t) {
		return false
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.IsExported() && !field.Anonymous || field.Type == classType {
				return false
			}
		}
	}
	return true
}

func (g *goType) isLeaf() bool { return g.form >= formBool && g.form <= formText }

func (g *goType) pointsToStruct() bool { return g.form == formPointer && g.elem.form == formStruct }

// maxExpected bounds the room that is made for a list's pointers, which may all be the same.
const maxExpected = 1 << 14
