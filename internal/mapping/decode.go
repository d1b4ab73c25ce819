package mapping

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
)

var errLength = errors.New("the array's length differs")

type decoder struct {
	walk
	matcher
	items []view.Value // a stack, like matcher.fields
	// shared holds what pointers and untyped values were decoded to, so that Java's
	// references, cycles included, become Go's.
	shared slab.Memo[sharedKey, reflect.Value]
	// hidden is set once something stored has had no place in the Go value, and
	// reused once a shared value has spared the look at it.
	hidden, reused bool
}

type sharedKey struct {
	value view.Value
	typ   *goType // nil for any
}

// Decode stores v in what target points to, or hands it to a [view.Visitor].
func Decode(r view.Reader, v view.Value, target any, limits Limits) error {
	if visit, ok := target.(view.Visitor); ok {
		return visit(r, v)
	}
	d := newDecoder(r, limits)
	defer d.recycle()
	return finish(d.into(v, target))
}

func (d *decoder) into(v view.Value, target any) error {
	p := reflect.ValueOf(target)
	if p.Kind() != reflect.Pointer || p.IsNil() {
		return blame(errors.New("the target must be a pointer, and not nil"), d.r.Class(v), reflect.TypeOf(target))
	}
	t := typeOf(p.Type())
	if t.form == formPointer && d.r.Kind(v) == view.Object {
		d.share(v, t, p) // a cycle leads back to the target itself
		return d.value(v, p.Elem(), t.elem)
	}
	return d.value(v, p.Elem(), typeOf(p.Type().Elem()))
}

func (d *decoder) share(v view.Value, t *goType, result reflect.Value) {
	d.shared.Set(sharedKey{v, t}, result)
}

func (d *decoder) value(v view.Value, dst reflect.Value, t *goType) error {
	err := d.spend(1)
	switch kind := d.r.Kind(v); {
	case err != nil:
	case kind == view.Null:
		dst.SetZero()
	case t.isLeaf() && leafFor(d.r, kind, t):
		var copied int
		if copied, err = readLeaf(d.r, v, dst, t); err == nil {
			err = d.spend(copied / 64)
		}
	case t.form == formPointer:
		err = d.pointer(v, kind, dst, t)
	case t.form == formInterface && t.NumMethod() == 0:
		var result any
		if result, err = d.natural(v); err == nil {
			dst.Set(reflect.ValueOf(&result).Elem())
		}
	default:
		if err = d.enter(); err == nil {
			err = d.composite(v, kind, dst, t)
		}
		d.depth--
	}
	if err != nil {
		return blame(err, d.r.Class(v), t.Type)
	}
	return nil
}

func (d *decoder) composite(v view.Value, kind view.Kind, dst reflect.Value, t *goType) error {
	switch {
	case t.form == formRaw:
		data, err := d.r.Raw(v)
		if err != nil {
			return err
		}
		dst.SetBytes(data)
		return d.spend(len(data) / 16)
	case t.form == formStruct && kind != view.Box:
		return d.structure(v, kind, dst, t.object)
	case t.form == formObject && kind == view.Object:
		return d.object(v, dst.Addr().Interface().(*javaObject))
	case t.form == formMap && kind == view.Object:
		return d.fieldMap(v, dst, t)
	case kind == view.Leaf || kind == view.Object:
		return errKind
	case kind == view.Map && d.textMap(v, dst):
		return nil
	}
	items, err := d.push(v)
	if err != nil {
		return err
	}
	defer d.pop(items)
	switch {
	case kind == view.Box:
		return d.value(items[0], dst, t)
	case kind == view.List && (t.form == formList || t.form == formBytes):
		return d.list(items, dst, t)
	case kind == view.List && t.form == formSetMap:
		return d.set(items, dst, t)
	case kind == view.Map && t.form == formMap:
		return d.entries(items, dst, t)
	case kind == view.Map && t.form == formEntries:
		entries := make(javaMap, len(items)/2)
		dst.Set(reflect.ValueOf(entries))
		return d.fillEntries(items, entries)
	}
	return errKind
}

// push returns the items of v, which the caller hands back to pop.
func (d *decoder) push(v view.Value) ([]view.Value, error) {
	mark := len(d.items)
	items, err := d.r.Items(v, d.items)
	if err != nil {
		return nil, err
	}
	d.items = items
	return items[mark:], nil
}

func (d *decoder) pop(items []view.Value) { d.items = d.items[:len(d.items)-len(items)] }

