package stream_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

const header = "\xAC\xED\x00\x05"

// sample returns a stream that a JVM wrote; see the Java files in testdata.
func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	return readFile(tb, filepath.Join("testdata", name+".ser"))
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func parse(tb testing.TB, data []byte) *stream.Stream {
	tb.Helper()
	s, err := stream.Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func encode(tb testing.TB, contents ...stream.Node) []byte {
	tb.Helper()
	data, err := stream.Encode(&stream.Stream{Contents: contents})
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func as[T stream.Node](tb testing.TB, n stream.Node) T {
	tb.Helper()
	v, ok := n.(T)
	if !ok {
		tb.Fatalf("got a %T, want a %T", n, v)
	}
	return v
}

func root[T stream.Node](tb testing.TB, name string) T {
	tb.Helper()
	n, err := parse(tb, sample(tb, name)).Root()
	if err != nil {
		tb.Fatal(err)
	}
	return as[T](tb, n)
}

func field[T stream.Node](tb testing.TB, o *stream.Object, name string) T {
	tb.Helper()
	v, _ := o.Field(name)
	if v == nil {
		tb.Fatalf("no field %s", name)
	}
	return as[T](tb, v.Node)
}

func primitive(o *stream.Object, name string) any {
	v, typeCode := o.Field(name)
	return v.Primitive(typeCode)
}

func text(tb testing.TB, n stream.Node) string {
	tb.Helper()
	return as[*stream.String](tb, n).Text()
}

func newString(tb testing.TB, text string) *stream.String {
	tb.Helper()
	s, err := stream.NewString(text)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func equal(tb testing.TB, what string, got, want any) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// reencodes checks that s, the tree of data, gives data again.
func reencodes(tb testing.TB, s *stream.Stream, data []byte) {
	tb.Helper()
	got, err := stream.Encode(s)
	if err != nil || !bytes.Equal(got, data) {
		tb.Fatalf("%d bytes came back as %d other bytes, error %v", len(data), len(got), err)
	}
}

// roundTrip checks both ways of parsing data, and returns its tree.
func roundTrip(tb testing.TB, data []byte) *stream.Stream {
	tb.Helper()
	s := parse(tb, data)
	reencodes(tb, s, data)
	if err := stream.View(data, func(viewed *stream.Stream) error {
		reencodes(tb, viewed, data)
		return nil
	}); err != nil {
		tb.Fatal(err)
	}
	return s
}
