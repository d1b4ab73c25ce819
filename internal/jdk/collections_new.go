package jdk

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A new collection starts as an empty one of the class that its slot asks for,
// and is then filled just as the copy of a stored one is.

// implementations gives the class to write for an interface or an abstract class.
var implementations = map[string]*stream.Class{
	"java.util.List": arrayList, "java.util.AbstractList": arrayList, "java.util.RandomAccess": arrayList,
	"java.util.SequencedCollection": arrayList, "java.util.Queue": linkedList, "java.util.Deque": linkedList,
	"java.util.Set": hashSet, "java.util.AbstractSet": hashSet, "java.util.SequencedSet": linkedHashSet,
	"java.util.SortedSet": treeSet, "java.util.NavigableSet": treeSet, enumSetName: enumSet,
	"java.util.Map": hashMap, "java.util.AbstractMap": hashMap, "java.util.SequencedMap": linkedHashMap,
	"java.util.SortedMap": treeMap, "java.util.NavigableMap": treeMap,
	"java.util.Dictionary": hashtable, concurrent + "ConcurrentMap": concurrentMap,
	collections + "UnmodifiableRandomAccessList": unmodifiableList, collections + "SynchronizedRandomAccessList": synchronizedList,
}

// wrappedClasses gives what a new wrapper holds.
var wrappedClasses = map[*stream.Class]*stream.Class{
	unmodifiableCollection: arrayList, unmodifiableList: arrayList, synchronizedCollection: arrayList, synchronizedList: arrayList,
	unmodifiableSet: linkedHashSet, synchronizedSet: hashSet, unmodifiableSortedSet: treeSet, unmodifiableNavigableSet: treeSet,
	unmodifiableMap: linkedHashMap, synchronizedMap: hashMap, unmodifiableSortedMap: treeMap, unmodifiableNavigableMap: treeMap,
	copyOnWriteSet: copyOnWriteList, setFromMap: hashMap, keySetView: concurrentMap,
}

func takesAnyCollection(declared string) bool {
	return declared == "java.util.Collection" || declared == "java.lang.Iterable" || declared == "java.util.AbstractCollection"
}

// ItemClass implements [view.Writer].
func (f *Format) ItemClass(slot view.Slot) string {
	class := slot.Class
	if !slot.Like.IsNull() {
		class = f.Class(slot.Like)
	}
	if !isArrayName(class) {
		return ""
	}
	return typeName(class[1:])
}

// NewList implements [view.Writer].
func (f *Format) NewList(items []view.Value, set bool, slot view.Slot) (view.Value, error) {
	if _, isArray := slot.Like.Node.(*stream.Array); isArray || slot.Like.IsNull() && isArrayName(slot.Class) {
		return f.newArray(items, slot)
	}
	if set {
		return f.newCollection(items, hashSet, false, slot)
	}
	return f.newCollection(items, arrayList, false, slot)
}

// NewMap implements [view.Writer].
func (f *Format) NewMap(items []view.Value, unordered bool, slot view.Slot) (view.Value, error) {
	return f.newCollection(items, hashMap, unordered, slot)
}

// NewBox implements [view.Writer].
func (f *Format) NewBox(content view.Value, slot view.Slot) (view.Value, error) {
	if slot.Like.IsNull() {
		return ValueOf(f.objectOf(atomicReference, stream.Value{Node: f.node(content)})), nil
	}
	return f.newCollection([]view.Value{content}, atomicReference, false, slot)
}

// newCollection makes a collection of the same kind as the class usual.
func (f *Format) newCollection(items []view.Value, usual *stream.Class, unordered bool, slot view.Slot) (view.Value, error) {
	kind := f.info(usual).kind
	job := filling{Format: f, items: items, unordered: unordered, fresh: slot.Like.IsNull()}
	model, _ := slot.Like.Node.(*stream.Object)
	switch {
	case !job.fresh:
		if f.Kind(slot.Like) != kind {
			return null, errKind
		}
	case takesAnything(slot.Class) || kind == view.List && takesAnyCollection(slot.Class):
		model = f.empty(usual, usual)
	case slot.Class == atomicReference.Name:
		content, err := f.newCollection(items, usual, unordered, view.Slot{})
		if err != nil {
			return null, err
		}
		return f.NewBox(content, slot)
	default:
		class := implementations[slot.Class]
		if class == nil {
			class = descriptors[slot.Class]
		}
		if class != nil {
			model = f.empty(class, usual)
		}
		if class == nil || f.Kind(ValueOf(model)) != kind {
			return null, errUnassignable(usual.Name, slot.Class)
		}
	}
	o, err := job.successor(model, 0)
	if err != nil {
		return null, err
	}
	return ValueOf(o), nil
}

const loadFactor = 0.75

