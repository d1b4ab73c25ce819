package jdk

import (
	"encoding/binary"
	"errors"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A collection says where a JDK class keeps its items, and what it demands of them.
type collection struct {
	kind  view.Kind
	form  form
	level *stream.Class // the class whose level holds the items
	// fields hold the items or, in a wrapper, the collection that does.
	fields []string
	// outgrown replaces a collection of fixed size that its items no longer fit.
	outgrown *stream.Class
	shownAs  string
	unique   bool // no two elements, or keys, are equal
	noNulls  bool
}

type form uint8

const (
	counted    form = iota // custom data: a count, the items
	sized                  // as counted, but the field size has the count
	hashedMap              // custom data: the table's size, a count, the items
	hashedSet              // custom data: the table's size, its load factor, a count, the items
	sortedSet              // custom data: the comparator, a count, the items
	sortedMap              // as counted, with a field comparator
	enumKeyed              // as counted, with a field keyType
	immutable              // as counted, but keys and values both count
	terminated             // custom data: the items, two nulls
	inFields               // a field for each item
	inArray                // a field with an array
	inVector               // as inArray, but the field elementCount has the count
	inEnumSet              // as inArray, with a field elementType
	wrapper                // a field with another collection
	keysOf                 // a field with a map, whose keys are the items
)

func names(fields ...string) []string { return fields }

var collectionsByClass = func() map[string]*collection {
	all := map[string]*collection{}
	for _, c := range []*collection{
		{level: arrayList, kind: view.List, form: sized},
		{level: linkedList, kind: view.List},
		{level: arrayDeque, kind: view.List, noNulls: true},
		{level: copyOnWriteList, kind: view.List},
		{level: arraysList, kind: view.List, form: inArray, fields: names("a")},
		{level: vector, kind: view.List, form: inVector, fields: names("elementData")},
		{level: emptyList, kind: view.List, form: inFields, outgrown: unmodifiableList},
		{level: singletonList, kind: view.List, form: inFields, fields: names("element"), outgrown: unmodifiableList},
		{level: unmodifiableCollection, kind: view.List, form: wrapper, fields: names("c")},
		{level: synchronizedCollection, kind: view.List, form: wrapper, fields: names("c")},
		{level: collSer, kind: view.List, form: immutable},

		{level: hashSet, kind: view.List, form: hashedSet, unique: true},
		{level: treeSet, kind: view.List, form: sortedSet, unique: true},
		{level: enumSet, kind: view.List, form: inEnumSet, fields: names("elements"), unique: true, shownAs: enumSetName},
		{level: emptySet, kind: view.List, form: inFields, unique: true, outgrown: unmodifiableSet},
		{level: singletonSet, kind: view.List, form: inFields, fields: names("element"), unique: true, outgrown: unmodifiableSet},
		{level: copyOnWriteSet, kind: view.List, form: wrapper, fields: names("al"), unique: true},
		{level: setFromMap, kind: view.List, form: keysOf, fields: names("m"), unique: true},

		{level: hashMap, kind: view.Map, form: hashedMap, unique: true},
		{level: hashtable, kind: view.Map, form: hashedMap, unique: true, noNulls: true},
		{level: treeMap, kind: view.Map, form: sortedMap, unique: true},
		{level: enumMap, kind: view.Map, form: enumKeyed, unique: true},
		{level: concurrentMap, kind: view.Map, form: terminated, unique: true, noNulls: true},
		{level: emptyMap, kind: view.Map, form: inFields, outgrown: unmodifiableMap},
		{level: singletonMap, kind: view.Map, form: inFields, fields: names("k", "v"), outgrown: unmodifiableMap},
		{level: unmodifiableMap, kind: view.Map, form: wrapper, fields: names("m")},
		{level: synchronizedMap, kind: view.Map, form: wrapper, fields: names("m")},

		{level: atomicReference, kind: view.Box, form: inFields, fields: names("value")},
	} {
		all[c.level.Name] = c
	}
	all[keySetView.Name] = &collection{level: concurrentView, kind: view.List, form: keysOf, fields: names("map"), unique: true}
	return all
}()

const enumSetName = "java.util.EnumSet"

// The tags of a CollSer, which stands for List.of, Set.of, Map.of and Stream.toList.
const (
	tagList = iota + 1
	tagSet
	tagMap
	tagListWithNulls
)

var immutables = [...]collection{
	tagList:          {level: collSer, form: immutable, kind: view.List, shownAs: "java.util.List", noNulls: true},
	tagSet:           {level: collSer, form: immutable, kind: view.List, shownAs: "java.util.Set", noNulls: true, unique: true},
	tagMap:           {level: collSer, form: immutable, kind: view.Map, shownAs: "java.util.Map", noNulls: true, unique: true},
	tagListWithNulls: {level: collSer, form: immutable, kind: view.List, shownAs: "java.util.List"},
}

// stride is the number of items in an element or entry.
func (c *collection) stride() int {
	if c.kind == view.Map {
		return 2
	}
	return 1
}

func (c *collection) wraps() bool { return c.form == wrapper || c.form == keysOf }

// collectionOf returns nil if o is no collection or box.
func (f *Format) collectionOf(o *stream.Object) *collection {
	c := f.info(o.Class).collection
	if c != nil && c.form == immutable {
		if tag := field(o.Level(collSer.Name), "tag", 'I'); tag != nil && byte(tag.Bits)-1 < tagListWithNulls {
			return &immutables[byte(tag.Bits)]
		}
	}
	return c
}

// maxWrappers bounds wrappers around wrappers, which may form a cycle.
const maxWrappers = 64

var errWrappers = errors.New("collections wrap each other too deep, or in a cycle")

// wrapped returns the object that o wraps, or nil.
func (f *Format) wrapped(o *stream.Object) *stream.Object {
	c := f.collectionOf(o)
	if c == nil || !c.wraps() {
		return nil
	}
	r := record{level: o.Level(c.level.Name)}
	inner, _ := r.node(c.fields[0]).(*stream.Object)
	return inner
}

// core returns what is inside all of o's wrappers.
func (f *Format) core(o *stream.Object) *stream.Object {
	for range maxWrappers {
		inner := f.wrapped(o)
		if inner == nil {
			break
		}
		o = inner
	}
	return o
}

// collectionKind takes a wrapper around a collection of unknown layout as a mere object.
func (f *Format) collectionKind(o *stream.Object) view.Kind {
	c := f.collectionOf(o)
	if c.wraps() && f.info(f.core(o).Class).kind == view.Object {
		return view.Object
	}
	return c.kind
}

// inner returns the collection that the wrapper o, described by c, holds.
func (f *Format) inner(o *stream.Object, c *collection, depth int) (*stream.Object, error) {
	if depth >= maxWrappers {
		return nil, errWrappers
	}
	want := c.kind
	if c.form == keysOf {
		want = view.Map
	}
	inner := f.wrapped(o)
	if inner == nil || f.collectionOf(inner) == nil || f.collectionOf(inner).kind != want {
		return nil, errMalformed
	}
	return inner, nil
}

// contents returns the items of o, which may be part of o. Blocks among them are the caller's to refuse.
func (f *Format) contents(o *stream.Object, depth int) ([]stream.Node, error) {
	c := f.collectionOf(o)
	switch {
	case c == nil:
		return nil, errKind
	case !c.wraps():
		items, err := ownContents(o, c)
		if err == nil && c.level == hashtable {
			return f.withDefaults(o, items, depth)
		}
		return items, err
	}
	inner, err := f.inner(o, c, depth)
	if err != nil {
		return nil, err
	}
	items, err := f.contents(inner, depth+1)
	if c.form != keysOf {
		return items, err
	}
	keys := make([]stream.Node, len(items)/2)
	for i := range keys {
		keys[i] = items[2*i]
	}
	return keys, err
}

// headerSizes gives the bytes of primitive data before the items. The last four are the count.
var headerSizes = [...]int{counted: 4, sized: 4, hashedMap: 8, hashedSet: 12, sortedSet: 4, sortedMap: 4, enumKeyed: 4, immutable: 4}

func ownContents(o *stream.Object, c *collection) ([]stream.Node, error) {
	r := record{level: o.Level(c.level.Name)}
	switch c.form {
	case inFields:
		items := make([]stream.Node, len(c.fields))
		for i, name := range c.fields {
			items[i] = r.node(name)
		}
		return items, r.err()
	case inArray, inEnumSet, inVector:
		a, _ := r.node(c.fields[0]).(*stream.Array)
		if a == nil || a.Class == nil || len(a.Class.Name) < 2 || primitives[a.Class.Name[1]] != nil {
			return nil, errMalformed
		}
		n := len(a.Elements)
		if c.form == inVector {
			n = int(r.int32("elementCount"))
		}
		if n < 0 || n > len(a.Elements) {
			return nil, errMalformed
		}
		return a.Elements[:n], r.err()
	case terminated:
		items := r.annotation()
		n := len(items) - 2
		if n < 0 || n%2 != 0 || items[n] != nil || items[n+1] != nil {
			return nil, errMalformed
		}
		return items[:n], nil
	}

	nodes := r.annotation()
	if c.form == sortedSet && len(nodes) > 0 {
		nodes = nodes[1:]
	}
	header, items := r.split(nodes, headerSizes[c.form])
	n := int64(int32(binary.BigEndian.Uint32(header[len(header)-4:])))
	switch c.form {
	case sized:
		n = int64(r.int32("size"))
	case immutable:
		r.bad = r.bad || c.shownAs == "" || len(items)%c.stride() != 0
	default:
		n *= int64(c.stride())
	}
	if r.bad || n != int64(len(items)) {
		return nil, errMalformed
	}
	return items, nil
}

// defaults returns the entries that the Properties o falls back on, if it is one.
func (f *Format) defaults(o *stream.Object, depth int) ([]stream.Node, error) {
	v := field(o.Level(properties.Name), "defaults", 'L')
	if v == nil || v.Node == nil {
		return nil, nil
	}
	if depth >= maxWrappers {
		return nil, errWrappers
	}
	defaults, _ := v.Node.(*stream.Object)
	if defaults == nil || f.collectionOf(defaults) == nil || f.collectionOf(defaults).level != hashtable {
		return nil, errMalformed
	}
	return f.contents(defaults, depth+1)
}

// withDefaults adds to the entries of o the defaults that they do not override,
// since getProperty finds those too.
func (f *Format) withDefaults(o *stream.Object, own []stream.Node, depth int) ([]stream.Node, error) {
	defaults, err := f.defaults(o, depth)
	if len(defaults) == 0 {
		return own, err
	}
	overridden := make(map[identity]bool, len(own)/2)
	for i := 0; i < len(own); i += 2 {
		overridden[f.identityOf(ValueOf(own[i]))] = true
	}
	all := own[:len(own):len(own)]
	for i := 0; i < len(defaults); i += 2 {
		if !overridden[f.identityOf(ValueOf(defaults[i]))] {
			all = append(all, defaults[i], defaults[i+1])
		}
	}
	return all, nil
}
