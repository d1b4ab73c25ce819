package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

var classType = reflect.TypeFor[java.Class]()

// A structType is a Go struct seen as a Java class.
type structType struct {
	levels     []*level       // one for each declared class, the topmost first; at least one
	fields     []*structField // of all levels, in that order
	className  []int          // the field tagged @class, if any
	hasKey     bool
	allPlain   bool // a new object of it holds nothing but plain fields
	unmarshals bool
	invalid    error // its tags make no sense
	unwritable error // it can be read and edited, but not written afresh
}

// A level is the part of a struct that stands for one class.
type level struct {
	class  view.Class
	index  []int
	fields []*structField
}

func (l *level) custom() bool { return l.class.WriteObject || l.class.Externalizable }

type structField struct {
	name   string // as Java would spell it
	goName string
	owner  string // set if a subclass has a field of the same name
	class  string // asked for by the tag
	tagged bool
	key    bool
	index  []int
	typ    *goType
	plain
}

func (f *structField) writesPlain() bool { return f.code != 0 && f.class == "" }

func (st *structType) class() *view.Class { return &st.levels[len(st.levels)-1].class }

func (c compiler) compileStruct(t reflect.Type) *structType {
	st := &structType{unmarshals: implements[java.Unmarshaler](t)}
	st.invalid = c.addLevel(st, t, nil)
	hidden := map[string]bool{}
	for _, l := range slices.Backward(st.levels) {
		own := map[string]bool{}
		for _, f := range l.fields {
			if own[f.name] {
				st.invalid = cmp.Or(st.invalid, fmt.Errorf("two fields stand for the Java field %s", f.name))
			} else if hidden[f.name] {
				f.owner = l.class.Name
			}
			own[f.name], hidden[f.name] = true, true
			st.hasKey = st.hasKey || f.key
		}
		st.fields = slices.Concat(l.fields, st.fields)
	}
	switch marshals := implements[java.Marshaler](t); {
	case marshals && !slices.ContainsFunc(st.levels, (*level).custom):
		st.unwritable = errors.New("it has a MarshalJava method: add writeObject or externalizable to the tag of its java.Class field")
	case len(st.fields) == 0 && t.NumField() > 0 && st.class().Name == "":
		st.unwritable = errors.New("it has no exported fields")
	}
	return st
}

func (c compiler) addLevel(st *structType, t reflect.Type, index []int) error {
	l := &level{index: index}
	err := c.addFields(st, l, t, index)
	st.levels = append(st.levels, l)
	return err
}

func (c compiler) addFields(st *structType, l *level, t reflect.Type, parent []int) error {
	for field := range t.Fields() {
		tag, index := field.Tag.Get("java"), slices.Concat(parent, field.Index)
		var err error
		switch embedded := field.Anonymous && tag == ""; {
		case field.Type == classType:
			err = parseClassTag(&l.class, tag)
		case embedded && field.Type.Kind() == reflect.Pointer:
			err = errors.New("embed the struct itself, not a pointer")
		case embedded && declaresClass(field.Type) && l.class.Super != nil:
			err = errors.New("a Java class has only one superclass")
		case embedded && declaresClass(field.Type):
			err = c.addLevel(st, field.Type, index)
			l.class.Super = st.class()
		case embedded && field.Type.Kind() == reflect.Struct && !isText(field.Type):
			err = c.addFields(st, l, field.Type, index)
		case !field.IsExported() || tag == "-":
		case tag == "@class" && field.Type.Kind() == reflect.String:
			st.className = index
		default:
			f := &structField{goName: field.Name, index: index, typ: c.compile(field.Type)}
			l.fields = append(l.fields, f)
			err = f.parseTag(tag)
		}
		if err != nil {
			return fmt.Errorf("field %s: %w", field.Name, err)
		}
	}
	return nil
}

func declaresClass(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Type == classType {
				return true
			}
		}
	}
	return false
}

