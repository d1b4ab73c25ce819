package javaser

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A HashMap writes its two fields, then the number of buckets, the number of
// entries, and each key and value.
var hashMapClass = &stream.Class{
	Name:   "java.util.HashMap",
	UID:    362498820763181265,
	Flags:  stream.FlagSerializable | stream.FlagWriteObject,
	Fields: []stream.Field{{Name: "loadFactor", Type: 'F'}, {Name: "threshold", Type: 'I'}},
}

const loadFactor = 0.75

// hashMapShape returns the state of a new HashMap() after n entries were put.
func hashMapShape(n int) (buckets, threshold uint32) {
	if n == 0 {
		return 16, 0 // the threshold is set by the first put
	}
	for buckets, threshold = 16, 12; n > int(threshold); {
		buckets, threshold = buckets*2, threshold*2
	}
	return buckets, threshold
}

// bucketOf returns where a HashMap keeps a key, given in modified UTF-8.
func bucketOf(key string, buckets uint32) uint32 {
	var hash uint32
	for unit, n := mutf8.NextUnit(key); n > 0; unit, n = mutf8.NextUnit(key) {
		hash, key = 31*hash+uint32(unit), key[n:]
	}
	return (hash ^ hash>>16) & (buckets - 1)
}

func marshalHashMap(m map[string]Raw) ([]byte, error) {
	type entry struct {
		key    string
		bucket uint32
	}
	buckets, threshold := hashMapShape(len(m))
	entries := make([]entry, 0, len(m))
	for key := range m {
		encoded, _ := mutf8.Encode(key) // a bad key is reported below
		entries = append(entries, entry{key, bucketOf(encoded, buckets)})
	}
	// Within a bucket Java keeps the order of insertion, which a Go map lacks.
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.bucket, b.bucket), strings.Compare(a.key, b.key))
	})

	counts := binary.BigEndian.AppendUint64(nil, uint64(buckets)<<32|uint64(len(m)))
	annotation := append(make([]stream.Node, 0, 1+2*len(m)), &stream.Block{Data: counts})
	g := newGrafter(hashMapClass)
	for _, e := range entries {
		key, err := stream.NewString(e.key)
		if err != nil {
			return nil, typeError(hashMapClass.Name, m, "in a key, "+reasonText)
		}
		value, err := g.graft(m[e.key])
		if err != nil {
			return nil, fmt.Errorf("javaser: a value of the map: %w", err)
		}
		annotation = append(annotation, key, value)
	}
	return encodeRoot(&stream.Object{Class: hashMapClass, Levels: []stream.Level{{
		Class:      hashMapClass,
		Values:     []stream.Value{{Bits: uint64(math.Float32bits(loadFactor))}, {Bits: uint64(threshold)}},
		Annotation: annotation,
	}}})
}

// unmarshalHashMap splits the map at root, from a stream of size bytes.
func unmarshalHashMap(root stream.Node, size int) (map[string]Raw, error) {
	var m map[string]Raw
	if root == nil {
		return m, nil
	}
	unfit := func(reason string) error { return typeError(className(root), &m, reason) }
	object, _ := root.(*stream.Object)
	level := object.Level(hashMapClass.Name)
	if level == nil {
		return nil, unfit(reasonKind)
	}
	const malformed = "the map's entries do not match its size"
	r := stream.NewReader(level.Annotation)
	counts, err := r.ReadInt64()
	n := int(int32(counts))
	if err != nil || n < 0 || n > len(level.Annotation)/2 {
		return nil, unfit(malformed)
	}

	m = make(map[string]Raw, n)
	// Every value repeats what it shares with the others. Descriptors make
	// that a small factor; one large object under each key would square it.
	room := stream.DefaultMaxSize + 16*size
	for range n {
		key, keyErr := r.ReadValue()
		value, valueErr := r.ReadValue()
		if keyErr != nil || valueErr != nil {
			return nil, unfit(malformed)
		}
		name, ok := key.(*stream.String)
		if !ok {
			return nil, unfit("a key is not a String")
		}
		var raw Raw
		if value != nil {
			if raw, err = encodeRoot(value); err != nil {
				return nil, err
			}
		}
		text := name.Text()
		if room -= len(text) + len(raw); room < 0 {
			return nil, fmt.Errorf("javaser: the map's values share too much to be copied apart: %w", stream.ErrLimit)
		}
		m[text] = raw
	}
	if r.More() {
		return nil, unfit(malformed)
	}
	return m, nil
}
