package mapping

import (
	"reflect"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

type (
	javaObject = java.Object
	javaMap    = java.Map
)

// natural decodes v without a Go type to go by.
func (d *decoder) natural(v view.Value) (any, error) {
	result, err := d.naturalOf(v)
	if err != nil {
		return nil, blame(err, d.r.Class(v), anyType.Type)
	}
	return result, nil
}

func (d *decoder) naturalOf(v view.Value) (any, error) {
	kind := d.r.Kind(v)
	if err := d.spend(1); err != nil || kind == view.Null {
		return nil, err
	}
	if kind == view.Leaf || kind == view.Block {
		s, err := d.r.Scalar(v, "")
		if err != nil {
			return nil, err
		}
		data, _ := s.Atom.([]byte)
		if err := d.spend((len(s.Text) + len(data)) / 64); err != nil {
			return nil, err
		}
		return view.Natural(s), nil
	}
	if known, ok := d.shared.Get(sharedKey{v, nil}); ok {
		d.reused = true
		return known.Interface(), nil
	}
	defer func() { d.depth-- }()
	if err := d.enter(); err != nil {
		return nil, err
	}
	if kind == view.Object {
		object := &java.Object{}
		d.share(v, nil, reflect.ValueOf(object))
		return object, d.object(v, object)
	}

	items, err := d.push(v)
	if err != nil {
		return nil, err
	}
	defer d.pop(items)
	// Java's empty collections are one object for all their users, so they are not shared.
	share := func(result any) {
		if len(items) > 0 {
			d.share(v, nil, reflect.ValueOf(result))
		}
	}
	switch {
	case kind == view.Box:
		return d.natural(items[0])
	case kind == view.List:
		list := make([]any, len(items))
		share(list)
		return list, d.fillList(items, list)
	case !d.stringKeyed(items):
		entries := make(java.Map, len(items)/2)
		share(entries)
		return entries, d.fillEntries(items, entries)
	}
	m := make(map[string]any, len(items)/2)
	share(m)
	for i := 0; i < len(items); i += 2 {
		key, _ := textOf(d.r, items[i])
		if m[key], err = d.natural(items[i+1]); err != nil {
			return nil, inEntry(err, i+1)
		}
	}
	return m, distinct(reflect.ValueOf(m), len(items)/2)
}

func (d *decoder) stringKeyed(items []view.Value) bool {
	for i := 0; i < len(items); i += 2 {
		if key, ok := textOf(d.r, items[i]); !ok || d.spend(len(key)/64) != nil {
			return false
		}
	}
	return true
}

func (d *decoder) fillList(items []view.Value, list []any) (err error) {
	for i, item := range items {
		if list[i], err = d.natural(item); err != nil {
			return inItem(err, i)
		}
	}
	return nil
}

func (d *decoder) fillEntries(items []view.Value, entries java.Map) (err error) {
	for i, item := range items {
		place := &entries[i/2].Key
		if i%2 == 1 {
			place = &entries[i/2].Value
		}
		if *place, err = d.natural(item); err != nil {
			return inEntry(err, i)
		}
	}
	return nil
}

func (d *decoder) object(v view.Value, object *java.Object) (err error) {
	fields, _ := d.members(v, view.Object)
	defer d.release(fields)
	*object = java.Object{Class: d.r.Class(v), Fields: make(map[string]any, len(fields))}
	for i, name := range uniqueNames(fields) {
		if object.Fields[name], err = d.natural(fields[i].Value); err != nil {
			return inField(err, name)
		}
	}
	if extra := d.r.Extra(v, "", nil); len(extra) > 0 {
		d.hidden = true
		object.Data = make([]any, len(extra))
		return d.fillList(extra, object.Data)
	}
	return nil
}
