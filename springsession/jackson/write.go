package jackson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var (
	errClassKey  = errors.New(`the name "@class" would be taken for the type id`)
	errNoCustom  = errors.New("JSON has no form for a holder or for custom data")
	classKeyNode = &node{token: stringToken, raw: `"` + classKey + `"`}
)

// wrap returns ["class", body].
func (f format) wrap(class string, kind view.Kind, body *node) (*node, error) {
	id, err := f.string(class)
	return container(arrayToken, parts{class: class, kind: kind, items: []*node{id, body}, idAt: -1}), err
}

// withBody returns a node like old, wrapped or not, with another content.
func withBody(old, body *node) *node {
	if !old.isWrapper() {
		return body
	}
	p := *old.parts
	p.items = []*node{p.items[0], body}
	return container(arrayToken, p)
}

// object returns an object without members, but for its type id if ids are written.
func (f format) object(class string, kind view.Kind, size int) (*node, error) {
	p := parts{kind: kind, idAt: -1, items: make([]*node, 0, size+2)}
	if f.typed && class != "" {
		id, err := f.string(class)
		if err != nil {
			return nil, err
		}
		p.class, p.idAt, p.items = class, 0, append(p.items, classKeyNode, id)
	}
	return container(objectToken, p), nil
}

// isNewWrapper reports whether n is a leaf that was just given a type id, which a declared type would make wrong.
func (n *node) isNewWrapper() bool {
	return !n.inherited && n.isWrapper() && n.parts.kind == view.Leaf && !isExtensible(n.id())
}

// bareNumbers takes the type ids off the new numbers among the successors of old's
// items, if old may be a bean's List<Long> or the like. Java fails on an id there,
// whereas it reads a bare number anywhere.
func (f format) bareNumbers(items []*node, old *node) {
	if old.parts == nil || !f.holdsTyped(old) ||
		slices.ContainsFunc(old.body().parts.items, func(n *node) bool { return isNumberBox(n.id()) }) {
		return
	}
	for i, item := range items {
		if item.isNewWrapper() && isNumberBox(item.id()) {
			items[i] = item.body()
		}
	}
}

// outgrown reports whether a class such as Collections$SingletonList cannot hold
// that many elements. Java would fail, or drop them.
func outgrown(class string, size int) bool {
	return strings.HasPrefix(class, "java.util.Collections$Empty") && size != 0 ||
		strings.HasPrefix(class, "java.util.Collections$Singleton") && size != 1
}

// nullless are parts of the names of the JDK's collections that throw when given a null.
var nullless = []string{"TreeSet", "ArrayDeque", "PriorityQueue", "EnumSet", "Hashtable", "Properties", "Concurrent", "Blocking"}

// checkCollection returns an error unless a collection of that kind, made for slot, can hold the items.
func checkCollection(kind view.Kind, items []view.Value, slot view.Slot) error {
	class := concrete(slot.Class)
	if like := nodeOf(slot.Like); like.token != nullToken {
		if class = like.id(); like.parts == nil || like.parts.kind != kind {
			return errKind
		}
	}
	if strings.HasPrefix(class, "java.util.") && slices.Contains(items, view.Value{}) &&
		slices.ContainsFunc(nullless, func(part string) bool { return strings.Contains(class, part) }) {
		return errors.New("the class cannot hold a null")
	}
	return nil
}

func (f format) ItemClass(slot view.Slot) string {
	if like := nodeOf(slot.Like); like.token != nullToken {
		return elementClass(like.id())
	}
	return elementClass(slot.Class)
}

