package structgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser"
)

const (
	rawType = "java.Raw"
	urlType = "*url.URL"
)

// A leaf is the Go type for a class of the JDK. With tagged, Go writes that type as another class by default.
type leaf struct {
	goType string
	tagged bool
}

var leaves = map[string]leaf{
	view.BooleanClass: {"bool", false}, view.ByteClass: {"int8", false}, view.ShortClass: {"int16", false},
	view.CharacterClass: {"java.Char", false}, view.IntegerClass: {"int32", false}, view.LongClass: {"int64", false},
	view.FloatClass: {"float32", false}, view.DoubleClass: {"float64", false},
	view.StringClass: {"string", false}, view.BytesClass: {"[]byte", false},

	"java.lang.StringBuilder": {"string", true}, "java.lang.StringBuffer": {"string", true}, "java.util.Locale": {"string", true},
	"java.math.BigInteger": {"*big.Int", false}, "java.math.BigDecimal": {"java.Decimal", false},
	"java.util.UUID": {"java.UUID", false}, "java.lang.Class": {"java.Type", false},
	"java.net.URI": {urlType, false}, "java.net.URL": {urlType, true},

	"java.util.concurrent.atomic.AtomicBoolean": {"bool", true},
	"java.util.concurrent.atomic.AtomicInteger": {"int32", true},
	"java.util.concurrent.atomic.AtomicLong":    {"int64", true},

	"java.time.Instant": {"time.Time", false}, "java.util.Date": {"time.Time", true},
	"java.sql.Date": {"time.Time", true}, "java.sql.Time": {"time.Time", true}, "java.sql.Timestamp": {"time.Time", true},
	"java.time.ZonedDateTime": {"time.Time", true}, "java.time.OffsetDateTime": {"time.Time", true},
	"java.time.LocalDate": {"java.LocalDate", false}, "java.time.LocalTime": {"java.LocalTime", false},
	"java.time.LocalDateTime": {"java.LocalDateTime", false}, "java.time.OffsetTime": {"java.OffsetTime", false},
	"java.time.Year": {"int32", true}, "java.time.YearMonth": {"java.YearMonth", false}, "java.time.MonthDay": {"java.MonthDay", false},
	"java.time.Duration": {"time.Duration", false}, "java.time.Period": {"java.Period", false},
	"java.time.ZoneId": {"*time.Location", false}, "java.time.ZoneRegion": {"*time.Location", false},
	"java.time.ZoneOffset": {"*time.Location", false},
}

// primitives gives the Go type for a primitive's name, and for its letter in the name of an array.
var primitives, primitiveNames = map[string]string{
	"boolean": "bool", "byte": "int8", "short": "int16", "char": "java.Char",
	"int": "int32", "long": "int64", "float": "float32", "double": "float64",
}, map[string]string{"Z": "boolean", "B": "byte", "S": "short", "C": "char", "I": "int", "J": "long", "F": "float", "D": "double"}

// A goType is the Go type for a place.
type goType struct {
	code  string
	class string // what a tag must ask for, or ""
}

var raw = goType{code: rawType}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// only returns the one name in s, or "".
func (s set) only() string {
	if len(s) != 1 {
		return ""
	}
	return sorted(s)[0]
}

func (p *place) classes() []string {
	return slices.Concat(sorted(p.leaves), sorted(p.enums), sorted(p.objects), sorted(p.lists), sorted(p.maps))
}

func (t goType) nullable(null bool) goType {
	if null && t != raw && t.code != "any" && t.code[0] != '*' {
		t.code = "*" + t.code
	}
	return t
}

// fieldType is typeOf for a struct's field, where Go's numbers are primitives and pointers to them boxes.
func (f *file) fieldType(p *place) goType {
	declared := p.declared.only()
	t := f.typeOf(p, declared)
	if p.json {
		// A bean's property does not say whether it is an int or a long.
		if strings.TrimPrefix(t.code, "*") == "int32" && t.class == "" {
			t.code = strings.Replace(t.code, "32", "64", 1)
		}
		return t
	}
	return t.nullable(primitives[declared] == "" && t.class == "" && slices.Contains(slices.Collect(maps.Values(primitives)), t.code))
}

// typeOf returns a type that reads all that p held, and writes it again as Java expects it.
func (f *file) typeOf(p *place, declared string) goType {
	if code := primitives[declared]; code != "" {
		return goType{code: code}
	}
	if p == nil {
		p = new(place)
	}
	var t goType
	switch n := len(p.classes()); {
	case p.opaque:
		return raw
	case n == 0:
		return f.declaredType(declared).nullable(p.null)
	case n == len(p.leaves):
		t = leafType(p, declared)
	case n == 1 && len(p.enums) == 1:
		t = f.enumType(p.enums.only())
	case n == len(p.leaves)+len(p.enums):
		t = mixedType(p)
	case n == 1 && len(p.objects) == 1:
		t = f.objectType(p.objects.only())
	case n == len(p.lists):
		t = f.listType(p, declared)
	case n == len(p.maps):
		t = f.mapType(p, declared)
	default:
		return raw
	}
	if t.class != "" && !fitsTag(t.class) {
		return raw
	}
	return t.nullable(p.null)
}

