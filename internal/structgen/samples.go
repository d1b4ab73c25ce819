// Package structgen writes the Go types that stand for the Java classes in sample values.
package structgen

import (
	"errors"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A Generator merges samples. What it writes does not depend on their order.
// The zero Generator is ready to use.
type Generator struct {
	classes table[class]
	enums   table[enum]
	roots   table[place]
}

type set map[string]bool

func (s *set) add(name string) {
	if *s == nil {
		*s = set{}
	}
	(*s)[name] = true
}

type table[T any] map[string]*T

// at returns the named entry, which it adds if need be.
func (t *table[T]) at(name string) *T {
	if *t == nil {
		*t = table[T]{}
	}
	if (*t)[name] == nil {
		(*t)[name] = new(T)
	}
	return (*t)[name]
}

// A class is what the samples show of one Java class, without its superclasses.
type class struct {
	uids   map[int64]bool // none in JSON
	supers set            // "" for none
	flags  stream.Flags
	fields table[place]
	wanted bool // even if no other generated type refers to it
}

type enum struct {
	constants set
	wanted    bool
}

// A place is a field, an attribute, or the elements, keys or values of the collections in another place.
type place struct {
	declared                            set
	leaves, enums, objects, lists, maps set // the classes seen, by kind
	null, json                          bool
	opaque                              bool // it held something that only java.Raw writes again
	keys, items                         *place
	depth                               int
}

// maxNesting is how many collections within each other get a Go type.
const maxNesting = 8

// inner returns the place for p's keys or items.
func (p *place) inner(part **place) *place {
	if p.depth == maxNesting {
		p.opaque = true
		return p
	}
	if *part == nil {
		*part = &place{depth: p.depth + 1}
	}
	return *part
}

// Unmarshal is a serializer's method of that name, or that of package javaser.
type Unmarshal func(data []byte, target any) error

// Add merges a sample. source names what held it, such as an attribute.
func (g *Generator) Add(source string, data []byte, unmarshal Unmarshal) error {
	return g.read(func() *place { return g.roots.at(source) }, data, unmarshal, isJDK)
}

// AddWithin merges a sample that belongs to a framework, for the sake of the application's classes within it.
func (g *Generator) AddWithin(data []byte, unmarshal Unmarshal) error {
	return g.read(func() *place { return new(place) }, data, unmarshal, isFramework)
}

func isJDK(class string) bool { return hasPrefix(class, "java.", "javax.", "jdk.", "sun.", "com.sun.") }

func isFramework(class string) bool {
	return isJDK(class) || hasPrefix(class, "org.springframework.", "jakarta.", "com.nimbusds.", "net.minidev.")
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// A walk reads one sample. References can make a path far longer than the sample is deep, so it does not recurse.
type walk struct {
	*Generator
	r         view.Reader
	unwanted  func(class string) bool
	pending   []visit
	seen      map[visit]bool
	described map[*stream.Class]bool
}

type visit struct {
	value view.Value
	place *place
}

var errShared = errors.New("the value refers to the same collections from too many places")

func (g *Generator) read(root func() *place, data []byte, unmarshal Unmarshal, unwanted func(string) bool) error {
	return unmarshal(data, view.Visitor(func(r view.Reader, v view.Value) error {
		w := &walk{g, r, unwanted, []visit{{v, root()}}, map[visit]bool{}, map[*stream.Class]bool{}}
		for budget := 1_000_000 + 4*len(data); len(w.pending) > 0; budget-- {
			if budget < len(w.pending) {
				return errShared
			}
			next := w.pending[len(w.pending)-1]
			w.pending = w.pending[:len(w.pending)-1]
			w.visit(next.value, next.place)
		}
		return nil
	}))
}

func (w *walk) first(v visit) bool {
	seen := w.seen[v]
	w.seen[v] = true
	return !seen
}

func (w *walk) visit(v view.Value, p *place) {
	p.json = p.json || !w.r.HasHierarchy()
	switch kind, name := w.r.Kind(v), w.r.Class(v); kind {
	case view.Null:
		p.null = true
	case view.Leaf:
		if v.Code != 0 || w.first(visit{v, p}) {
			w.leaf(v, name, p)
		}
	case view.Object:
		if p.objects.add(name); w.first(visit{value: v}) {
			w.object(v, name)
		}
	case view.List, view.Map, view.Box:
		if w.first(visit{v, p}) {
			w.collection(v, kind, name, p)
		}
	case view.Block:
	}
}

func (w *walk) leaf(v view.Value, name string, p *place) {
	s, err := w.r.Scalar(v, "")
	if err == nil && s.Type == view.Enum {
		p.enums.add(name)
		e := w.enums.at(name)
		e.constants.add(s.Text)
		e.wanted = e.wanted || !w.unwanted(name)
		return
	}
	p.leaves.add(name)
	leaf, known := leaves[name]
	p.opaque = p.opaque || err != nil || !known || leaf.goType == urlType && s.Type == view.Text
}

func (w *walk) collection(v view.Value, kind view.Kind, name string, p *place) {
	if kind == view.Map {
		p.maps.add(name)
	} else {
		p.lists.add(name)
	}
	if component, isArray := strings.CutPrefix(name, "["); isArray && primitiveNames[component] != "" {
		return // its name says all
	}
	items, err := w.r.Items(v, nil)
	p.opaque = p.opaque || err != nil || kind == view.Box || hasComparator(v)
	for i, item := range items {
		part := &p.items
		if kind == view.Map && i%2 == 0 {
			part = &p.keys
		}
		w.pending = append(w.pending, visit{item, p.inner(part)})
	}
}

// hasComparator reports whether v is sorted by Java code, which a collection written afresh would lack.
func hasComparator(v view.Value) bool {
	o, _ := v.Node.(*stream.Object)
	if l := o.Level("java.util.TreeSet"); l != nil {
		return len(l.Annotation) > 0 && l.Annotation[0] != nil
	}
	comparator, _ := o.Field("comparator")
	return comparator != nil && comparator.Node != nil
}

func (w *walk) object(v view.Value, name string) {
	c := w.classes.at(name)
	c.wanted = c.wanted || !w.unwanted(name)
	if o, ok := v.Node.(*stream.Object); ok {
		for d := o.Class; d != nil && !w.described[d]; d = d.Super {
			w.described[d] = true
			w.describe(d)
		}
	}
	for _, f := range w.r.Fields(v, nil) {
		owner := c
		if w.r.HasHierarchy() {
			owner = w.classes.at(f.Owner)
		}
		p := owner.fields.at(f.Name)
		p.declared.add(f.Declared)
		w.pending = append(w.pending, visit{f.Value, p})
	}
	custom := new(place)
	for _, part := range w.r.Extra(v, "", nil) {
		w.pending = append(w.pending, visit{part, custom})
	}
}

func (w *walk) describe(d *stream.Class) {
	if d.Proxy {
		return
	}
	name, _ := mutf8.Decode(d.Name)
	c, super := w.classes.at(name), ""
	if c.uids == nil {
		c.uids = map[int64]bool{}
	}
	// An Externalizable class writes its superclasses' state itself.
	if d.Super != nil && d.Flags&stream.FlagExternalizable == 0 {
		super, _ = mutf8.Decode(d.Super.Name)
	}
	c.uids[d.UID], c.flags = true, c.flags|d.Flags
	c.supers.add(super)
}
