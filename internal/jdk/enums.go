package jdk

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// An enumCache holds what one call has made for names that come with the values.
type enumCache struct {
	constants   []constant               // the first few, which are then written as references
	descriptors map[string]*stream.Class // of enums and arrays
}

type constant struct {
	class, name string
	node        *stream.Enum
}

func (c *enumCache) descriptor(name string, describe func() (*stream.Class, error)) (*stream.Class, error) {
	if known := c.descriptors[name]; known != nil {
		return known, nil
	}
	class, err := describe()
	if err == nil {
		if c.descriptors == nil {
			c.descriptors = map[string]*stream.Class{}
		}
		c.descriptors[name] = class
	}
	return class, err
}

func (c *enumCache) find(class, name string) *stream.Enum {
	for i := range c.constants {
		if known := &c.constants[i]; known.name == name && known.class == class {
			return known.node
		}
	}
	return nil
}

// newEnum makes the constant s for a place of the type declared.
func (f *Format) newEnum(s view.Scalar, declared string) (v view.Value, err error) {
	if known := f.enums.find(s.Class, s.Text); known != nil {
		v.Node = known
	} else {
		class := descriptors[s.Class]
		if s.Class == "" || isArrayName(s.Class) || view.IsLeafClass(s.Class) || class != nil && class.Super != enumClass {
			return null, errors.New("an enum constant needs the name of its enum's class")
		}
		if class == nil {
			class, _ = f.enums.descriptor(s.Class, func() (*stream.Class, error) {
				return &stream.Class{Name: encodeName(s.Class), Flags: enumFlag, Super: enumClass}, nil
			})
		}
		if v, err = f.constantOf(class, s); err != nil {
			return null, err
		}
	}
	return v, f.checkAssignable(v, declared, null)
}

// constantOf makes the constant of an enum that s, a Text or an Enum, names.
func (f *Format) constantOf(class *stream.Class, s view.Scalar) (view.Value, error) {
	name := f.info(class).name
	if view.IsLeafClass(name) {
		return null, errMalformed
	}
	s, err := view.Convert(s, name)
	if err != nil {
		return null, err
	}
	if known := f.enums.find(name, s.Text); known != nil {
		return ValueOf(known), nil
	}
	if _, isKnown := ordinal(name, s.Text); !isKnown && jdkEnums[name] != nil {
		return null, errors.New("the enum has no such constant")
	}
	text, err := f.text(s.Text)
	if err != nil {
		return null, err
	}
	e := &stream.Enum{Class: class, Name: text}
	if len(f.enums.constants) < 32 {
		f.enums.constants = append(f.enums.constants, constant{name, s.Text, e})
	}
	return ValueOf(e), nil
}

// jdkEnums has the constants of the enums that are known, in their order.
var jdkEnums = func() map[string][]string {
	var days, months []string
	for i := range 12 {
		months = append(months, strings.ToUpper(time.Month(i+1).String()))
	}
	for i := range 7 {
		days = append(days, strings.ToUpper(time.Weekday((i+1)%7).String()))
	}
	return map[string][]string{"java.time.DayOfWeek": days, "java.time.Month": months}
}()

func ordinal(class, name string) (int, bool) {
	i := slices.Index(jdkEnums[class], name)
	return i, i >= 0
}
