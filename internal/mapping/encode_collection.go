package mapping

import (
	"cmp"
	"reflect"
	"slices"
	"sort"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A column is one sort of a collection's parts: the elements, the keys or the values.
type column struct {
	e     *encoder
	typ   *goType
	base  place
	old   []view.Value
	model view.Value // an old part, if they all have one class
}

func (e *encoder) column(old []view.Value, t *goType, at place) column {
	c := column{e: e, typ: t, old: old, base: at.inner(null, false, t)}
	for _, v := range old {
		if c.model == null {
			c.model = v
		} else if v != null && (e.f.Kind(v) != e.f.Kind(c.model) || e.f.Class(v) != e.f.Class(c.model)) {
			c.model = null
			break
		}
	}
	return c
}

// write makes the part that succeeds old[from] or, if from is negative, a new one.
func (c *column) write(src reflect.Value, from int) (view.Value, error) {
	at := c.base
	if from >= 0 {
		at.Like, at.edit = c.old[from], true
	}
	if at.Like.IsNull() && len(c.old) > 0 && (!at.edit || !src.IsZero()) {
		at.Like, at.edit = c.modelFor(src), false
	}
	return c.e.value(src, c.typ, at)
}

// modelFor returns the neighbour whose class a new part takes. Among untyped values
// a neighbour says little, so it only decides what Go's type leaves open.
func (c *column) modelFor(src reflect.Value) view.Value {
	if c.typ.form != formInterface || src.IsNil() {
		return c.model
	}
	f := c.e.f
	switch v := src.Interface().(type) {
	case *java.Object:
		if i := slices.IndexFunc(c.old, func(old view.Value) bool { return v != nil && f.Class(old) == v.Class }); i >= 0 {
			return c.old[i]
		}
	case int:
		if f.Class(c.model) == view.LongClass {
			return c.model
		}
	}
	return null
}

// stored returns the items of at.Like, which must be of the given kind.
func (e *encoder) stored(at place, kind view.Kind) ([]view.Value, error) {
	if at.Like.IsNull() {
		return nil, nil
	}
	if e.f.Kind(at.Like) != kind {
		return nil, errKind
	}
	items, err := e.f.Items(at.Like, nil)
	return items, cmp.Or(err, e.spend(len(items)))
}

func (e *encoder) list(src reflect.Value, t *goType, at place) (view.Value, error) {
	return e.elements(src, t, at, true)
}

func (e *encoder) set(src reflect.Value, t *goType, at place) (view.Value, error) {
	keys, _ := sortedEntries(src, t.elem, nil)
	return e.elements(keys, t, at, false)
}

// elements writes the slice or array src. Unless it is ordered, what remains of
// the stored collection keeps its order.
func (e *encoder) elements(src reflect.Value, t *goType, at place, ordered bool) (view.Value, error) {
	old, err := e.stored(at, view.List)
	if err != nil {
		return null, err
	}
	c := e.column(old, t.elem, at)
	c.base.Class = e.f.ItemClass(at.Slot)
	from, err := e.align(src, t.elem, old, at.edit, ordered)
	if err != nil {
		return null, err
	}
	mark, order := len(e.values), from.order(ordered)
	e.values = slices.Grow(e.values, src.Len())
	if t.elem.pointsToStruct() {
		e.made.Expect(min(src.Len(), maxExpected))
	}
	for n := 0; n < src.Len(); {
		i := order.at(n, n)
		v, err := c.write(src.Index(i), from.at(i, -1))
		if err != nil {
			return null, inItem(err, n)
		}
		e.values = append(e.values, v)
		if n++; n == 1 && len(old) == 0 {
			n = e.alike(src, t.elem, c.base.Class)
		}
	}
	items := e.values[mark:]
	e.values = e.values[:mark]
	if at.edit && slices.Equal(items, old) {
		return at.Like, nil
	}
	return e.f.NewList(items, t.set, at.Slot)
}

func (e *encoder) goMap(src reflect.Value, t *goType, at place) (view.Value, error) {
	if e.f.Kind(at.Like) == view.Object {
		return e.fieldMap(src, t, at)
	}
	if at.Like.IsNull() && e.direct != nil && t.Type == textMapType {
		if v, ok, err := e.newTextMap(src.Interface().(map[string]string), at.Slot); ok {
			return v, err
		}
	}
	if at.Like.IsNull() && t.key.isString() && t.elem.isLeaf() {
		// Neither a sort nor the order of writing matters here.
		keys, values := entriesOf(src, t.key, t.elem)
		return e.entries(keys, values, t.key, t.elem, at, anyOrder)
	}
	keys, values := sortedEntries(src, t.key, t.elem)
	if at.Like.IsNull() && t.key.isString() {
		return e.entries(keys, values, t.key, t.elem, at, anyOrder)
	}
	return e.entries(keys, values, t.key, t.elem, at, storedOrder)
}

func (e *encoder) javaMap(entries java.Map, at place) (view.Value, error) {
	keys, values := make([]any, len(entries)), make([]any, len(entries))
	for i, entry := range entries {
		keys[i], values[i] = entry.Key, entry.Value
	}
	return e.entries(reflect.ValueOf(keys), reflect.ValueOf(values), anyType, anyType, at, givenOrder)
}

type entryOrder int

const (
	anyOrder    entryOrder = iota // the format's choice
	storedOrder                   // remaining entries as they were, then new ones as given
	givenOrder
)

// entries writes the map whose keys and values are in two slices.
func (e *encoder) entries(keys, values reflect.Value, keyType, valueType *goType, at place, how entryOrder) (view.Value, error) {
	old, err := e.stored(at, view.Map)
	if err != nil {
		return null, err
	}
	var oldKeys, oldValues []view.Value
	for entry := range slices.Chunk(old, 2) {
		oldKeys, oldValues = append(oldKeys, entry[0]), append(oldValues, entry[1])
	}
	from, err := e.align(keys, keyType, oldKeys, at.edit, false)
	if err != nil {
		return null, err
	}
	columns := [2]column{e.column(oldKeys, keyType, at), e.column(oldValues, valueType, at)}
	mark, order := len(e.values), from.order(how == givenOrder)
	e.values = slices.Grow(e.values, 2*keys.Len())
	for n := range keys.Len() {
		i := order.at(n, n)
		for side, parts := range [2]reflect.Value{keys, values} {
			v, err := columns[side].write(parts.Index(i), from.at(i, -1))
			if err != nil {
				return null, inEntry(err, 2*n+side)
			}
			e.values = append(e.values, v)
		}
	}
	items := e.values[mark:]
	e.values = e.values[:mark]
	if at.edit && slices.Equal(items, old) {
		return at.Like, nil
	}
	return e.f.NewMap(items, how == anyOrder, at.Slot)
}

// entriesOf copies a Go map's keys and, if valueType is set, its values into slices.
func entriesOf(src reflect.Value, keyType, valueType *goType) (keys, values reflect.Value) {
	n := src.Len()
	keys = reflect.MakeSlice(reflect.SliceOf(keyType.Type), n, n)
	if valueType != nil {
		values = reflect.MakeSlice(reflect.SliceOf(valueType.Type), n, n)
	}
	for i, entry := 0, src.MapRange(); entry.Next(); i++ {
		keys.Index(i).SetIterKey(entry)
		if valueType != nil {
			values.Index(i).SetIterValue(entry)
		}
	}
	return keys, values
}

// sortedEntries is entriesOf in an order that depends only on the keys.
func sortedEntries(src reflect.Value, keyType, valueType *goType) (keys, values reflect.Value) {
	keys, values = entriesOf(src, keyType, valueType)
	s := entrySorter{prints: make([]string, keys.Len()), swaps: []func(i, j int){reflect.Swapper(keys.Interface())}}
	if valueType != nil {
		s.swaps = append(s.swaps, reflect.Swapper(values.Interface()))
	}
	for i := range s.prints {
		s.prints[i] = fingerprint(keys.Index(i), keyType)
	}
	sort.Sort(s)
	return keys, values
}

type entrySorter struct {
	prints []string
	swaps  []func(i, j int)
}

func (s entrySorter) Len() int           { return len(s.prints) }
func (s entrySorter) Less(i, j int) bool { return s.prints[i] < s.prints[j] }

func (s entrySorter) Swap(i, j int) {
	s.prints[i], s.prints[j] = s.prints[j], s.prints[i]
	for _, swap := range s.swaps {
		swap(i, j)
	}
}