func parseClassTag(class *view.Class, tag string) error {
	parts := strings.Split(tag, ",")
	if class.Name = strings.TrimSpace(parts[0]); class.Name == "" {
		return errors.New("a java.Class field needs a tag such as `java:\"com.shop.Cart,uid=1\"`")
	}
	for _, option := range parts[1:] {
		switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
		case "uid":
			uid, err := strconv.ParseInt(strings.TrimRight(value, "Ll"), 10, 64)
			if err != nil {
				return fmt.Errorf("uid=%s is not a decimal long", value)
			}
			class.UID, class.HasUID = uid, true
		case "record":
			class.HasUID = true
		case "writeObject":
			class.WriteObject = true
		case "externalizable":
			class.Externalizable = true
		default:
			return fmt.Errorf("unknown tag option %q", option)
		}
	}
	return nil
}

func (f *structField) parseTag(tag string) error {
	parts := strings.Split(tag, ",")
	f.name = strings.TrimSpace(parts[0])
	if f.tagged = f.name != ""; !f.tagged {
		f.name = javaName(f.goName)
	}
	for _, option := range parts[1:] {
		switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
		case "key":
			f.key = true
		case "class":
			f.class = value
		default:
			return fmt.Errorf("unknown tag option %q", option)
		}
	}
	return nil
}

// javaName lowers the first word of a Go name: Total is total, ID id and URLPath urlPath.
func javaName(goName string) string {
	runes := []rune(goName)
	n := max(slices.IndexFunc(append(runes, 0), func(r rune) bool { return !unicode.IsUpper(r) }), 1)
	if n > 1 && n < len(runes) && unicode.IsLower(runes[n]) && string(runes[n:]) != "s" {
		n--
	}
	return strings.ToLower(string(runes[:n])) + string(runes[n:])
}

// ambiguous reports whether Java could spell the field in two ways, as userId and
// userID. Java drops a field that it does not know without a word, so a new
// object must not rest on a guess.
func (f *structField) ambiguous() bool {
	afterUpper := false
	for _, r := range f.name {
		if afterUpper && unicode.IsUpper(r) {
			return !f.tagged
		}
		afterUpper = unicode.IsUpper(r)
	}
	return false
}

var primitiveNames = map[string]string{
	view.BooleanClass: "boolean", view.ByteClass: "byte", view.ShortClass: "short", view.CharacterClass: "char",
	view.IntegerClass: "int", view.LongClass: "long", view.FloatClass: "float", view.DoubleClass: "double",
}

// declareFields completes the classes, once the fields' own types are known.
func (st *structType) declareFields(t reflect.Type) {
	st.allPlain = !slices.ContainsFunc(st.levels, (*level).custom)
	for _, l := range st.levels {
		for _, f := range l.fields {
			f.plain = plainField(t, f)
			st.allPlain = st.allPlain && f.writesPlain()
			l.class.Fields = append(l.class.Fields, view.Field{
				Name: f.name, Owner: l.class.Name, Declared: cmp.Or(f.class, primitiveNames[f.typ.class]),
			})
			if f.ambiguous() {
				st.unwritable = cmp.Or(st.unwritable, f.spellingError())
			}
		}
	}
}

func (f *structField) spellingError() error {
	return fmt.Errorf("Java could spell field %s in several ways: add a tag such as `java:%q`", f.goName, f.name) //nolint:staticcheck // a proper noun
}

func fieldAt(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		v = v.Field(i)
	}
	return v
}

// match returns for each of the struct's fields the position of its Java field, or -1.
// The exact name wins over one in other letter case, and a subclass over its superclass.
func (st *structType) match(fields []view.Field, positions []int) ([]int, error) {
	for _, f := range st.fields {
		found, exact, rivals := -1, false, false
		for i := range fields {
			switch candidate := &fields[i]; {
			case f.owner != "" && candidate.Owner != f.owner:
			case candidate.Name == f.name:
				found, exact = i, true
			case !exact && strings.EqualFold(candidate.Name, f.name):
				rivals = rivals || found >= 0 && fields[found].Name != candidate.Name
				found = i
			}
		}
		if rivals && !exact {
			return nil, fmt.Errorf("several Java fields differ from %s only in letter case: name one in a tag", f.goName)
		}
		positions = append(positions, found)
	}
	return positions, nil
}
