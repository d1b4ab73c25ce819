package mapping

// The fast paths that write a [view.Direct] format. Each gives what the general path
// would, and leaves anything unusual to it.

import (
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// batch is how many values are made at once, ahead of knowing that they will do.
const batch = 128

// plainField sets v to the field f of owner, and reports whether that was simple.
func (e *encoder) plainField(v *view.Value, f *structField, owner address) (ok bool) {
	switch {
	case !f.writesPlain():
	case f.code != textCode:
		v.Code = f.code
		v.Bits, ok = f.bits(owner)
	case len(*f.text(owner)) < e.budget:
		e.budget -= len(*f.text(owner))
		*v, ok = e.direct.NewText(*f.text(owner))
	}
	return ok
}

// pushFields puts the values of a new object's fields on the stack.
func (e *encoder) pushFields(src reflect.Value, st *structType) error {
	var owner address
	if e.direct != nil {
		src = addressable(src)
		owner = addressOf(src)
	}
	simple := 0
	for _, l := range st.levels {
		for i, f := range l.fields {
			e.values = append(e.values, null)
			at := len(e.values) - 1
			if e.direct != nil && e.plainField(&e.values[at], f, owner) {
				simple++
				continue
			}
			v, err := e.value(fieldAt(src, f.index), f.typ, place{Slot: view.Slot{Class: l.class.Fields[i].Declared, Typed: true}})
			if err != nil {
				return inField(err, f.name)
			}
			e.values[at] = v
		}
	}
	return e.spend(simple)
}

// alike pushes the elements of src that follow the first, which has just been pushed
// as a new value of the given class, while they are simple. It returns how many are done.
func (e *encoder) alike(src reflect.Value, t *goType, class string) int {
	switch {
	case e.direct == nil || src.Len() < 2 || !src.Index(0).CanAddr():
	case t.isString() && (class == "" || class == view.StringClass):
		return e.texts(textsOf(src))
	case !t.isString() && plainOf(t).code != 0 && (class == "" || class == primitiveNames[t.class]):
		return e.numbers(src, t)
	case t.form == formStruct && t.object.allPlain:
		return e.structs(src, t)
	}
	return 1
}

// setText reports whether text is valid and within the budget, and if so puts it in s.
func setText(s *stream.String, text string, budget *int) bool {
	*budget -= 1 + len(text)
	return *budget >= 0 && s.SetText(text) == nil
}

func (e *encoder) texts(texts []string) int {
	n, budget := 1, e.budget
	for n < len(texts) {
		nodes := e.direct.NewStrings(min(batch, len(texts)-n))
		for i := range nodes {
			if !setText(&nodes[i], texts[n], &budget) {
				return n
			}
			e.values, e.budget = append(e.values, view.Value{Node: &nodes[i]}), budget
			n++
		}
	}
	return n
}

// numbers pushes primitives, which the format boxes where it must.
func (e *encoder) numbers(src reflect.Value, t *goType) int {
	p, first, size := plainOf(t), addressOf(src.Index(0)), t.Size()
	n := 1
	for end := min(src.Len(), e.budget+1); n < end; n++ {
		bits, ok := p.bits(first.element(n, size))
		if !ok {
			break
		}
		e.values = append(e.values, view.Value{Code: p.code, Bits: bits})
	}
	e.budget -= n - 1
	return n
}

func (e *encoder) structs(src reflect.Value, t *goType) int {
	n, model, st := 1, e.values[len(e.values)-1], t.object
	first, size := addressOf(src.Index(0)), t.Size()
	for n < src.Len() {
		objects, cells, sources := e.direct.NewAlike(model, st.class(), min(batch, src.Len()-n))
		// One field of all the objects at a time. If one object fails, so do all.
		budget := e.budget - len(objects)
		for j, source := range sources {
			if !e.fillColumn(cells[j:], len(sources), len(objects), &st.fields[source].plain, first.element(n, size), size, &budget) {
				return n
			}
		}
		if budget < 0 || len(objects) == 0 {
			return n
		}
		for i := range objects {
			e.values = append(e.values, view.Value{Node: &objects[i]})
		}
		n, e.budget = n+len(objects), budget
	}
	return n
}

// fillColumn sets every stride-th cell to the field f of one of n structs.
func (e *encoder) fillColumn(cells []stream.Value, stride, n int, f *plain, first address, size uintptr, budget *int) (ok bool) {
	if f.code == textCode {
		nodes := e.direct.NewStrings(n)
		for i := range nodes {
			if !setText(&nodes[i], *f.text(first.element(i, size)), budget) {
				return false
			}
			cells[i*stride].Node = &nodes[i]
		}
		return true
	}
	for i := range n {
		if cells[i*stride].Bits, ok = f.bits(first.element(i, size)); !ok {
			return false
		}
	}
	*budget -= n
	return true
}

// newTextMap writes a new map[string]string.
func (e *encoder) newTextMap(m map[string]string, slot view.Slot) (v view.Value, ok bool, err error) {
	mark, budget, n := len(e.values), e.budget, 2*len(m)
	if n > budget {
		return null, false, nil
	}
	e.values = slices.Grow(e.values, n)
	items, nodes, i := e.values[mark:mark+n], e.direct.NewStrings(n), 0
	for key, value := range m {
		if !setText(&nodes[i], key, &budget) || !setText(&nodes[i+1], value, &budget) {
			return null, false, nil
		}
		items[i], items[i+1] = view.Value{Node: &nodes[i]}, view.Value{Node: &nodes[i+1]}
		i += 2
	}
	e.budget = budget
	v, err = e.f.NewMap(items, true, slot)
	return v, true, err
}
