package stream_test

import (
	"bytes"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// point builds by hand what Grammar.java writes as record.ser.
func point(tb testing.TB) *stream.Object {
	tb.Helper()
	c := &stream.Class{Name: "Grammar$Point", Flags: stream.FlagSerializable, Fields: []stream.Field{
		{Name: "x", Type: 'I'},
		{Name: "label", Type: 'L', Signature: newString(tb, "Ljava/lang/String;")},
	}}
	return &stream.Object{Class: c, Levels: []stream.Level{
		{Class: c, Values: []stream.Value{{Bits: 3}, {Node: newString(tb, "p")}}},
	}}
}

func TestEncodeSharedHandBuiltTreeMatchesJava(t *testing.T) {
	s, want := &stream.Stream{Contents: []stream.Node{point(t)}}, sample(t, "record")
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			if got, err := stream.Encode(s); err != nil || !bytes.Equal(got, want) {
				t.Errorf("got %x, %v, want %x", got, err, want)
			}
		})
	}
	wg.Wait()
}

func TestEncodeRenumbersAGraftedTree(t *testing.T) {
	host := root[*stream.Array](t, "boxes")
	host.Elements[0] = root[*stream.Object](t, "inheritance")
	host.Elements = append(host.Elements, host.Elements[0])

	got := as[*stream.Array](t, parse(t, encode(t, host)).Contents[0]).Elements
	guest := as[*stream.Object](t, got[0])
	equal(t, "the guest's cycle", field[*stream.Object](t, guest, "self") == guest, true)
	equal(t, "its second use", got[len(got)-1] == guest, true)
	equal(t, "what referred to the replaced node", primitive(as[*stream.Object](t, got[1]), "value"), int32(1))
	equal(t, "the guest cut out again", encode(t, guest), sample(t, "inheritance"))
}

func TestEncodeWritesAnEnumNameAfresh(t *testing.T) {
	a := root[*stream.Array](t, "enums")
	a.Elements[0] = a.Elements[2] // one Java string, before and after the constant
	equal(t, "bytes", encode(t, a), sample(t, "enums"))
}

func TestEncodeRefuses(t *testing.T) {
	type object = *stream.Object
	label := func(n stream.Node) func(object) {
		return func(o object) { o.Levels[0].Values[1].Node = n }
	}
	ints := &stream.Class{Name: "[I", Flags: stream.FlagSerializable}
	objects := &stream.Class{Name: "[Ljava.lang.Object;", Flags: stream.FlagSerializable}
	for name, c := range map[string]struct {
		spoil  func(object)
		reason string
	}{
		"no class":             {func(o object) { o.Class = nil }, "no class"},
		"no levels":            {func(o object) { o.Levels = nil }, "levels"},
		"another level":        {func(o object) { o.Levels[0].Class = ints }, "levels"},
		"missing value":        {func(o object) { o.Levels[0].Values = nil }, "number of values"},
		"bits past an int":     {func(o object) { o.Levels[0].Values[0].Bits = 1 << 32 }, "does not fit"},
		"node in an int":       {func(o object) { o.Levels[0].Values[0].Node = o }, "does not fit"},
		"bits in an object":    {func(o object) { o.Levels[0].Values[1].Bits = 1 }, "does not fit"},
		"stray annotation":     {func(o object) { o.Levels[0].Annotation = []stream.Node{nil} }, "FlagWriteObject"},
		"own superclass":       {func(o object) { o.Class.Super = o.Class }, "own definition"},
		"in own descriptor":    {func(o object) { o.Class.Annotation = []stream.Node{o} }, "own class descriptor"},
		"no signature":         {func(o object) { o.Class.Fields[1].Signature = nil }, "signature"},
		"four-byte name":       {func(o object) { o.Class.Name = "😀" }, "UTF-8"},
		"named proxy":          {func(o object) { o.Class.Proxy = true }, "proxy"},
		"not serializable":     {func(o object) { o.Class.Flags = 0 }, "not serializable"},
		"nil pointer":          {label((*stream.String)(nil)), "nil pointer"},
		"block in a field":     {label(&stream.Block{}), "where a value must"},
		"nested reset":         {label(stream.Reset{}), "where a value must"},
		"stray cut":            {label(stream.Cut{}), "outside an Abort"},
		"part of an element":   {label(&stream.Array{Class: ints, Data: []byte{1}}), "whole elements"},
		"data among objects":   {label(&stream.Array{Class: objects, Data: []byte{1}}), "has Data"},
		"unwritten but no cut": {label(&stream.Array{Class: objects, Unwritten: 1}), "no Cut"},
		"nameless constant":    {label(&stream.Enum{Class: &stream.Class{Flags: stream.FlagEnum}}), "no name"},
	} {
		t.Run(name, func(t *testing.T) {
			o := point(t)
			c.spoil(o)
			refuses(t, &stream.Stream{Contents: []stream.Node{o}}, c.reason)
		})
	}
	refuses(t, nil, "empty")
	refuses(t, &stream.Stream{Contents: []stream.Node{&stream.Abort{Cause: point(t)}}}, "no Cut")
	refuses(t, &stream.Stream{Contents: []stream.Node{stream.Reset{}}, Trailing: []byte{1}}, "trailing")
}

func refuses(t *testing.T, s *stream.Stream, reason string) {
	t.Helper()
	data, err := stream.Encode(s)
	if e, ok := errors.AsType[*stream.TreeError](err); !ok || data != nil || !strings.Contains(e.Error(), reason) {
		t.Errorf("got %d bytes and %v, want an error with %q", len(data), err, reason)
	}
}