// declaredType is for a place where no value was seen.
func (f *file) declaredType(class string) goType {
	switch l, isLeaf := leaves[class]; {
	case isLeaf && l.tagged:
		return goType{l.goType, class}
	case isLeaf:
		return goType{code: l.goType}
	case f.enums[class] != nil:
		return f.enumType(class)
	case f.classes[class] != nil && !f.extended[class]:
		return f.objectType(class)
	}
	return raw
}

func leafType(p *place, declared string) goType {
	codes := set{}
	for class := range p.leaves {
		codes.add(leaves[class].goType)
	}
	class := p.leaves.only()
	if class == "" && codes.only() != "" && codes[leaves[declared].goType] {
		class = declared // such as a Date that is sometimes a Timestamp
	}
	switch {
	case leaves[class].tagged:
		return goType{codes.only(), class}
	case class != "":
		return goType{code: codes.only()}
	case p.json && len(p.leaves) == 2 && p.leaves[view.IntegerClass] && p.leaves[view.LongClass]:
		return goType{code: "int64"}
	}
	return mixedType(p)
}

// mixedType is for leaves of several classes, which an any keeps if each is its Go type's default.
func mixedType(p *place) goType {
	for class := range p.leaves {
		if leaves[class].tagged {
			return raw
		}
	}
	return goType{code: "any"}
}

func (f *file) enumType(class string) goType {
	f.need(declaration{class, true})
	return goType{code: f.names[declaration{class, true}]}
}

func (f *file) objectType(class string) goType {
	if isJDK(class) || !f.declarable(class) {
		return raw
	}
	f.need(declaration{class: class})
	return goType{code: "*" + f.names[declaration{class: class}]}
}

// partType is for elements, keys and values, which no tag can give a class.
func (f *file) partType(p *place, component string) string {
	t := f.typeOf(p, component)
	if t.class != "" && t.class != component && !standsForInterface(t.class) {
		return rawType
	}
	return t.code
}

// standsForInterface reports whether Java code knows a collection of this class only as a List, Set or Map.
func standsForInterface(class string) bool {
	return slices.Contains([]string{"java.util.List", "java.util.Set", "java.util.Map", "java.util.Arrays$ArrayList"}, class) ||
		strings.HasPrefix(class, "java.util.Collections$") && !strings.Contains(class, "Sorted") && !strings.Contains(class, "Navigable")
}

func (f *file) listType(p *place, declared string) goType {
	class := cmp.Or(p.lists.only(), declared)
	if component, isArray := strings.CutPrefix(class, "["); isArray {
		if name, ok := strings.CutPrefix(component, "L"); ok {
			component = strings.TrimSuffix(name, ";")
		} else {
			component = cmp.Or(primitiveNames[component], component)
		}
		return goType{"[]" + f.partType(p.items, component), class}
	}
	sets := 0
	for seen := range p.lists {
		if !canWrite(seen, view.List) {
			return raw
		} else if strings.Contains(seen, "Set") {
			sets++
		}
	}
	code, usual := "[]"+f.partType(p.items, ""), "java.util.ArrayList"
	if sets == len(p.lists) {
		code, usual = "java.Set["+code[2:]+"]", "java.util.HashSet"
	}
	return collectionType(code, class, usual, view.List)
}

func (f *file) mapType(p *place, declared string) goType {
	for seen := range p.maps {
		if !canWrite(seen, view.Map) {
			return raw
		}
	}
	code := "java.Map"
	if p.keys != nil {
		key := f.partType(p.keys, "")
		byValue := slices.Contains([]string{"string", "bool", "int8", "int16", "int32", "int64", "java.Char", "java.UUID", "java.LocalDate"}, key)
		if !byValue && (key == rawType || key == "any" || len(p.keys.enums)+len(p.keys.objects) == 0) {
			return raw
		}
		code = "map[" + key + "]" + f.partType(p.items, "")
	}
	return collectionType(code, cmp.Or(p.maps.only(), declared), "java.util.HashMap", view.Map)
}

func collectionType(code, class, usual string, kind view.Kind) goType {
	if class == usual || class == "java.lang.Object" || !canWrite(class, kind) {
		class = ""
	}
	return goType{code, class}
}

// canWrite asks the library whether it makes new collections of a class.
func canWrite(class string, kind view.Kind) bool {
	switch {
	case !isJDK(class):
		return false
	case class == "java.util.EnumSet" || class == "java.util.EnumMap":
		return true // though no empty one
	}
	_, err := javaser.Marshal(view.Builder(func(format view.Format, _ view.Slot) (view.Value, error) {
		if kind == view.Map {
			return format.NewMap(nil, false, view.Slot{Class: class})
		}
		return format.NewList(nil, false, view.Slot{Class: class})
	}))
	return err == nil
}
