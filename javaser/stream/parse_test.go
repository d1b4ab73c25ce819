package stream_test

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func TestJVMStreamsReencodeExactly(t *testing.T) {
	for name, pattern := range map[string]string{
		"testdata": "testdata/*.ser",
		"corpus":   "../../../shared/corpus/*/*/*.serialized",
	} {
		t.Run(name, func(t *testing.T) {
			paths, _ := filepath.Glob(pattern)
			if len(paths) == 0 && name == "corpus" {
				t.Skip("Spring Security's serialized files are not in ../shared/corpus beside the checkout")
			}
			for _, path := range paths {
				if strings.HasPrefix(filepath.Base(path), "refused-") {
					continue
				}
				t.Run(filepath.Base(path), func(t *testing.T) {
					equal(t, "bytes left unparsed", len(roundTrip(t, readFile(t, path)).Trailing), 0)
				})
			}
		})
	}
}

func TestParseFieldsAcrossSuperclasses(t *testing.T) {
	o := root[*stream.Object](t, "inheritance")
	for name, want := range map[string]any{
		"b": int8(-2), "c": uint16('€'), "d": 1.5, "f": float32(-2.5), "inherited": int32(-1),
		"j": int64(math.MinInt64), "s": int16(-3), "z": true, "name": nil, "absent": nil,
	} {
		equal(t, name, primitive(o, name), want)
	}
	equal(t, "the hiding field", field[*stream.String](t, o, "name").Text(), "derived")
	equal(t, "the hidden field", text(t, o.Level("Grammar$Base").Values[1].Node), "base")
	equal(t, "cycle", field[*stream.Object](t, o, "self") == o, true)
	equal(t, "a class without data has no level", o.Level("Grammar$Empty") == nil, true)
	equal(t, "instance of a superclass", o.InstanceOf("Grammar$Empty"), true)
	equal(t, "instance of another class", o.InstanceOf("Grammar$Bean"), false)
}

func TestParseStrings(t *testing.T) {
	want := []string{"", "\x00", "é€", "😀", "\xED\xA0\x80", strings.Repeat("€", 21846)}
	parsed := root[*stream.Array](t, "strings")
	built := &stream.Array{Class: parsed.Class}
	for i, s := range want {
		equal(t, "text", text(t, parsed.Elements[i]), s)
		built.Elements = append(built.Elements, newString(t, s))
	}
	equal(t, "built from Go strings", encode(t, built), sample(t, "strings"))
}

func TestParseKeepsIdentity(t *testing.T) {
	boxes := root[*stream.Array](t, "boxes").Elements
	equal(t, "1 is shared", boxes[0] == boxes[1], true)
	equal(t, "1000 is shared", boxes[2] == boxes[3], false)
	equal(t, "1000", primitive(as[*stream.Object](t, boxes[3]), "value"), int32(1000))

	pair := root[*stream.Array](t, "signature").Elements
	equal(t, "a value is a signature", pair[1] == as[*stream.Object](t, pair[0]).Class.Fields[1].Signature, true)

	enums := root[*stream.Array](t, "enums").Elements
	red, green := as[*stream.Enum](t, enums[1]), as[*stream.Enum](t, enums[4])
	equal(t, "a string is the newer copy", enums[2] == red.Name && enums[0] != red.Name, true)
	equal(t, "a constant is shared", enums[3] == red, true)
	equal(t, "a constant with a body", green.Class.Name+"."+green.Name.Text(), "Grammar$Colour.GREEN")
}

func TestParseArraysAndClasses(t *testing.T) {
	arrays := root[*stream.Array](t, "arrays").Elements
	equal(t, "int[]", as[*stream.Array](t, arrays[0]).Data, []byte{0, 0, 0, 1, 255, 255, 255, 255})
	equal(t, "byte[][]", as[*stream.Array](t, as[*stream.Array](t, arrays[2]).Elements[0]).Data, []byte{1})

	classes := root[*stream.Array](t, "classes").Elements
	equal(t, "int.class", *as[*stream.ClassObject](t, classes[0]).Class, stream.Class{Name: "int"})
	equal(t, "a descriptor as a value", classes[2] == as[*stream.ClassObject](t, classes[1]).Class, true)

	proxy := root[*stream.Object](t, "proxy")
	equal(t, "interfaces", proxy.Class.Interfaces, []string{"java.lang.Runnable", "java.lang.Comparable"})
	equal(t, "handler", field[*stream.Object](t, proxy, "h").Class.Name, "Grammar$Handler")

	equal(t, "record", primitive(root[*stream.Object](t, "record"), "x"), int32(3))
	equal(t, "class annotation", text(t, root[*stream.Object](t, "annotated").Class.Super.Annotation[0]), "codebase")
}