// empty returns a collection of the given class, for a Go value that is usually written as usual.
func (f *Format) empty(class, usual *stream.Class) *stream.Object {
	o := f.object(class)
	switch c := f.info(class).collection; {
	case c == nil:
	case c.form == hashedMap:
		o.Levels[0].Values[0].Bits = uint64(math.Float32bits(loadFactor))
	case c.form == immutable:
		o.Levels[0].Values[0].Bits = map[*stream.Class]uint64{arrayList: tagList, hashSet: tagSet, hashMap: tagMap}[usual]
	case c.wraps():
		inner := f.empty(wrappedClasses[class], usual)
		for _, l := range o.Levels {
			for i, declared := range l.Class.Fields {
				switch declared.Name {
				case "mutex":
					l.Values[i].Node = o
				case "value":
					l.Values[i].Node = f.node(javaTrue)
				default:
					l.Values[i].Node = inner
				}
			}
		}
	}
	return o
}

var javaTrue = view.Value{Code: 'Z', Bits: 1}

// A filling puts items into a collection.
type filling struct {
	*Format
	items     []view.Value
	order     []uint32 // if set, the entries' positions in the order to write them in; the keys are Strings
	unordered bool     // the keys are distinct Strings, in random order
	fresh     bool     // the model is from Format.empty, so it has no items and need not be copied
}

// successor returns a collection like model that holds the items.
func (j *filling) successor(model *stream.Object, depth int) (*stream.Object, error) {
	c := j.collectionOf(model)
	if c.outgrown != nil && len(j.items) != len(c.fields) {
		j.fresh = true
		return j.successor(j.empty(c.outgrown, nil), 0)
	}
	o, old := model, []stream.Node(nil)
	if !j.fresh {
		var err error
		if old, err = j.contents(model, depth); err != nil {
			return nil, err
		}
		o = j.clone(model)
	}
	if c.wraps() {
		return o, j.rewrap(o, c, depth)
	}
	l := o.Level(c.level.Name)
	if err := j.prepare(o, l, c, old); err != nil {
		return nil, err
	}
	j.store(l, c)
	return o, nil
}

var emptyNavigables = []string{unmodifiableNavigableSet.Name + "$EmptyNavigableSet", unmodifiableNavigableMap.Name + "$EmptyNavigableMap"}

// rewrap gives the wrapper o a successor of the collection that it holds.
func (j *filling) rewrap(o *stream.Object, c *collection, depth int) error {
	old, err := j.inner(o, c, depth)
	switch {
	case err != nil:
	case c.form == keysOf:
		err = j.addValues(o, old, depth)
	case c.unique:
		err = j.checkUnique(c)
	}
	if err != nil {
		return err
	}
	inner, err := j.successor(old, depth+1)
	repoint(o, old, inner)
	// Java would read these two as its one empty instance, whatever they hold.
	if slices.Contains(emptyNavigables, o.Class.Name) && o.Class.Super != nil {
		o.Class = o.Class.Super
	}
	return err
}

// addValues turns the elements of the set o into entries of the map m behind it.
func (j *filling) addValues(o, m *stream.Object, depth int) error {
	values := map[view.Value]view.Value{}
	if !j.fresh {
		old, err := j.contents(m, depth+1)
		if err != nil {
			return err
		}
		for entry := range slices.Chunk(old, 2) {
			values[ValueOf(entry[0])] = ValueOf(entry[1])
		}
	}
	added := ValueOf(j.node(javaTrue))
	if v := field(o.Level(keySetView.Name), "value", 'L'); v != nil {
		added = ValueOf(v.Node)
	}
	entries := make([]view.Value, 0, 2*len(j.items))
	for _, key := range j.items {
		value, ok := values[key]
		if !ok {
			if value = added; added == null {
				return errors.New("the set is a view of a map's keys, so nothing can be added to it")
			}
		}
		entries = append(entries, key, value)
	}
	j.items = entries
	return nil
}

// prepare checks the items against the rules of o, and puts them in its order.
func (j *filling) prepare(o *stream.Object, l *stream.Level, c *collection, old []stream.Node) (err error) {
	if c.noNulls && slices.Contains(j.items, null) {
		return errors.New("that collection cannot hold null")
	}
	switch c.form {
	case sortedSet, sortedMap:
		return j.sort(comparatorOf(l, c), c, old)
	case enumKeyed:
		err = j.makeEnums(field(l, "keyType", 'L'), c)
	case inEnumSet:
		err = j.makeEnums(field(l, "elementType", 'L'), c)
	}
	if err == nil && c.unique && !j.unordered {
		err = j.checkUnique(c)
	}
	switch {
	case err != nil:
	case j.unordered && c.level == hashMap && o.Class.Name == hashMap.Name, j.fresh && o.Class == hashSet:
		j.orderByBucket(c.stride())
	case j.unordered && c.form != enumKeyed:
		err = j.sort(nil, c, nil)
	case j.unordered:
		j.sortEnums()
	}
	if err == nil && c.level == hashtable {
		err = j.dropDefaults(o)
	}
	return err
}

