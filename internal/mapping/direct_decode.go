package mapping

// The fast paths that read a [view.Direct] format. Each gives what the general path
// would, and leaves anything unusual to it.

import (
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var textMapType = reflect.TypeFor[map[string]string]()

// textCost is what reading a String takes from the budget.
func textCost(text string) int { return 1 + len(text)>>6 }

// plainField stores v in the field f of owner, and reports whether that was simple.
func (d *decoder) plainField(v *view.Value, f *plain, owner address) bool {
	if f.code == textCode {
		text, ok := d.direct.Text(*v)
		if ok = ok && textCost(text) <= d.budget; ok {
			*f.text(owner) = text
			d.budget -= textCost(text)
		}
		return ok
	}
	if f.code == 0 || f.code != v.Code || d.budget < 1 {
		return false
	}
	f.setBits(owner, v.Bits)
	d.budget--
	return true
}

// alike decodes the items that follow the first, which has just been decoded, while
// they are of its sort. It returns how many items are done.
func (d *decoder) alike(items []view.Value, dst reflect.Value, t *goType) (int, error) {
	switch {
	case d.direct == nil || len(items) < 2:
	case t.isString():
		return d.texts(items, textsOf(dst)), nil
	case plainOf(t).code != 0 && d.r.Class(items[0]) == t.class:
		return d.numbers(items, dst, t), nil
	case t.form == formStruct && !t.object.unmarshals && t.object.className == nil && d.r.Kind(items[0]) == view.Object:
		return d.structs(items, dst, t)
	}
	return 1, nil
}

func (d *decoder) texts(items []view.Value, texts []string) int {
	for n := 1; n < len(items); n++ {
		s, ok := items[n].Node.(*stream.String)
		if !ok {
			return n
		}
		text := s.Text()
		if textCost(text) > d.budget {
			return n
		}
		texts[n], d.budget = text, d.budget-textCost(text)
	}
	return len(items)
}

// numbers reads primitives, or boxes like the first item, whose class is t's own.
func (d *decoder) numbers(items []view.Value, dst reflect.Value, t *goType) int {
	p, first, size := plainOf(t), addressOf(dst.Index(0)), t.Size()
	var box *stream.Class
	if o, ok := items[0].Node.(*stream.Object); ok && len(o.Levels) == 1 && len(o.Levels[0].Values) == 1 && o.Levels[0].Class.Fields[0].Type == p.code {
		box = o.Class
	}
	n := 1
	for ; n < len(items) && n <= d.budget; n++ {
		bits := items[n].Bits
		if o, ok := items[n].Node.(*stream.Object); ok && box != nil && o.Class == box && !o.Levels[0].FieldsSkipped {
			bits = o.Levels[0].Values[0].Bits
		} else if items[n].Code != p.code {
			break
		}
		p.setBits(first.element(n, size), bits)
	}
	d.budget -= n - 1
	return n
}

// A route leads from the field of a Java class to that of a struct.
type route struct {
	plain        // its code is 0 unless the Java field is of that type
	level, index int
	position     int // among the object's Fields
	field        *structField
}

// appendRoutes turns the positions of st's fields among those of o into routes.
func appendRoutes(routes []route, o *stream.Object, st *structType, positions []int) []route {
	for i, position := range positions {
		if position < 0 {
			continue
		}
		r := route{plain: st.fields[i].plain, index: position, position: position, field: st.fields[i]}
		for ; r.index >= len(o.Levels[r.level].Values); r.level++ {
			r.index -= len(o.Levels[r.level].Values)
		}
		if o.Levels[r.level].Class.Fields[r.index].Type != r.code {
			r.code = 0
		}
		routes = append(routes, r)
	}
	return routes
}

// follow copies fields from levels to owner as long as they are plain. It returns
// the remaining routes, and cost with that of the copies added.
func follow(routes []route, levels []stream.Level, owner address, cost int) ([]route, int) {
	for i := range routes {
		r := &routes[i]
		switch cell := &levels[r.level].Values[r.index]; r.code {
		case 0:
			return routes[i:], cost
		case textCode:
			s, ok := cell.Node.(*stream.String)
			if !ok {
				return routes[i:], cost
			}
			text := s.Text()
			*r.text(owner) = text
			cost += textCost(text)
		default:
			r.setBits(owner, cell.Bits)
			cost++
		}
	}
	return nil, cost
}

func skipsFields(o *stream.Object) bool {
	for i := range o.Levels {
		if o.Levels[i].FieldsSkipped {
			return true
		}
	}
	return false
}

func (d *decoder) structs(items []view.Value, dst reflect.Value, t *goType) (int, error) {
	model, _ := items[0].Node.(*stream.Object)
	if model == nil || skipsFields(model) {
		return 1, nil
	}
	fields, _ := d.members(items[0], view.Object)
	defer d.release(fields)
	positions, err := d.pair(t.object, items[0], view.Object, fields)
	if err != nil {
		return 1, err
	}
	routes := appendRoutes(make([]route, 0, 16), model, t.object, positions)
	mark := len(d.items)
	d.items = slices.Grow(d.items, len(fields))[:mark+len(fields)]
	values := d.items[mark:]
	defer d.pop(values)
	d.depth++ // no deeper than the first went
	defer func() { d.depth-- }()

	first, size, overhead := addressOf(dst.Index(0)), t.Size(), 1+(len(fields)-len(routes))/4
	for n := 1; n < len(items); n++ {
		o, _ := items[n].Node.(*stream.Object)
		if o == nil || o.Class != model.Class || skipsFields(o) {
			return n, nil
		}
		element, cost, loaded := first.element(n, size), overhead, false
		for rest := routes; ; rest = rest[1:] {
			if rest, cost = follow(rest, o.Levels, element, cost); len(rest) == 0 {
				break
			}
			r := &rest[0]
			loaded = loaded || d.direct.FieldValues(items[n], model.Class, values)
			if err := d.value(values[r.position], fieldAt(dst.Index(n), r.field.index), r.field.typ); err != nil {
				return n, inItem(inField(err, fields[r.position].Name), n)
			}
		}
		if err := d.spend(cost); err != nil {
			return n, err
		}
	}
	return len(items), nil
}

// textMap decodes a Map of distinct Strings to Strings into a map[string]string.
func (d *decoder) textMap(v view.Value, dst reflect.Value) bool {
	if d.direct == nil || dst.Type() != textMapType {
		return false
	}
	nodes, ok := d.direct.Nodes(v)
	if !ok {
		return false
	}
	m, budget := make(map[string]string, len(nodes)/2), d.budget
	for i := 1; i < len(nodes); i += 2 {
		k, isKey := nodes[i-1].(*stream.String)
		v, isValue := nodes[i].(*stream.String)
		if !isKey || !isValue {
			return false
		}
		key, value := k.Text(), v.Text()
		if budget -= textCost(key) + textCost(value); budget < 0 {
			return false
		}
		m[key] = value
	}
	if 2*len(m) != len(nodes) {
		return false
	}
	d.budget = budget
	dst.Set(reflect.ValueOf(m))
	return true
}
