package javaser_test

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

type rawMap = map[string]java.Raw

func createdEvent(tb testing.TB) rawMap {
	tb.Helper()
	return rawMap{
		"creationTime":        marshal(tb, int64(1700000000000)),
		"lastAccessedTime":    marshal(tb, int64(1700000000001)),
		"maxInactiveInterval": marshal(tb, 1800),
		"sessionAttr:cart":    sample(tb, "cart"),
		"sessionAttr:gone":    nil,
		"sessionAttr:user":    sample(tb, "string"),
	}
}

func unmarshalsTo(t *testing.T, data []byte, want rawMap) {
	t.Helper()
	got := rawMap{"stale": nil}
	if err := javaser.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Unmarshal: got %q, %v, want %q", got, err, want)
	}
}

func TestHashMapsMatchJava(t *testing.T) {
	cases := map[string]rawMap{"map-created": createdEvent(t)}
	for _, size := range []int{0, 1, 12, 13, 100} {
		m := rawMap{}
		for i := range size {
			m["é😀"+strconv.Itoa(i)] = marshal(t, int64(i+1000))
		}
		cases["map-"+strconv.Itoa(size)] = m
	}
	for name, m := range cases {
		t.Run(name, func(t *testing.T) {
			if got, want := marshal(t, m), sample(t, name); !bytes.Equal(got, want) {
				t.Errorf("Marshal:\n got %q\nwant %q", got, want)
			}
			unmarshalsTo(t, sample(t, name), m)
		})
	}
}

func TestHashMapCarriesAnyValue(t *testing.T) {
	m := rawMap{"map": sample(t, "map-created")}
	for _, name := range []string{"inheritance", "proxy", "annotated", "blocks", "external", "login", "skips-primitives"} {
		m[name] = sample(t, "../stream/testdata/"+name)
		m[name+" again"] = m[name]
	}
	unmarshalsTo(t, marshal(t, m), m)
}

func TestUnmarshalHashMap(t *testing.T) {
	unmarshalsTo(t, sample(t, "map-shared"), rawMap{"a": sample(t, "cart"), "b": sample(t, "cart")})
	unmarshalsTo(t, sample(t, "null"), nil)

	withSize := func(size byte) []byte {
		data := sample(t, "map-12")
		data[bytes.Index(data, []byte("\x77\x08"))+9] = size
		return data
	}
	for name, c := range map[string]struct {
		data          []byte
		class, reason string
	}{
		"a list":         {sample(t, "cart"), "java.util.ArrayList", "different kinds"},
		"a string":       {sample(t, "string"), "java.lang.String", "different kinds"},
		"an Integer key": {sample(t, "map-integer-key"), "java.lang.Integer", "different kinds"},
		"size too small": {withSize(11), "java.util.HashMap", "not laid out"},
		"size too large": {withSize(13), "java.util.HashMap", "not laid out"},
	} {
		t.Run(name, func(t *testing.T) {
			wantTypeError(t, javaser.Unmarshal(c.data, new(rawMap)), c.class, c.reason)
		})
	}
}

func TestUnmarshalHashMapBoundsSharedValues(t *testing.T) {
	m := rawMap{}
	for i := range 1000 {
		m[strconv.Itoa(i)] = nil
	}
	tree, err := stream.Parse(marshal(t, m))
	if err != nil {
		t.Fatal(err)
	}
	large, _ := stream.NewString(strings.Repeat("x", 100_000))
	entries := tree.Contents[0].(*stream.Object).Levels[0].Annotation
	for i := 2; i < len(entries); i += 2 {
		entries[i] = large
	}
	data, err := stream.Encode(tree)
	if err != nil {
		t.Fatal(err)
	}
	if err := javaser.Unmarshal(data, &m); !errors.Is(err, stream.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMarshalHashMap(b *testing.B) {
	m := createdEvent(b)
	b.ReportAllocs()
	for b.Loop() {
		marshal(b, m)
	}
}
