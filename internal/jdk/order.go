package jdk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var errDuplicate = errors.New("two of the elements or keys are equal, which that collection does not allow")

// An identity is the same for two values that Java is known to take as equal.
type identity struct {
	class, text string
	value       view.Value
}

func (f *Format) identityOf(v view.Value) identity {
	if s, ok := v.Node.(*stream.String); ok {
		return identity{class: view.StringClass, text: s.Text()}
	}
	if s, err := f.Scalar(v, ""); err == nil {
		switch s.Class {
		case view.BytesClass, stringBuilder.Name, stringBuffer.Name, atomicInteger.Name, atomicLong.Name, atomicBoolean.Name:
			// These equal only themselves.
		default:
			return identity{class: s.Class, text: s.String()}
		}
	}
	if o, ok := v.Node.(*stream.Object); ok && o.Class.Name == simpleAuthority {
		if role, ok := authorityOf(o); ok {
			return identity{class: simpleAuthority, text: role.Text()}
		}
	}
	return identity{value: v}
}

func (j *filling) checkUnique(c *collection) error {
	if len(j.items) <= c.stride() {
		return nil
	}
	var seen slab.Memo[identity, struct{}]
	seen.Expect(len(j.items) / c.stride())
	room := stream.DefaultMaxSize
	for entry := range slices.Chunk(j.items, c.stride()) {
		id := j.identityOf(entry[0])
		// Other sets drop a repeat when Java reads them, but Set.of and Map.of fail. So
		// there, objects with the same content count as equal, as far as they are cheap to compare.
		if c.form == immutable && id.value != null && room > 0 {
			if data, err := j.Raw(id.value); err != nil {
				room = 0
			} else if j.Kind(id.value) != view.Leaf {
				id, room = identity{text: string(data)}, room-len(data)
			}
		}
		if !seen.Set(id, struct{}{}) {
			return errDuplicate
		}
	}
	return nil
}

// permute puts the elements or entries in the given order.
func (j *filling) permute(order []uint32, stride int) {
	items := make([]view.Value, 0, len(j.items))
	for _, i := range order {
		items = append(items, j.items[int(i)*stride:][:stride]...)
	}
	j.items = items
}

// hashOf returns String.hashCode for text in modified UTF-8.
func hashOf(text string) (hash uint32) {
	var seen byte
	rest := text
	for ; len(rest) >= 4; rest = rest[4:] { // four steps at once do not wait for each other
		a, b, c, d := rest[0], rest[1], rest[2], rest[3]
		hash, seen = 31*31*31*31*hash+31*31*31*uint32(a)+31*31*uint32(b)+31*uint32(c)+uint32(d), seen|a|b|c|d
	}
	for i := range len(rest) {
		hash, seen = 31*hash+uint32(rest[i]), seen|rest[i]
	}
	if seen < 0x80 {
		return hash
	}
	return hashOfUnits(text)
}

func hashOfUnits(text string) (hash uint32) {
	for text != "" {
		unit, n := mutf8.NextUnit(text)
		hash, text = 31*hash+uint32(unit), text[n:]
	}
	return hash
}

// orderByBucket puts String keys where a HashMap would, by counting. Within a
// bucket Java keeps the order of insertion; where there is none, the text decides.
func (j *filling) orderByBucket(stride int) {
	n := len(j.items) / stride
	buckets, _ := tableShape(uint32(n))
	memory := j.numbers.Take(2*n+int(buckets), firstChunk)
	bucketOf, order, starts := memory[:n], memory[n:2*n], memory[2*n:]
	key := func(i uint32) *stream.String {
		s, _ := j.items[int(i)*stride].Node.(*stream.String)
		return s
	}
	for i := range bucketOf {
		s := key(uint32(i))
		if s == nil {
			return
		}
		hash := hashOf(s.Encoded())
		bucketOf[i] = (hash ^ hash>>16) & (buckets - 1)
		starts[bucketOf[i]]++
	}
	total := uint32(0)
	for b, count := range starts {
		starts[b], total = total, total+count
	}
	for i, b := range bucketOf {
		order[starts[b]] = uint32(i)
		starts[b]++
	}
	byText := func(a, b uint32) int { return strings.Compare(key(a).Encoded(), key(b).Encoded()) }
	for start := 0; start < n && j.unordered; {
		bucket := order[start:starts[bucketOf[order[start]]]] // each start has moved to the end of its bucket
		if len(bucket) > 2 {
			slices.SortFunc(bucket, byText)
		} else if len(bucket) == 2 && byText(bucket[0], bucket[1]) > 0 {
			bucket[0], bucket[1] = bucket[1], bucket[0]
		}
		start += len(bucket)
	}
	j.order = order
}