func TestParseAnnotations(t *testing.T) {
	linked := root[*stream.Object](t, "linked-map")
	equal(t, "an entry", text(t, linked.Level("java.util.HashMap").Annotation[2]), "v")
	equal(t, "the field after the entries", primitive(linked, "accessOrder"), false)

	external := root[*stream.Object](t, "external")
	equal(t, "levels", len(external.Levels), 1)
	equal(t, "external data", text(t, external.Levels[0].Annotation[1]), "external")

	pair := root[*stream.Array](t, "skips-primitives").Elements
	skips := as[*stream.Object](t, pair[0])
	equal(t, "skipped", skips.Levels[0].FieldsSkipped, true)
	equal(t, "a skipped field", primitive(skips, "count"), nil)
	equal(t, "handles after a second attempt", pair[1] == skips.Levels[0].Annotation[0], true)

	length := 0
	for o := root[*stream.Object](t, "skips-objects"); o != nil && o.Levels[0].FieldsSkipped; length++ {
		o, _ = o.Levels[0].Annotation[0].(*stream.Object)
	}
	equal(t, "nested objects that skip", length, 100)
}

func TestReaderJoinsBlocks(t *testing.T) {
	annotation := root[*stream.Object](t, "blocks").Levels[0].Annotation
	equal(t, "the first cut, inside a long", len(as[*stream.Block](t, annotation[0]).Data), 1024)
	r := stream.NewReader(annotation)
	if _, err := r.ReadValue(); err == nil {
		t.Error("ReadValue skipped primitive data")
	}
	first, _ := io.ReadAll(io.LimitReader(r, 1))
	equal(t, "byte", first, []byte{9})
	for want := range int64(300) {
		if got, err := r.ReadInt64(); got != want || err != nil {
			t.Fatalf("got %d, %v, want %d", got, err, want)
		}
	}
	if _, err := r.ReadInt32(); err == nil {
		t.Error("ReadInt32 skipped a value")
	}
	equal(t, "more before the value", r.More(), true)
	last, _ := r.ReadValue()
	equal(t, "value", text(t, last), "end")
	equal(t, "more at the end", r.More(), false)
}

func TestParseResetAndAbort(t *testing.T) {
	reset := parse(t, sample(t, "reset"))
	c := reset.Contents
	equal(t, "reset", c[2], stream.Reset{})
	equal(t, "identity ends at the reset", c[1] != c[3] && c[3] == c[4], true)
	equal(t, "a node used on both sides", encode(t, c[0], c[1], c[2], c[1], c[1]), sample(t, "reset"))

	aborted := parse(t, sample(t, "abort"))
	abort := as[*stream.Abort](t, aborted.Contents[0])
	partial := as[*stream.Array](t, abort.Partial)
	equal(t, "cause", abort.Cause.InstanceOf("java.io.IOException"), true)
	equal(t, "unwritten", partial.Unwritten, 2)
	equal(t, "cut", as[*stream.Object](t, partial.Elements[1]).Levels[0].Annotation, []stream.Node{stream.Cut{}})
	equal(t, "a reference after it", text(t, aborted.Contents[2]), "after")

	for _, s := range []*stream.Stream{reset, aborted, {}} {
		if n, err := s.Root(); err == nil {
			t.Errorf("Root gave a %T where readObject throws", n)
		}
	}
}

func TestParseKeepsWhatJavaReadsButNeverWrites(t *testing.T) {
	for name, c := range map[string]struct{ body, text, trailing string }{
		"raw zero":          {body: "\x74\x00\x01\x00", text: "\x00"},
		"overlong":          {body: "\x74\x00\x05\xC1\x81\xE0\x81\x82", text: "AB"},
		"short long string": {body: "\x7C\x00\x00\x00\x00\x00\x00\x00\x01a", text: "a"},
		"odd blocks":        {body: "\x74\x00\x01a\x7A\x00\x00\x00\x01x\x77\x00", text: "a"},
		"leading reset":     {body: "\x79\x74\x00\x01a", text: "a"},
		"leftovers":         {body: "\x74\x00\x01a\x73\r\n", text: "a", trailing: "\x73\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := roundTrip(t, []byte(header+c.body))
			n, _ := s.Root()
			equal(t, "text", text(t, n), c.text)
			equal(t, "trailing", string(s.Trailing), c.trailing)
		})
	}
}

