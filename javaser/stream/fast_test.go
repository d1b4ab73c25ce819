package stream

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
)

func TestPlainTextAgreesWithTheGeneralConversion(t *testing.T) {
	for length := range 26 {
		for at := range length + 1 {
			for _, odd := range []string{"", "\x00", "\x01", "\x7F", "\x80", "\xFF", "é", "€\uFFFD\uFFFF", "\xED\xA0\x80", "\xC1\x81", "\xE2\x82", "😀"} {
				text := strings.Repeat("a", at) + odd + strings.Repeat("\x01", length-at)
				want, valid := mutf8.Encode(text)
				s, err := NewString(text)
				if valid != (err == nil) {
					t.Fatalf("%q: got the error %v", text, err)
				}
				if !valid {
					continue
				}
				data, _ := Encode(&Stream{Contents: []Node{s}})
				parsed, err := Parse(data)
				if err != nil || s.Encoded() != want || s.Text() != text || !reflect.DeepEqual(parsed.Contents[0], s) {
					t.Fatalf("%q: got %+v, read back as %+v, %v", text, s, parsed, err)
				}
			}
		}
	}
}

// Near the end of a stream, primitives are read byte by byte.
func TestPrimitivesReadTheSameAtTheEnd(t *testing.T) {
	for _, code := range []byte("BCDFIJSZ") {
		c := &Class{Name: "A", Flags: FlagSerializable, Fields: []Field{{Name: "a", Type: code}, {Name: "b", Type: code}}}
		all := uint64(math.MaxUint64) >> (64 - 8*primitiveSize[code])
		o := &Object{Class: c, Levels: []Level{{Class: c, Values: []Value{{Bits: all}, {Bits: all / 3}}}}}
		for padding := range 10 {
			data, _ := Encode(&Stream{Contents: []Node{o}, Trailing: make([]byte, padding)})
			if s, err := Parse(data); err != nil || !reflect.DeepEqual(s.Contents[0], o) {
				t.Errorf("%c before %d bytes: got another object, or the error %v", code, padding, err)
			}
		}
	}
}

var tableKeys = make([]ClassObject, 100_000) // the smallest node, on the heap

func TestIdentityTableAgreesWithAMap(t *testing.T) {
	var table identityTable
	random := rand.New(rand.NewPCG(1, 2))
	for round, span := range []int{10, len(tableKeys), 300, len(tableKeys), 10, len(tableKeys)} {
		if round == 3 {
			table.generation = math.MaxUint32
		}
		table.reset()
		want := map[unsafe.Pointer]int32{}
		for step := range int32(20_000) {
			node := unsafe.Pointer(&tableKeys[random.IntN(span)])
			cached, entry := table.cached(node), table.entry(node)
			handle, known := want[node]
			if cached != nil && cached != entry || table.claim(entry) == known || known && entry.handle != handle {
				t.Fatalf("round %d, step %d: got %+v, want %d, %v", round, step, entry, handle, known)
			}
			entry.handle, want[node] = step, step
		}
	}
}
