package jackson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

func (f format) NewObject(class *view.Class, _ view.Slot) (view.Value, error) {
	name, kind := class.Name, view.Object
	switch {
	case !f.typed:
		kind = view.Map
	case name == "":
		return view.Value{}, errors.New("the struct must declare its Java class, with a field such as `_ java.Class `java:\"com.shop.Cart\"``")
	}
	n, err := f.object(name, kind, 2*len(class.Fields))
	if err != nil {
		return view.Value{}, err
	}
	return n.value(), f.checkID(name)
}

func (f format) SetFields(object view.Value, class *view.Class, values []view.Value, _ []view.Extra) error {
	p := nodeOf(object).parts
	members := len(p.items)
	if _, err := f.addFields(p, class, values); err != nil || !f.jackson3 {
		return err
	}
	// Jackson 3 sorts a bean's properties.
	pairs := slices.SortedFunc(slices.Chunk(p.items[members:], 2), func(a, b []*node) int { return strings.Compare(a[0].raw, b[0].raw) })
	copy(p.items[members:], slices.Concat(pairs...))
	return nil
}

// addFields adds the fields of class and its superclasses, and returns the values that are left.
func (f format) addFields(p *parts, class *view.Class, values []view.Value) (_ []view.Value, err error) {
	if class.Super != nil {
		if values, err = f.addFields(p, class.Super, values); err != nil {
			return nil, err
		}
	}
	for i, field := range class.Fields {
		if class.Super != nil && p.find(field.Name) >= 0 {
			return nil, fmt.Errorf("JSON cannot hold two properties named %q", field.Name)
		}
		if err := f.addField(p, field.Name, nodeOf(values[i])); err != nil {
			return nil, err
		}
	}
	return values[len(class.Fields):], nil
}

func (f format) addField(p *parts, name string, value *node) error {
	if f.typed && name == classKey {
		return errClassKey
	}
	key, err := f.string(name)
	p.items = append(p.items, key, value)
	return err
}

// find returns where the value of the named member is, or -1. Of two, Java takes the last.
func (p *parts) find(name string) int {
	for i := len(p.items) - 2; i >= 0; i -= 2 {
		if i != p.idAt && p.items[i].text() == name {
			return i + 1
		}
	}
	return -1
}

func (f format) EditObject(old view.Value, fields []view.Field, _ []view.Extra) (view.Value, error) {
	p := *nodeOf(old).body().parts
	p.items = slices.Clone(p.items)
	positions := make(map[string]int, len(p.items)/2)
	for i := 0; i < len(p.items); i += 2 {
		positions[p.items[i].text()] = i + 1
	}
	for _, field := range fields {
		value := nodeOf(field.Value)
		at, found := positions[field.Name]
		// A null does not show whether its property is declared Object, and only a bare leaf is readable either way.
		if value.isNewWrapper() && (!found || p.items[at].token == nullToken) {
			value = value.body()
		}
		if found && at != p.idAt+1 {
			p.items[at] = value
		} else if err := f.addField(&p, field.Name, value); err != nil {
			return view.Value{}, err
		}
	}
	return withBody(nodeOf(old), container(objectToken, p)).value(), nil
}