func (d *decoder) pointer(v view.Value, kind view.Kind, dst reflect.Value, t *goType) error {
	if p, ok := d.shared.Get(sharedKey{v, t}); ok {
		dst.Set(p)
		d.reused = true
		return nil
	}
	p := reflect.New(t.elem.Type)
	if p.Type() != t.Type {
		p = p.Convert(t.Type)
	}
	dst.Set(p)
	if kind == view.Object {
		d.share(v, t, p)
	}
	if t.elem.form == formPointer { // a type such as "type P *P" never gets further in
		defer func() { d.depth-- }()
		if err := d.enter(); err != nil {
			return err
		}
	}
	return d.value(v, p.Elem(), t.elem)
}

func (d *decoder) structure(v view.Value, kind view.Kind, dst reflect.Value, st *structType) error {
	fields, err := d.members(v, kind)
	if err != nil {
		return err
	}
	defer d.release(fields)
	positions, err := d.pair(st, v, kind, fields)
	if err != nil {
		return err
	}
	matched, owner := 0, addressOf(dst)
	for i, position := range positions {
		if position < 0 {
			continue
		}
		matched++
		f, field := st.fields[i], &fields[position]
		if d.direct != nil && d.plainField(&field.Value, &f.plain, owner) {
			continue
		}
		if err := d.value(field.Value, fieldAt(dst, f.index), f.typ); err != nil {
			return inField(err, field.Name)
		}
	}
	d.hidden = d.hidden || matched < len(fields)
	if st.className != nil {
		fieldAt(dst, st.className).SetString(d.r.Class(v))
	}
	if st.unmarshals && kind == view.Object {
		return d.custom(v, dst, st)
	}
	return d.spend((len(fields) - matched) / 4)
}

func (d *decoder) list(items []view.Value, dst reflect.Value, t *goType) error {
	if dst.Kind() == reflect.Slice {
		if len(items) > d.budget {
			return errBudget
		}
		dst.SetZero()
		if dst.Grow(len(items)); len(items) == 0 {
			dst.Set(reflect.MakeSlice(t.Type, 0, 0))
		}
		dst.SetLen(len(items))
	} else if dst.Len() != len(items) {
		return errLength
	}
	if t.elem.pointsToStruct() {
		d.shared.Expect(min(len(items), maxExpected))
	}
	for i := 0; i < len(items); {
		if err := d.value(items[i], dst.Index(i), t.elem); err != nil {
			return inItem(err, i)
		}
		if i++; i == 1 {
			var err error
			if i, err = d.alike(items, dst, t.elem); err != nil {
				return err
			}
		}
	}
	return nil
}

// key decodes a map's key or a set's element. Null is not "" or 0 here: both may be present.
func (d *decoder) key(v view.Value, dst reflect.Value, t *goType) error {
	dst.SetZero()
	err := d.value(v, dst, t)
	switch {
	case err != nil:
	case v == view.Value{} && t.form != formPointer && t.form != formInterface:
		err = errors.New("a null key needs a pointer, any, or a java.Map")
	case !t.isLeaf() && !dst.Comparable():
		err = errors.New("a Go map cannot have such a key: use a java.Map or a slice")
	}
	return blame(err, "", t.Type)
}

func distinct(dst reflect.Value, want int) error {
	if dst.Len() < want {
		return fmt.Errorf("%d of the keys are equal in Go: use a java.Map or a slice", want-dst.Len()+1)
	}
	return nil
}

func (d *decoder) set(items []view.Value, dst reflect.Value, t *goType) error {
	dst.Set(reflect.MakeMapWithSize(t.Type, len(items)))
	key, present := reflect.New(t.elem.Type).Elem(), reflect.Zero(t.Elem())
	for i, item := range items {
		if err := d.key(item, key, t.elem); err != nil {
			return inItem(err, i)
		}
		dst.SetMapIndex(key, present)
	}
	return distinct(dst, len(items))
}

func (d *decoder) entries(items []view.Value, dst reflect.Value, t *goType) error {
	dst.Set(reflect.MakeMapWithSize(t.Type, len(items)/2))
	key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
	for i := 0; i < len(items); i += 2 {
		if err := d.key(items[i], key, t.key); err != nil {
			return inEntry(err, i)
		}
		value.SetZero()
		if err := d.value(items[i+1], value, t.elem); err != nil {
			return inEntry(err, i+1)
		}
		dst.SetMapIndex(key, value)
	}
	return distinct(dst, len(items)/2)
}

// fieldMap decodes an object's fields into a map.
func (d *decoder) fieldMap(v view.Value, dst reflect.Value, t *goType) error {
	if t.key.Kind() != reflect.String {
		return errKind
	}
	fields, _ := d.members(v, view.Object)
	defer d.release(fields)
	dst.Set(reflect.MakeMapWithSize(t.Type, len(fields)))
	key, value := reflect.New(t.key.Type).Elem(), reflect.New(t.elem.Type).Elem()
	for i, name := range uniqueNames(fields) {
		key.SetString(name)
		value.SetZero()
		if err := d.value(fields[i].Value, value, t.elem); err != nil {
			return inField(err, name)
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}
