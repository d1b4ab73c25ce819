package stream_test

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func nestedArrays(depth int) stream.Node {
	c := &stream.Class{Name: "[Ljava.lang.Object;", Flags: stream.FlagSerializable}
	var n stream.Node
	for range depth {
		n = &stream.Array{Class: c, Elements: []stream.Node{n}}
	}
	return n
}

// chain returns the classes of a chain, the topmost first.
func chain(length int) []stream.Node {
	var classes []stream.Node
	var c *stream.Class
	for range length {
		c = &stream.Class{Name: "A", Flags: stream.FlagSerializable, Super: c}
		classes = append(classes, c)
	}
	return classes
}

func TestLimits(t *testing.T) {
	wide := stream.Limits{MaxSize: 32 << 20, MaxDepth: 2000}
	for name, build := range map[string]func(excess int) []stream.Node{
		"nesting":             func(excess int) []stream.Node { return []stream.Node{nestedArrays(1000 + excess)} },
		"chain written whole": func(excess int) []stream.Node { return chain(1000 + excess)[999+excess:] },
		"chain by references": func(excess int) []stream.Node {
			return []stream.Node{&stream.Array{Class: as[*stream.Array](t, nestedArrays(1)).Class, Elements: chain(1000 + excess)}}
		},
		"size": func(excess int) []stream.Node {
			return []stream.Node{&stream.Block{Data: make([]byte, 16<<20-9+excess)}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, encode(t, build(0)...))

			over := &stream.Stream{Contents: build(1)}
			if _, err := stream.Encode(over); !errors.Is(err, stream.ErrLimit) {
				t.Errorf("Encode: got %v", err)
			}
			data, err := wide.Encode(over)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := stream.Parse(data); !errors.Is(err, stream.ErrLimit) {
				t.Errorf("Parse: got %v", err)
			}
			if _, err := wide.Parse(data); err != nil {
				t.Errorf("Parse with wider limits: %v", err)
			}
		})
	}
}

func TestMemoryFollowsTheInput(t *testing.T) {
	const another = "\x73" + firstHandle
	padding := strings.Repeat("\x70", 100_000)
	manyFields := append([]string{objectField}, slices.Repeat([]string{"L\x00\x00\x71\x00\x7E\x00\x01"}, 30_000)...)
	for name, c := range map[string]struct {
		body string
		want error
	}{
		"arrays that each claim the rest": {
			"\x75" + class("[L", 2) + noSuper + "\x00\x01\x86\xA0" +
				strings.Repeat("\x75"+firstHandle+"\x00\x01\x86\xA0", 900) + padding,
			io.ErrUnexpectedEOF,
		},
		"objects that each claim many fields": {
			"\x73" + class("A", 2, manyFields...) + noSuper + strings.Repeat(another, 900) + padding,
			stream.ErrLimit,
		},
		"tiny objects of a long chain": {
			"\x73" + strings.Repeat(class("A", 2)+"\x78", 1000) + "\x70" + strings.Repeat(another, 50_000),
			nil,
		},
		// Each object's int also reads as a block, so both attempts go on to the next object.
		"second attempts within second attempts": {
			"\x73" + class("A", 3, intField) + noSuper + strings.Repeat("\x77\x02ab"+another, 200),
			stream.ErrLimit,
		},
	} {
		t.Run(name, func(t *testing.T) {
			data := []byte(header + c.body)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s, err := stream.Parse(data)
			runtime.ReadMemStats(&after)
			if !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if used := after.TotalAlloc - before.TotalAlloc; used > uint64(4<<20+128*len(data)) {
				t.Errorf("%d bytes of input took %d", len(data), used)
			}
			if err == nil {
				equal(t, "bytes left unparsed", len(s.Trailing), 0)
				reencodes(t, s, data)
			}
		})
	}
}

func TestLoginParsesWithFewAllocations(t *testing.T) {
	data := sample(t, "login")
	// The best of several runs, since the race detector empties pools at random.
	least := 1000.0
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { parse(t, data) }))
	}
	if least > 20 {
		t.Errorf("got %v allocations, want at most 20", least)
	}
}