func (f format) NewList(items []view.Value, set bool, slot view.Slot) (view.Value, error) {
	if err := checkCollection(view.List, items, slot); err != nil {
		return view.Value{}, err
	}
	like, element := nodeOf(slot.Like), concrete(f.ItemClass(slot))
	list := array(make([]*node, len(items)))
	for i, item := range items {
		n := nodeOf(item)
		if element != "" && n.isNewWrapper() && n.id() == element {
			n = n.body()
		}
		list.parts.items[i] = n
	}
	f.bareNumbers(list.parts.items, like)

	class := concrete(slot.Class)
	switch {
	case !f.typed:
		return list.value(), nil
	case outgrown(like.id(), len(items)):
		class, set = "", strings.HasSuffix(like.id(), "Set")
	case like.token != nullToken:
		return withBody(like, list).value(), nil
	case slot.Typed && isFinalArray(class):
		return list.value(), nil
	}
	if class == "" {
		if class = arrayListClass; set {
			class = hashSetClass
		}
	}
	n, err := f.wrap(class, view.List, list)
	return n.value(), cmp.Or(err, f.checkID(class))
}

func isFinalArray(class string) bool {
	element := concrete(elementClass(class))
	return element != "" && (isFinalArray(element) || view.IsLeafClass(element) && !isExtensible(element))
}

// name returns the property name that stands for a map's key.
func (f format) name(key *node) (name *node, err error) {
	switch name = key.body(); {
	case name.token == nullToken || name.parts != nil || key.id() == dateClass || strings.HasPrefix(key.id(), timePackage) && name.token != stringToken:
		return nil, errors.New("a JSON map's key must be text, a number, an enum or the like")
	case name.token != stringToken:
		return f.string(name.raw)
	case name.inherited:
	case f.typed && name.text() == classKey:
		return nil, errClassKey
	case len(name.raw) > maxNameSize && len(name.text()) > maxNameSize:
		return nil, fmt.Errorf("a key is longer than Jackson allows: %w", stream.ErrLimit)
	}
	return name, nil
}

func (f format) NewMap(items []view.Value, unordered bool, slot view.Slot) (view.Value, error) {
	if err := checkCollection(view.Map, items, slot); err != nil {
		return view.Value{}, err
	}
	type entry struct {
		text        string
		name, value *node
	}
	entries := make([]entry, len(items)/2)
	for i := range entries {
		name, err := f.name(nodeOf(items[2*i]))
		if err != nil {
			return view.Value{}, err
		}
		entries[i] = entry{name.text(), name, nodeOf(items[2*i+1])}
	}
	sorted := entries
	if !unordered {
		sorted = slices.Clone(entries)
	}
	slices.SortFunc(sorted, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].text == sorted[i-1].text {
			return view.Value{}, errors.New("two keys are the same in JSON")
		}
	}
	members := make([]*node, 0, len(items)+2)
	for _, e := range entries {
		members = append(members, e.name, e.value)
	}

	like, class := nodeOf(slot.Like), cmp.Or(concrete(slot.Class), hashMapClass)
	f.bareNumbers(members, like)
	if outgrown(like.id(), len(entries)) {
		like, class = nullNode, hashMapClass
	}
	if like.token == nullToken {
		n, err := f.object(class, view.Map, len(members))
		if err != nil {
			return view.Value{}, err
		}
		n.parts.items = append(n.parts.items, members...)
		return n.value(), f.checkID(class)
	}
	p := *like.body().parts
	if p.idAt >= 0 {
		id := p.items[p.idAt : p.idAt+2]
		p.idAt = min(p.idAt, len(members))
		members = slices.Insert(members, p.idAt, id...)
	}
	p.items = members
	return withBody(like, container(objectToken, p)).value(), nil
}

func (format) NewBox(view.Value, view.Slot) (view.Value, error) { return view.Value{}, errNoCustom }

func (format) NewBlock([]byte) (view.Value, error) { return view.Value{}, errNoCustom }

func (f format) FromRaw(data []byte, _ view.Slot) (view.Value, error) {
	n, err := f.parse(data)
	if err != nil {
		return view.Value{}, err
	}
	return n.value(), nil
}

// Follow has no references to redirect. An old value that is still referred to shows a cycle in the Go value.
func (format) Follow(_, _ view.Value, replacements []view.Replacement) {
	for _, r := range replacements {
		if r.Always {
			nodeOf(r.Old).open = true
		}
	}
}