// makeEnums turns the elements or keys into constants of the enum whose class
// object is in typeField, or sets that if the collection is new.
func (j *filling) makeEnums(typeField *stream.Value, c *collection) error {
	if j.fresh {
		var first *stream.Enum
		if len(j.items) > 0 {
			first, _ = j.items[0].Node.(*stream.Enum)
		}
		if first == nil {
			return errors.New("a new EnumSet or EnumMap needs a java.Enum or a java.EnumType in it, to name its enum")
		}
		typeField.Node = &stream.ClassObject{Class: first.Class}
	}
	var enum *stream.ClassObject
	if typeField != nil {
		enum, _ = typeField.Node.(*stream.ClassObject)
	}
	if enum == nil || enum.Class.Flags&stream.FlagEnum == 0 {
		return errMalformed
	}
	j.items = slices.Clone(j.items)
	for i := 0; i < len(j.items); i += c.stride() {
		if e, ok := j.items[i].Node.(*stream.Enum); ok && e.Class.Name == enum.Class.Name {
			continue
		}
		s, err := j.Scalar(j.items[i], "")
		if err == nil {
			j.items[i], err = j.constantOf(enum.Class, s)
		}
		if err != nil {
			return fmt.Errorf("the collection takes only constants of %q", j.info(enum.Class).name)
		}
	}
	return nil
}

// dropDefaults leaves out the entries that the Properties o still gets from its defaults.
func (j *filling) dropDefaults(o *stream.Object) error {
	defaults, err := j.defaults(o, 0)
	if len(defaults) == 0 {
		return err
	}
	missing := make(map[identity][2]view.Value, len(defaults)/2)
	for entry := range slices.Chunk(defaults, 2) {
		missing[j.identityOf(ValueOf(entry[0]))] = [2]view.Value{ValueOf(entry[0]), ValueOf(entry[1])}
	}
	var own []view.Value
	for entry := range slices.Chunk(j.items, 2) {
		key := j.identityOf(entry[0])
		if missing[key] != [2]view.Value(entry) {
			own = append(own, entry...)
		}
		delete(missing, key)
	}
	if len(missing) > 0 {
		return errors.New("a key that the Properties' defaults have cannot be removed")
	}
	j.items = own
	return nil
}

// store lays the items out in l. A stored collection has been read, so it has the fields.
func (j *filling) store(l *stream.Level, c *collection) {
	n := uint32(len(j.items) / c.stride())
	buckets, threshold := tableShape(n)
	var head [2]stream.Node
	switch c.form {
	case inFields:
		for i, name := range c.fields {
			field(l, name, 'L').Node = j.node(j.items[i])
		}
		return
	case inArray, inVector, inEnumSet:
		j.storeArray(l, c)
		return
	case terminated:
		l.Annotation = j.fill(j.nodes.Take(len(j.items)+2, firstChunk), j.items)
		return
	case sized:
		field(l, "size", 'I').Bits = uint64(n)
		head[1] = j.intBlock(n)
	case hashedMap:
		if v := field(l, "threshold", 'I'); v != nil {
			v.Bits = uint64(threshold)
		}
		head[1] = j.intBlock(buckets, n)
	case hashedSet:
		block := j.intBlock(buckets, math.Float32bits(loadFactor), n)
		if stored, _ := leadingData(l.Annotation); len(stored) > 0 {
			copy(block.Data[4:8], stored[4:])
		}
		head[1] = block
	case immutable:
		head[1] = j.intBlock(uint32(len(j.items)))
	default:
		head[1] = j.intBlock(n)
	}
	start := head[1:]
	if c.form == sortedSet {
		head[0], start = comparatorOf(l, c), head[:]
	}
	l.Annotation = j.nodes.Take(len(start)+len(j.items), firstChunk)
	rest, stride := l.Annotation[copy(l.Annotation, start):], c.stride()
	switch {
	case j.order == nil:
		j.fill(rest, j.items)
	case stride == 1:
		for to, from := range j.order {
			rest[to] = j.items[from].Node.(*stream.String)
		}
	default:
		for to, from := range j.order {
			rest[2*to], rest[2*to+1] = j.items[2*from].Node.(*stream.String), j.node(j.items[2*from+1])
		}
	}
}

func (j *filling) storeArray(l *stream.Level, c *collection) {
	holder := field(l, c.fields[0], 'L')
	a := &stream.Array{Class: objectArray, Elements: j.fill(j.nodes.Take(len(j.items), firstChunk), j.items)}
	if c.form == inEnumSet {
		a.Class = enumArray
	}
	// To Java code the list is not of its array's type, so that may widen.
	if old, ok := holder.Node.(*stream.Array); ok && j.checkElements(j.items, old) == nil {
		a.Class = old.Class
	}
	holder.Node = a
	if c.form == inVector {
		field(l, "elementCount", 'I').Bits = uint64(len(j.items))
	}
}

// tableShape returns the state of a new HashMap() after n entries were put.
func tableShape(n uint32) (buckets, threshold uint32) {
	if n == 0 {
		return 16, 0 // the threshold is set by the first put
	}
	for buckets, threshold = 16, 12; n > threshold; {
		buckets, threshold = buckets*2, threshold*2
	}
	return buckets, threshold
}
