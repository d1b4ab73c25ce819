package jackson_test

import (
	"encoding/json"
	"slices"
	"testing"
)

func BenchmarkSerializer(b *testing.B) {
	items := slices.Repeat(fullCart.Items, 1000)
	encode := func(v any) []byte {
		data, err := generic.Marshal(v)
		if err != nil {
			b.Fatal(err)
		}
		return data
	}
	millis, oneCart, list := encode(date.UnixMilli()), encode(fullCart), encode(items)
	untyped, _ := plain.Marshal(items)
	var n int64
	for _, c := range []struct {
		name string
		run  func() error
	}{
		{"read/time", func() error { return generic.Unmarshal(millis, &n) }},
		{"read/cart", func() error { return generic.Unmarshal(oneCart, new(cart)) }},
		{"read/1000 beans", func() error { return generic.Unmarshal(list, new([]item)) }},
		{"read/1000 untyped", func() error { return plain.Unmarshal(untyped, new([]item)) }},
		{"read/1000 untyped with encoding-json", func() error { return json.Unmarshal(untyped, new([]item)) }},
		{"write/time", func() error { _, err := generic.Marshal(n); return err }},
		{"write/cart", func() error { _, err := generic.Marshal(&fullCart); return err }},
		{"write/1000 beans", func() error { _, err := generic.Marshal(items); return err }},
		{"edit/cart", func() error { _, err := generic.Edit(oneCart, struct{ Total float64 }{20}); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := c.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
