package view

import (
	"encoding"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// The leaf classes that this package tells apart by name.
const (
	bigIntegerClass     = "java.math.BigInteger"
	bigDecimalClass     = "java.math.BigDecimal"
	uuidClass           = "java.util.UUID"
	typeClass           = "java.lang.Class"
	uriClass            = "java.net.URI"
	urlClass            = "java.net.URL"
	instantClass        = "java.time.Instant"
	timestampClass      = "java.sql.Timestamp"
	zonedClass          = "java.time.ZonedDateTime"
	offsetDateTimeClass = "java.time.OffsetDateTime"
	localDateClass      = "java.time.LocalDate"
	localTimeClass      = "java.time.LocalTime"
	localDateTimeClass  = "java.time.LocalDateTime"
	offsetTimeClass     = "java.time.OffsetTime"
	yearClass           = "java.time.Year"
	yearMonthClass      = "java.time.YearMonth"
	monthDayClass       = "java.time.MonthDay"
	periodClass         = "java.time.Period"
	durationClass       = "java.time.Duration"
	zoneRegionClass     = "java.time.ZoneRegion"
	zoneOffsetClass     = "java.time.ZoneOffset"
)

var (
	errKind = errors.New("they are different kinds of value")
	errText = errors.New("the text is not a valid value of the class")
)

// A converter converts s to the given class, one of those that it is listed for.
type converter func(s Scalar, class string) (Scalar, error)

var converters = map[string]converter{
	BooleanClass: toBool,
	"java.util.concurrent.atomic.AtomicBoolean": toBool,

	ByteClass:    toInt(math.MinInt8, math.MaxInt8),
	ShortClass:   toInt(math.MinInt16, math.MaxInt16),
	IntegerClass: toInt(math.MinInt32, math.MaxInt32),
	LongClass:    toInt(math.MinInt64, math.MaxInt64),

	"java.util.concurrent.atomic.AtomicInteger": toInt(math.MinInt32, math.MaxInt32),
	"java.util.concurrent.atomic.AtomicLong":    toInt(math.MinInt64, math.MaxInt64),

	CharacterClass:  toChar,
	yearClass:       toYear,
	FloatClass:      toFloat,
	DoubleClass:     toFloat,
	bigIntegerClass: toBigInteger,
	bigDecimalClass: toBigDecimal,

	StringClass:               toString,
	"java.lang.StringBuilder": toString,
	"java.lang.StringBuffer":  toString,
	"java.util.Locale":        toLocale,

	BytesClass: toBytes,
	uuidClass:  toValue[java.UUID],
	typeClass:  toType,
	uriClass:   toURL,
	urlClass:   toURL,

	"java.util.Date":    toDate,
	"java.sql.Date":     toDate,
	"java.sql.Time":     toDate,
	timestampClass:      toDate,
	instantClass:        toInstant,
	zonedClass:          toZoned,
	offsetDateTimeClass: toZoned,
	localDateClass:      toLocal,
	localDateTimeClass:  toLocal,
	localTimeClass:      toValue[java.LocalTime],
	offsetTimeClass:     toValue[java.OffsetTime],
	yearMonthClass:      toValue[java.YearMonth],
	monthDayClass:       toValue[java.MonthDay],
	periodClass:         toValue[java.Period],
	durationClass:       toDuration,
	"java.time.ZoneId":  toZone,
	zoneRegionClass:     toZone,
	zoneOffsetClass:     toZone,
}

var boxes = map[string]string{
	"boolean": BooleanClass, "byte": ByteClass, "short": ShortClass, "char": CharacterClass,
	"int": IntegerClass, "long": LongClass, "float": FloatClass, "double": DoubleClass,
}

// IsLeafClass reports whether class names a primitive, or a JDK class other than an
// enum whose values are Leaves.
func IsLeafClass(class string) bool { return converters[class] != nil || boxes[class] != "" }

// Convert returns s as a valid value of class, or an error: it never rounds or cuts.
// A primitive's name stands for its box, and "" for s's own class. Any other name that
// is not [IsLeafClass] is taken for an enum's, so pass one only if it may be.
//
// The result has that class, except that an offset is a java.time.ZoneOffset whichever
// class of zone was asked for. It may share its Atom with s.
func Convert(s Scalar, class string) (Scalar, error) {
	if class == "" {
		if class = s.Class; class == "" {
			return s, nil
		}
	}
	convert := converters[class]
	if convert == nil {
		convert = toEnum
		if box := boxes[class]; box != "" {
			class, convert = box, converters[box]
		}
	}
	result, err := convert(s, class)
	if err != nil {
		return Scalar{}, err
	}
	return result, nil
}

func atom(class string, value any) Scalar { return Scalar{Type: Atom, Class: class, Atom: value} }

func toBool(s Scalar, class string) (Scalar, error) {
	if s.Type != Bool {
		return s, errKind
	}
	s.Class = class
	return s, nil
}

func toBytes(s Scalar, class string) (Scalar, error) {
	if _, ok := s.Atom.([]byte); !ok {
		return s, errKind
	}
	return atom(class, s.Atom), nil
}

func toEnum(s Scalar, class string) (Scalar, error) {
	switch {
	case s.Type != Text && s.Type != Enum:
		return s, errKind
	case s.Type == Enum && s.Class != class && s.Class != "":
		return s, errors.New("they are different classes")
	case s.Text == "":
		return s, errors.New("an enum constant's name cannot be empty")
	}
	return Scalar{Type: Enum, Class: class, Text: s.Text}, nil
}

func toString(s Scalar, class string) (Scalar, error) {
	text, err := textOf(s)
	return Scalar{Type: Text, Class: class, Text: text}, err
}

func toLocale(s Scalar, class string) (Scalar, error) {
	if s.Type != Text {
		return s, errKind
	}
	if s.Text != "" && !isLanguageTag(s.Text) {
		return s, errors.New(`a Locale needs a language tag such as "en-US"`)
	}
	return Scalar{Type: Text, Class: class, Text: s.Text}, nil
}

func isLanguageTag(text string) bool {
	for subtag := range strings.SplitSeq(text, "-") {
		if subtag == "" || len(subtag) > 8 || strings.Trim(subtag, letters+digits) != "" {
			return false
		}
	}
	language, _, _ := strings.Cut(text, "-")
	return strings.Trim(language, letters) == ""
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

func toChar(s Scalar, class string) (Scalar, error) {
	if s.Type != Text {
		return toInt(0, math.MaxUint16)(s, class)
	}
	var c java.Char
	if c.UnmarshalText([]byte(s.Text)) != nil {
		return s, errors.New("a Character holds exactly one UTF-16 unit")
	}
	return Scalar{Type: Int, Class: class, Int: int64(c)}, nil
}

func toYear(s Scalar, class string) (Scalar, error) {
	if s.Type == Text {
		year, err := strconv.ParseInt(s.Text, 10, 64)
		if err != nil {
			return s, errText
		}
		s = Scalar{Type: Int, Int: year}
	}
	return toInt(-maxYear, maxYear)(s, class)
}

func toType(s Scalar, class string) (Scalar, error) {
	if name, ok := s.Atom.(java.Type); ok {
		s = Scalar{Type: Text, Text: string(name)}
	}
	return toValue[java.Type](s, class)
}

// toValue converts to a value type of package java, from itself or its text.
func toValue[T any](s Scalar, class string) (Scalar, error) {
	if s.Type == Text {
		var value T
		if any(&value).(encoding.TextUnmarshaler).UnmarshalText([]byte(s.Text)) != nil {
			return s, errText
		}
		return atom(class, value), nil
	}
	if _, ok := s.Atom.(T); !ok {
		return s, errKind
	}
	if v, ok := s.Atom.(interface{ IsValid() bool }); ok && !v.IsValid() {
		return s, errImpossible
	}
	return atom(class, s.Atom), nil
}
