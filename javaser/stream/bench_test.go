package stream_test

import (
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// bench times op on a login, a list of 1,000 beans and a map of 1,000 strings.
func bench(b *testing.B, op func(data []byte, tree *stream.Stream) error) {
	b.Helper()
	for _, name := range []string{"login", "beans", "map"} {
		b.Run(name, func(b *testing.B) {
			data := sample(b, name)
			tree := parse(b, data)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if err := op(data, tree); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	bench(b, func(data []byte, _ *stream.Stream) error {
		_, err := stream.Parse(data)
		return err
	})
}

func BenchmarkView(b *testing.B) {
	bench(b, func(data []byte, _ *stream.Stream) error {
		return stream.View(data, func(*stream.Stream) error { return nil })
	})
}

func BenchmarkEncode(b *testing.B) {
	bench(b, func(_ []byte, tree *stream.Stream) error {
		_, err := stream.Encode(tree)
		return err
	})
}
