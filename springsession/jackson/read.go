package jackson

import (
	"errors"
	"strconv"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

var errNoMap = errors.New("jackson: the value is not a map")

// format is the [view.Format] of a serializer's JSON. A Value's Node is a *node.
type format struct{ *Serializer }

var _ view.Format = format{}

func (format) Kind(v view.Value) view.Kind {
	switch n := nodeOf(v); {
	case n.token == nullToken:
		return view.Null
	case n.parts == nil:
		return view.Leaf
	default:
		return n.parts.kind
	}
}

func (format) Class(v view.Value) string { return nodeOf(v).class() }

// class returns n's type id or, for a bare leaf, the class that Java reads it as.
func (n *node) class() string {
	switch {
	case n.token == boolToken:
		return view.BooleanClass
	case n.token == stringToken:
		return view.StringClass
	case n.token != numberToken:
		return n.id()
	case !n.isInteger():
		return view.DoubleClass
	}
	if i, err := strconv.ParseInt(n.raw, 10, 64); err == nil {
		return integerClass(i)
	}
	return bigIntegerClass
}

func (f format) Is(v view.Value, class string) bool { return class != "" && f.Class(v) == class }

func (format) HasHierarchy() bool { return false }

// members yields the names and values of an object, but for its type id.
func (n *node) members(yield func(name, value *node) bool) {
	p := n.body().parts
	for i := 0; i < len(p.items); i += 2 {
		if i != p.idAt && !yield(p.items[i], p.items[i+1]) {
			return
		}
	}
}

// holdsTyped reports whether a bean's class may declare the types of n's parts.
func (f format) holdsTyped(n *node) bool {
	// Beside type ids, an object without one is a bean of a final class.
	return n.inBean || f.typed && n.token == objectToken && n.id() == ""
}

func (f format) Items(v view.Value, buf []view.Value) ([]view.Value, error) {
	n := nodeOf(v)
	inBean := f.holdsTyped(n)
	if n.parts.kind == view.List {
		for _, item := range n.body().parts.items {
			buf = append(buf, item.within(inBean))
		}
		return buf, nil
	}
	for name, value := range n.members {
		name.key = true
		buf = append(buf, name.value(), value.within(inBean))
	}
	return buf, nil
}

// within notes where n lies as it is handed out. The parser cannot: a type id may come last.
func (n *node) within(bean bool) view.Value {
	if n.token != nullToken {
		n.inBean = bean
	}
	return n.value()
}

func (format) Fields(v view.Value, buf []view.Field) []view.Field {
	for name, value := range nodeOf(v).members {
		buf = append(buf, view.Field{Name: name.text(), Value: value.within(true)})
	}
	return buf
}

func (format) Shape(view.Value) any { return nil }

func (format) Extra(_ view.Value, _ string, buf []view.Value) []view.Value { return buf }

func (f format) Raw(v view.Value) ([]byte, error) { return f.print(nodeOf(v), 0) }
