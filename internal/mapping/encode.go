package mapping

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A place is a slot, and whether the new value succeeds slot.Like (an edit) or
// only borrows its class.
type place struct {
	view.Slot
	edit    bool
	untyped bool // the Go value was held by an interface
}

// inner returns the place for a part of the value at p.
func (p place) inner(like view.Value, edit bool, t *goType) place {
	return place{Slot: view.Slot{Like: like, Typed: p.Typed && t.form != formInterface}, edit: edit}
}

var null view.Value

type encoder struct {
	walk
	matcher
	f      view.Format
	limits Limits
	values []view.Value // a stack of the parts of the values under way
	// made holds what Go's references were written as, so that they become Java's.
	made  slab.Memo[reference, *made]
	mades slab.Slab[made]

	// For edits.
	claims   map[view.Value]int // how many Go values succeed each stored one
	replaced []view.Replacement
	aligner  *aligner
}

type reference struct {
	address unsafe.Pointer
	length  int
	typ     *goType
}

type made struct {
	value, old view.Value
	done       bool
	revisited  bool // before it was done
}

// Encode returns the value that stands for source.
func Encode(f view.Format, source any, limits Limits) (view.Value, error) {
	return Edit(f, null, source, limits)
}

// Edit returns the successor of old that holds source. Parts of old may be changed.
func Edit(f view.Format, old view.Value, source any, limits Limits) (view.Value, error) {
	e := newEncoder(f, limits)
	defer e.recycle()
	root, err := e.any(source, place{Slot: view.Slot{Like: old, Root: true}, edit: old != null})
	if err != nil {
		return null, finish(err)
	}
	// A stored object that became two Go values is two objects from now on.
	replaced := slices.DeleteFunc(e.replaced, func(r view.Replacement) bool { return !r.Always && e.claims[r.Old] > 1 })
	if len(replaced) > 0 {
		f.Follow(old, root, replaced)
	}
	return root, nil
}

func (e *encoder) any(source any, at place) (view.Value, error) {
	return e.value(reflect.ValueOf(&source).Elem(), anyType, at)
}

func (e *encoder) value(src reflect.Value, t *goType, at place) (view.Value, error) {
	v, err := e.valueOf(src, t, at)
	if err != nil {
		class := at.Class
		if !at.Like.IsNull() {
			class = e.f.Class(at.Like)
		}
		return null, blame(err, class, t.Type)
	}
	return v, nil
}

func (e *encoder) valueOf(src reflect.Value, t *goType, at place) (view.Value, error) {
	if err := e.spend(1); err != nil {
		return null, err
	}
	switch {
	case at.Like.IsNull() && at.edit:
		if src.IsZero() {
			return null, nil // read as the zero value, and still so
		}
		at.edit = false
	case !at.Like.IsNull() && t.form != formRaw && t.form != formBuilder && e.f.Kind(at.Like) == view.Box:
		return e.box(src, t, at)
	}
	if t.isLeaf() {
		return e.leaf(src, t, at)
	}
	if t.form == formInterface || t.form == formPointer {
		return e.indirect(src, t, at)
	}
	return e.composite(src, t, at, nil)
}

func (e *encoder) leaf(src reflect.Value, t *goType, at place) (view.Value, error) {
	if src.Kind() == reflect.Pointer && src.IsNil() {
		return null, nil
	}
	s, err := scalarOf(src, t)
	if err != nil {
		return null, err
	}
	if !at.Like.IsNull() {
		switch kind := e.f.Kind(at.Like); {
		case kind == view.List && t.form == formBytes:
			return e.list(src, t, at)
		case !leafFor(e.f, kind, t):
			return null, errKind
		case at.edit && sameLeaf(e.f, at.Like, s, t):
			return at.Like, nil
		}
	}
	if err := e.spend(len(s.Text)); err != nil {
		return null, err
	}
	return e.f.NewLeaf(s, at.Slot)
}