// sortEnums gives enum keys an order. Java puts them in its own when it reads them.
func (j *filling) sortEnums() {
	names := make([]string, len(j.items)/2)
	for i := range names {
		s, _ := j.Scalar(j.items[2*i], "")
		names[i] = s.Text
	}
	j.permute(sortedOrder(names), 2)
}

// sortedOrder returns the positions of ranks from the least to the greatest.
func sortedOrder[T cmp.Ordered](ranks []T) []uint32 {
	order := make([]uint32, len(ranks))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(ranks[a], ranks[b]) })
	return order
}

// comparatorOf returns null, which is the natural order, for a new collection too.
func comparatorOf(l *stream.Level, c *collection) stream.Node {
	if c.form == sortedSet && len(l.Annotation) > 0 {
		return l.Annotation[0]
	}
	if v := field(l, "comparator", 'L'); v != nil {
		return v.Node
	}
	return nil
}

// sort puts the items of a TreeSet or TreeMap, which held old, in order. Java
// trusts the order that it reads, and in a wrong one its lookups miss.
func (j *filling) sort(comparator stream.Node, c *collection, old []stream.Node) error {
	stride := c.stride()
	if positions := j.positionsIn(old, stride); positions != nil {
		return permuteBy(j, positions, stride, false)
	}
	rank, reversed := j.rankerOf(comparator)
	ranks := make([]string, len(j.items)/stride)
	for i := range ranks {
		key, known := j.items[i*stride], false
		switch {
		case rank != nil && key == null:
			return errors.New("that sorted collection cannot hold null")
		case comparator == nil && j.Kind(key) == view.Leaf && (j.Class(key) != j.Class(j.items[0]) || !j.isComparable(key)):
			return fmt.Errorf("a %q cannot be compared with a %q", j.Class(key), j.Class(j.items[0]))
		case rank != nil:
			ranks[i], known = rank(j.Format, key)
		}
		// One element of a kind that the collection held is in order, whatever that is.
		if !known && (len(ranks) > 1 || len(old) == 0 || j.Class(key) != j.Class(ValueOf(old[0]))) {
			return errors.New("only Java code knows the order of this sorted collection, so elements and keys can be removed, but not added or changed")
		}
	}
	return permuteBy(j, ranks, stride, reversed)
}

func (f *Format) isComparable(v view.Value) bool {
	return f.checkAssignable(v, "java.lang.Comparable", null) == nil
}

// positionsIn returns where each key stood in old, or nil if any is new.
func (j *filling) positionsIn(old []stream.Node, stride int) []int {
	stood := make(map[view.Value]int, len(old)/stride)
	for i := 0; i < len(old); i += stride {
		stood[ValueOf(old[i])] = i
	}
	positions := make([]int, len(j.items)/stride)
	for i := range positions {
		var ok bool
		if positions[i], ok = stood[j.items[i*stride]]; !ok {
			return nil
		}
	}
	return positions
}

func permuteBy[T cmp.Ordered](j *filling, ranks []T, stride int, reversed bool) error {
	order := sortedOrder(ranks)
	for i := 1; i < len(order); i++ {
		if ranks[order[i]] == ranks[order[i-1]] {
			return errDuplicate
		}
	}
	if reversed {
		slices.Reverse(order)
	}
	j.permute(order, stride)
	return nil
}