// class returns the start of a descriptor, up to its annotation. With a
// one-letter name, its fields start at byte 15.
func class(name string, flags stream.Flags, fields ...string) string {
	b := append([]byte{0x72, 0, byte(len(name))}, name...)
	b = append(b, 0, 0, 0, 0, 0, 0, 0, 0, byte(flags))
	return string(binary.BigEndian.AppendUint16(b, uint16(len(fields)))) + strings.Join(fields, "")
}

const (
	noSuper     = "\x78\x70"
	firstHandle = "\x71\x00\x7E\x00\x00"
	objectField = "L\x00\x01o\x74\x00\x03LA;"
	intField    = "I\x00\x01i"
)

func TestParseRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		data   string
		offset int
		reason string
		is     error
	}{
		"empty":              {"", 0, "not a JDK", stream.ErrHeader},
		"JSON":               {`"secret"`, 0, "not a JDK", stream.ErrHeader},
		"header alone":       {header, 4, "ends too early", io.ErrUnexpectedEOF},
		"unknown tag":        {header + "\x01secret", 4, "value was expected", nil},
		"four-byte UTF-8":    {header + "\x74\x00\x0Asecret😀", 7, "UTF-8", nil},
		"huge string":        {header + "\x7C\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFFsecret", 13, "ends too early", io.ErrUnexpectedEOF},
		"negative block":     {header + "\x7A\xFF\xFF\xFF\xFF", 5, "negative", nil},
		"unknown handle":     {header + firstHandle, 4, "points to nothing", nil},
		"no class":           {header + "\x73\x70", 6, "no class", nil},
		"own superclass":     {header + "\x73" + class("A", 2) + "\x78" + firstHandle, 26, "own definition", nil},
		"field order":        {header + "\x73" + class("A", 2, objectField, intField), 34, "follows an object field", nil},
		"field type":         {header + "\x73" + class("A", 2, "X\x00\x01x"), 24, "type code", nil},
		"both flags":         {header + "\x73" + class("A", 6) + noSuper, 20, "both", nil},
		"not serializable":   {header + "\x73" + class("A", 0) + noSuper, 22, "not serializable", nil},
		"not an array":       {header + "\x75" + class("A", 2) + noSuper, 22, "not an array", nil},
		"not an enum":        {header + "\x7E" + class("A", 2) + noSuper, 22, "not an enum", nil},
		"enum by reference":  {header + "\x7E" + class("A", 0x12) + noSuper + firstHandle, 22, "name of an enum", nil},
		"nested reset":       {header + "\x73" + class("A", 3) + noSuper + "\x79\x78", 22, "value was expected", nil},
		"block in a field":   {header + "\x73" + class("A", 2, objectField) + noSuper + "\x77\x00", 32, "value was expected", nil},
		"protocol 1":         {string(sample(t, "refused-protocol-1")), 104, "protocol 1", nil},
		"data before fields": {string(sample(t, "refused-data-first")), 52, "value was expected", nil},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := stream.Parse([]byte(c.data))
			e, ok := errors.AsType[*stream.SyntaxError](err)
			if !ok || e.Offset != c.offset || !strings.Contains(e.Error(), c.reason) || !errors.Is(e.Err, c.is) {
				t.Fatalf("got %v, want %q at byte %d", err, c.reason, c.offset)
			}
			equal(t, "the error holds input", strings.Contains(e.Error(), "secret"), false)
		})
	}
}

func TestParseRefusesEveryTruncation(t *testing.T) {
	for _, name := range []string{"login", "proxy", "arrays", "enums", "external", "classes"} {
		data := sample(t, name)
		for n := len(header); n < len(data); n++ {
			if _, err := stream.Parse(data[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%s cut to %d bytes: got %v", name, n, err)
			}
		}
	}
}

func TestTextsOutliveInputAndView(t *testing.T) {
	data := []byte(header + "\x74\x00\x05alice")
	parsed := parse(t, data)
	var viewed string
	stop := errors.New("stop")
	err := stream.View(data, func(s *stream.Stream) error {
		viewed = text(t, s.Contents[0])
		return stop
	})
	equal(t, "the callback's error", err, stop)
	copy(data[7:], "carol")
	roundTrip(t, data)
	equal(t, "parsed", text(t, parsed.Contents[0]), "alice")
	equal(t, "viewed", viewed, "alice")
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.ser")
	for _, path := range paths {
		if data := readFile(f, path); len(data) < 2000 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := stream.Parse(data)
		if err == nil {
			roundTrip(t, data)
		} else if e, ok := errors.AsType[*stream.SyntaxError](err); !ok || e.Offset < 0 || e.Offset > len(data) {
			t.Fatalf("the error has no offset in the input: %v", err)
		}
	})
}
