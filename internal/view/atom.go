package view

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/url"
	"reflect"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

var atomClasses = map[reflect.Type]string{
	reflect.TypeFor[time.Time]():          instantClass,
	reflect.TypeFor[time.Duration]():      durationClass,
	reflect.TypeFor[*time.Location]():     zoneRegionClass,
	reflect.TypeFor[big.Int]():            bigIntegerClass,
	reflect.TypeFor[*big.Int]():           bigIntegerClass,
	reflect.TypeFor[url.URL]():            uriClass,
	reflect.TypeFor[*url.URL]():           uriClass,
	reflect.TypeFor[java.Char]():          CharacterClass,
	reflect.TypeFor[java.UUID]():          uuidClass,
	reflect.TypeFor[java.Decimal]():       bigDecimalClass,
	reflect.TypeFor[java.LocalDate]():     localDateClass,
	reflect.TypeFor[java.LocalTime]():     localTimeClass,
	reflect.TypeFor[java.LocalDateTime](): localDateTimeClass,
	reflect.TypeFor[java.OffsetTime]():    offsetTimeClass,
	reflect.TypeFor[java.YearMonth]():     yearMonthClass,
	reflect.TypeFor[java.MonthDay]():      monthDayClass,
	reflect.TypeFor[java.Period]():        periodClass,
	reflect.TypeFor[java.Type]():          typeClass,
}

// ClassOf returns the class that the atom type t is written as by default, or "" if
// t is not one.
func ClassOf(t reflect.Type) string { return atomClasses[t] }

// atomAt returns the atom that p points to, and its default class.
func atomAt(p any) (reflect.Value, string, error) {
	if v := reflect.ValueOf(p); v.Kind() == reflect.Pointer && !v.IsNil() {
		if class := ClassOf(v.Type().Elem()); class != "" {
			return v.Elem(), class, nil
		}
	}
	return reflect.Value{}, "", fmt.Errorf("a %T does not point to a leaf", p)
}

// ScalarOf returns the atom or [java.Enum] that p points to. The result may share
// memory with it, and is not checked until it is given to [Convert].
func ScalarOf(p any) (Scalar, error) {
	v, class, err := atomAt(p)
	if enum, ok := p.(*java.Enum); ok && enum != nil {
		return Scalar{Type: Enum, Class: enum.Class, Text: enum.Name}, nil
	}
	if err != nil {
		return Scalar{}, err
	}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return Scalar{}, errors.New("the pointer is nil")
	}
	switch p := p.(type) {
	case *java.Char:
		return Scalar{Type: Int, Class: class, Int: int64(*p)}, nil
	case *big.Int, *url.URL:
		return atom(class, p), nil
	case **time.Location:
		if Region(*p) == "" {
			class = zoneOffsetClass
		}
	}
	return atom(class, v.Interface()), nil
}

// Store converts s to the atom or [java.Enum] that p points to, and copies it there.
// A time keeps its zone. After an error, *p is as it was.
func Store(s Scalar, p any) error {
	switch p := p.(type) {
	case *time.Time:
		t, err := timeOf(s)
		if err == nil {
			*p = t
		}
		return err
	case *java.Enum:
		switch s.Type {
		case Enum:
			*p = java.Enum{Class: s.Class, Name: s.Text}
		case Text:
			*p = java.Enum{Name: s.Text}
		default:
			return errKind
		}
		return nil
	}
	dst, class, err := atomAt(p)
	if err != nil {
		return err
	}
	if class == uriClass {
		s, err = goURL(s)
	} else {
		s, err = Convert(s, class)
	}
	if err != nil {
		return err
	}
	value := reflect.ValueOf(Natural(s))
	if value.Type() != dst.Type() {
		value = value.Elem() // a big.Int or url.URL
	}
	dst.Set(value)
	return nil
}

// goURL returns s as a *url.URL, which need not follow Java's rules.
func goURL(s Scalar) (Scalar, error) {
	if _, ok := s.Atom.(*url.URL); ok {
		return s, nil
	}
	if s.Type != Text {
		return s, errKind
	}
	if u := exactURL(s.Text); u != nil {
		return atom(s.Class, u), nil
	}
	return s, errors.New("a url.URL cannot hold the text exactly; read it into a string")
}

// Natural returns s as the Go type that suits its class best. The result shares
// nothing with s that can be changed.
func Natural(s Scalar) any {
	switch s.Type {
	case Bool:
		return s.Int != 0
	case Int:
		return naturalInt(s)
	case Float:
		if s.Class == FloatClass {
			return float32(s.Float)
		}
		return s.Float
	case Text:
		return s.Text
	case Enum:
		return java.Enum{Class: s.Class, Name: s.Text}
	}
	switch v := s.Atom.(type) {
	case []byte:
		return append([]byte{}, v...)
	case *big.Int:
		return new(big.Int).Set(v)
	case java.Decimal:
		return java.Decimal{Unscaled: new(big.Int).Set(unscaled(v)), Scale: v.Scale}
	case *url.URL:
		return new(*v)
	}
	return s.Atom
}

func naturalInt(s Scalar) any {
	switch s.Class {
	case ByteClass:
		return int8(s.Int)
	case ShortClass:
		return int16(s.Int)
	case CharacterClass:
		return java.Char(s.Int)
	case IntegerClass, yearClass, "java.util.concurrent.atomic.AtomicInteger":
		return int32(s.Int)
	}
	return s.Int
}

// Identical reports whether a and b are the same value of the same class. NaN is
// itself, and the two zeros differ. Times must agree in instant and offset, and in
// region if both have one; decimals in value and scale.
func Identical(a, b Scalar) bool {
	if a.Type != b.Type || a.Class != b.Class {
		return false
	}
	switch a.Type {
	case Bool, Int:
		return a.Int == b.Int
	case Float:
		return math.Float64bits(a.Float) == math.Float64bits(b.Float) || math.IsNaN(a.Float) && math.IsNaN(b.Float)
	case Text, Enum:
		return a.Text == b.Text
	}
	return reflect.TypeOf(a.Atom) == reflect.TypeOf(b.Atom) && identicalAtoms(a.Atom, b.Atom)
}

// identicalAtoms compares two atoms of one type.
func identicalAtoms(a, b any) bool {
	switch a := a.(type) {
	case []byte:
		return bytes.Equal(a, b.([]byte))
	case *big.Int:
		return a.Cmp(b.(*big.Int)) == 0
	case java.Decimal:
		b := b.(java.Decimal)
		return a.Scale == b.Scale && unscaled(a).Cmp(unscaled(b)) == 0
	case *url.URL:
		return a.String() == b.(*url.URL).String()
	case *time.Location:
		return zoneText(a) == zoneText(b.(*time.Location))
	case time.Time:
		b := b.(time.Time)
		if !a.Round(0).Equal(b) || wallClock(a) != wallClock(b) {
			return false
		}
		return a.Location() == b.Location() || sameOrNone(Region(a.Location()), Region(b.Location()))
	}
	return a == b
}

func sameOrNone(a, b string) bool { return a == b || a == "" || b == "" }