func (e *encoder) box(src reflect.Value, t *goType, at place) (view.Value, error) {
	defer func() { e.depth-- }()
	old, err := e.f.Items(at.Like, nil)
	if err == nil {
		err = e.enter()
	}
	if err != nil {
		return null, err
	}
	content, err := e.value(src, t, at.inner(old[0], at.edit, t))
	if err != nil || at.edit && content == old[0] {
		return at.Like, err
	}
	return e.f.NewBox(content, at.Slot)
}

// indirect writes what a pointer or an interface holds.
func (e *encoder) indirect(src reflect.Value, t *goType, at place) (view.Value, error) {
	if src.IsNil() {
		return null, nil
	}
	target, elem := src.Elem(), t.elem
	if t.form == formInterface {
		elem, at.untyped, at.Typed = typeOf(target.Type()), true, false
	}
	ref := reference{typ: elem}
	switch {
	case t.form == formPointer && (elem.form == formStruct || elem.form == formObject) && elem.Size() > 0:
		ref.address = src.UnsafePointer()
	case t.form == formInterface && (target.Kind() == reflect.Slice || target.Kind() == reflect.Map) && !elem.isLeaf() && target.Len() > 0:
		ref.address, ref.length = target.UnsafePointer(), target.Len()
	case t.form == formInterface:
		return e.value(target, elem, at)
	default:
		defer func() { e.depth-- }()
		if err := e.enter(); err != nil {
			return null, err
		}
		return e.value(target, elem, at)
	}

	switch m, _ := e.made.Get(ref); {
	case m == nil || !m.done && m.value == null:
	case !m.done:
		m.revisited = true
		return m.value, nil
	case at.Like == m.old || !at.edit && at.Class == "":
		return m.value, nil
	}
	m := e.mades.One(4)
	m.old = at.Like
	if at.edit {
		m.value = at.Like
	}
	e.made.Set(ref, m)
	v, err := e.composite(target, elem, at, m)
	m.value, m.done = v, true
	if err != nil {
		return null, blame(err, e.f.Class(at.Like), elem.Type)
	}
	return v, nil
}

// composite writes a value that has parts. m, if any, is how a cycle finds it.
func (e *encoder) composite(src reflect.Value, t *goType, at place, m *made) (v view.Value, err error) {
	if err = e.enter(); err != nil {
		return null, err
	}
	switch t.form {
	case formStruct:
		v, err = e.structure(src, t.object, at, m)
	case formObject:
		v, err = e.object(addressable(src).Addr().Interface().(*java.Object), at)
	case formList:
		v, err = e.list(src, t, at)
	case formSetMap:
		v, err = e.set(src, t, at)
	case formMap:
		v, err = e.goMap(src, t, at)
	case formEntries:
		v, err = e.javaMap(src.Interface().(java.Map), at)
	case formRaw:
		v, err = e.raw(src.Bytes(), at)
	case formBuilder:
		v, err = src.Interface().(view.Builder)(e.f, at.Slot)
	default:
		err = errNoForm
	}
	e.depth--
	if err == nil && at.edit && t.form != formRaw && t.form != formBuilder {
		if e.claims == nil {
			e.claims = make(map[view.Value]int)
		}
		e.claims[at.Like]++
		if v != at.Like && e.f.Class(v) == e.f.Class(at.Like) {
			e.replaced = append(e.replaced, view.Replacement{Old: at.Like, New: v, Always: at.Root || m != nil && m.revisited})
		}
	}
	return v, err
}

func (e *encoder) raw(data []byte, at place) (view.Value, error) {
	if err := e.spend(len(data)); err != nil || len(data) == 0 {
		return null, err
	}
	if at.edit {
		if old, err := e.f.Raw(at.Like); err == nil && bytes.Equal(old, data) {
			return at.Like, nil
		}
	}
	return e.f.FromRaw(data, at.Slot)
}

// EncodeFor is [Encode] for a part of a document.
func EncodeFor(f view.Format, slot view.Slot, source any, limits Limits) (view.Value, error) {
	e := newEncoder(f, limits)
	defer e.recycle()
	v, err := e.value(reflect.ValueOf(source), typeOf(reflect.TypeOf(source)), place{Slot: slot})
	return v, finish(err)
}
