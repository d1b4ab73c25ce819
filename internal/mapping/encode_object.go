package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

func (e *encoder) structure(src reflect.Value, st *structType, at place, m *made) (view.Value, error) {
	declared := st.class().Name
	switch {
	case at.Like.IsNull():
	case declared != "" && !at.edit && e.f.Kind(at.Like) == view.Object:
		at.Like = null
	case declared != "" && at.untyped && !at.Root && e.f.Kind(at.Like) == view.Object && !e.f.Is(at.Like, declared):
		at.Like = null // another implementation takes the place
	default:
		return e.succeed(src, st, at)
	}

	if st.invalid != nil || st.unwritable != nil {
		return null, cmp.Or(st.invalid, st.unwritable)
	}
	object, err := e.f.NewObject(st.class(), at.Slot)
	if err != nil {
		return null, err
	}
	if m != nil {
		m.value = object
	}
	mark := len(e.values)
	if err := e.pushFields(src, st); err != nil {
		return null, err
	}
	extra, err := e.custom(src, st, null, false)
	if err == nil {
		err = e.f.SetFields(object, st.class(), e.values[mark:], extra)
	}
	e.values = e.values[:mark]
	return object, err
}

var errPartial = errors.New("a new object can borrow its neighbours' class only if the struct has all their fields: " +
	"declare the class with a field such as `_ java.Class `java:\"com.shop.Item,uid=1\"``")

// succeed writes the struct over a copy of the object or map at.Like.
func (e *encoder) succeed(src reflect.Value, st *structType, at place) (view.Value, error) {
	old, kind := at.Like, e.f.Kind(at.Like)
	fields, err := e.members(old, kind)
	if err != nil {
		return null, err
	}
	defer e.release(fields)
	positions, err := e.pair(st, old, kind, fields)
	if err != nil {
		return null, err
	}
	if st.className != nil {
		if name := fieldAt(src, st.className).String(); name != "" && name != e.f.Class(old) {
			return null, errors.New("the field tagged @class names another class")
		}
	}
	var changes []view.Field
	matched := 0
	for i, f := range st.fields {
		value, field := fieldAt(src, f.index), view.Field{Name: f.name, Declared: f.class}
		switch {
		case positions[i] >= 0:
			matched++
			field = fields[positions[i]]
			field.Declared = cmp.Or(f.class, field.Declared)
		case value.IsZero():
			continue
		case kind == view.Object && (e.f.HasHierarchy() || e.f.Class(old) != st.class().Name):
			return null, fmt.Errorf("the stored object has no field for %s, whose value would be lost", f.goName)
		case f.ambiguous():
			return null, f.spellingError()
		}
		inner := place{Slot: view.Slot{Like: field.Value, Class: field.Declared, Typed: kind == view.Object}, edit: at.edit}
		v, err := e.value(value, f.typ, inner)
		if err != nil {
			return null, inField(err, field.Name)
		}
		if v != field.Value {
			field.Value = v
			changes = append(changes, field)
		}
	}
	if !at.edit && (matched < len(fields) || kind == view.Object && len(e.f.Extra(old, "", nil)) > 0) {
		return null, errPartial
	}
	if kind == view.Map {
		return e.changeEntries(changes, at)
	}
	extra, err := e.custom(src, st, old, true)
	if err != nil || at.edit && len(changes)+len(extra) == 0 {
		return old, err
	}
	return e.f.EditObject(old, changes, extra)
}

// changeEntries sets the entries of the map at.Like that the changes name.
func (e *encoder) changeEntries(changes []view.Field, at place) (view.Value, error) {
	if at.edit && len(changes) == 0 {
		return at.Like, nil
	}
	items, err := e.f.Items(at.Like, nil)
	if err != nil {
		return null, err
	}
	for entry := range slices.Chunk(items, 2) {
		name, _ := textOf(e.f, entry[0])
		if i := slices.IndexFunc(changes, func(f view.Field) bool { return f.Name == name }); i >= 0 {
			entry[1] = changes[i].Value
			changes = slices.Delete(changes, i, i+1)
		}
	}
	for _, added := range changes {
		key, err := e.any(added.Name, place{})
		if err != nil {
			return null, err
		}
		items = append(items, key, added.Value)
	}
	return e.f.NewMap(items, false, at.Slot)
}

func (e *encoder) object(object *java.Object, at place) (view.Value, error) {
	if e.f.Kind(at.Like) != view.Object || e.f.Class(at.Like) != object.Class {
		return null, errors.New("a java.Object can only edit a stored object of its class: use a struct that declares the class, or java.Raw")
	}
	fields := reflect.ValueOf(object.Fields)
	return e.fieldMap(fields, typeOf(fields.Type()), at)
}

// fieldMap writes a Go map's entries over the fields of the object at.Like.
func (e *encoder) fieldMap(src reflect.Value, t *goType, at place) (view.Value, error) {
	if t.key.Kind() != reflect.String {
		return null, errKind
	}
	fields, _ := e.members(at.Like, view.Object)
	defer e.release(fields)
	var changes []view.Field
	matched := 0
	for i, name := range uniqueNames(fields) {
		value := src.MapIndex(reflect.ValueOf(name).Convert(t.key.Type))
		if !value.IsValid() {
			continue
		}
		matched++
		field := fields[i]
		v, err := e.value(value, t.elem, place{Slot: view.Slot{Like: field.Value, Class: field.Declared, Typed: true}, edit: at.edit})
		if err != nil {
			return null, inField(err, name)
		}
		if v != field.Value {
			field.Value = v
			changes = append(changes, field)
		}
	}
	switch {
	case matched < src.Len():
		return null, errors.New("the map has a key for which the stored object has no field")
	case !at.edit && (matched < len(fields) || len(e.f.Extra(at.Like, "", nil)) > 0):
		return null, errPartial
	case at.edit && len(changes) == 0:
		return at.Like, nil
	}
	return e.f.EditObject(at.Like, changes, nil)
}
