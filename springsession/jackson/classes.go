package jackson

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

const (
	timePackage     = "java.time."
	securityPackage = "org.springframework.security."

	objectClass     = "java.lang.Object"
	arrayListClass  = "java.util.ArrayList"
	hashSetClass    = "java.util.HashSet"
	hashMapClass    = "java.util.HashMap"
	bigIntegerClass = "java.math.BigInteger"
	decimalClass    = "java.math.BigDecimal"
	dateClass       = "java.util.Date"
	calendarClass   = "java.util.GregorianCalendar"
	localeClass     = "java.util.Locale"
	instantClass    = timePackage + "Instant"
	durationClass   = timePackage + "Duration"
	zoneClass       = timePackage + "ZoneId"
)

// The JDK classes that Spring Security admits in every release with Jackson 2, and besides with Jackson 3.
var (
	admitted2 = []string{
		arrayListClass, hashMapClass, dateClass, "java.util.TreeMap",
		"java.util.Collections$EmptyList", "java.util.Collections$EmptyMap", "java.util.Collections$SingletonList",
		"java.util.Collections$UnmodifiableRandomAccessList", "java.util.Collections$UnmodifiableSet",
	}
	admitted3 = []string{
		hashSetClass, instantClass, durationClass, "java.util.LinkedHashSet", "java.util.LinkedHashMap",
		"java.util.Arrays$ArrayList", "java.util.Collections$UnmodifiableMap",
	}
)

// concreteClasses are the classes that stand in for the interfaces a tag may name.
var concreteClasses = map[string]string{
	"java.util.List":         arrayListClass,
	"java.util.Set":          hashSetClass,
	"java.util.SortedSet":    "java.util.TreeSet",
	"java.util.NavigableSet": "java.util.TreeSet",
	"java.util.Queue":        "java.util.LinkedList",
	"java.util.Deque":        "java.util.LinkedList",
	"java.util.Map":          hashMapClass,
	"java.util.SortedMap":    "java.util.TreeMap",
	"java.util.NavigableMap": "java.util.TreeMap",

	"java.util.concurrent.ConcurrentMap": "java.util.concurrent.ConcurrentHashMap",
	"java.util.Calendar":                 calendarClass,

	// These say nothing.
	objectClass: "", "java.io.Serializable": "", "java.lang.Number": "", "java.lang.CharSequence": "",
	"java.lang.Comparable": "", "java.lang.Iterable": "", "java.util.Collection": "",

	"boolean": view.BooleanClass, "byte": view.ByteClass, "short": view.ShortClass, "char": view.CharacterClass,
	"int": view.IntegerClass, "long": view.LongClass, "float": view.FloatClass, "double": view.DoubleClass,
}

// concrete returns the class to write where the given one is declared, or "" if any will do.
func concrete(declared string) string {
	if class, ok := concreteClasses[declared]; ok {
		return class
	}
	return declared
}

var primitiveLetters = map[string]string{
	"Z": "boolean", "B": "byte", "S": "short", "C": "char", "I": "int", "J": "long", "F": "float", "D": "double",
}

// elementClass returns the element type of an array class, otherwise "".
func elementClass(class string) string {
	switch element, isArray := strings.CutPrefix(class, "["); {
	case !isArray:
		return ""
	case strings.HasPrefix(element, "["):
		return element
	case strings.HasPrefix(element, "L"):
		return strings.TrimSuffix(element[1:], ";")
	default:
		return primitiveLetters[element]
	}
}

// isClassName reports whether name can be a class's. If strict, it must also follow
// the convention of a package in lower case and a capital after the last dot.
func isClassName(name string, strict bool) bool {
	if element := elementClass(name); element != "" {
		return true
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '$' && r != '_'
	}) {
		return false
	}
	dot := strings.LastIndexByte(name, '.')
	return !strict || dot > 0 && dot+1 < len(name) && unicode.IsLower(rune(name[0])) && unicode.IsUpper(rune(name[dot+1]))
}

// isExtensible reports whether a leaf's class is not final. Such a leaf has a
// type id even as the whole value, or where a property declares its class.
func isExtensible(class string) bool {
	return class == dateClass || class == decimalClass || class == bigIntegerClass || class == calendarClass ||
		class == zoneClass || strings.HasPrefix(class, "java.sql.") || strings.HasPrefix(class, "java.util.concurrent.atomic.")
}

// isNative reports whether JSON's own types stand for the class, so that it never needs a type id.
func isNative(class string) bool {
	return class == view.StringClass || class == view.IntegerClass || class == view.DoubleClass || class == view.BooleanClass
}

// isNumberBox reports whether a leaf of the class keeps its value, though not its class, without a type id.
func isNumberBox(class string) bool {
	return class == view.LongClass || class == view.ShortClass || class == view.ByteClass || class == view.FloatClass
}

// taught reports whether [Options.Allow] names the class.
func (s *Serializer) taught(class string) bool {
	return slices.ContainsFunc(s.allow, func(name string) bool {
		return name == class || strings.HasSuffix(name, ".") && strings.HasPrefix(class, name)
	})
}

// admits reports whether Java accepts the class as a type id.
func (s *Serializer) admits(class string) bool {
	// The resource server's classes are the ones of Spring Security's that have no JSON form.
	own := strings.HasPrefix(class, securityPackage) && !strings.HasPrefix(class, securityPackage+"oauth2.server.resource.")
	return !s.secured || own || slices.Contains(admitted2, class) || s.jackson3 && slices.Contains(admitted3, class) || s.taught(class)
}

func (s *Serializer) checkID(class string) error {
	if s.admits(class) {
		return nil
	}
	return fmt.Errorf("%q is not on Spring Security's allow-list, so Java could not read the session; "+
		"if the application admits it, name it in jackson.Options.Allow", class)
}

// HasSecurityModules tells package security whether Java can read its classes back.
func (f format) HasSecurityModules() bool { return f.secured }
