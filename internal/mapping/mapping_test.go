package mapping_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1"))
	os.Exit(m.Run())
}

type (
	entity struct {
		_    java.Class `java:"shop.Entity,uid=5"`
		ID   int64
		Name string
	}
	customer struct {
		_ java.Class `java:"shop.Customer,uid=6"`
		entity
		Name    string
		URLPath netip.Addr
		Tags    map[string]struct{}
		Skipped int `java:"-"`
	}
)

func TestFieldsAreMatchedAcrossSuperclasses(t *testing.T) {
	want := customer{entity: entity{ID: 7, Name: "base"}, Name: "own", URLPath: netip.IPv6Loopback(), Tags: map[string]struct{}{"a": {}}}
	data := must(javaser.Marshal(want))
	if got := decode[customer](data); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	type flat struct {
		Class string `java:"@class"`
		NAME  string
		Key   uint8 `java:"id"`
	}
	if got := decode[flat](data); got != (flat{"shop.Customer", "own", 7}) {
		t.Errorf("got %+v", got)
	}
	fields := map[string]any{"id": int64(7), "name": "own", "shop.Entity.name": "base", "urlPath": "::1", "tags": []any{"a"}}
	if got := decode[map[string]any](data); !reflect.DeepEqual(got, fields) {
		t.Errorf("got %#v", got)
	}
}

func TestReadingDropsNothingInSilence(t *testing.T) {
	for name, tc := range map[string]struct {
		stored, target any
		path           string
	}{
		"overflow":          {cart{Items: counted(items("ab"), 1, 300)}, new(struct{ Items []struct{ Count int8 } }), "items[1].count"},
		"fraction":          {[]float64{1.5}, new([]int), "[0]"},
		"negative":          {map[string]int{"s3cret": -1}, new(map[string]uint), "[value 0]"},
		"null key":          {java.Map{{Key: nil, Value: 1}}, new(map[string]int), "[key 0]"},
		"keys that collide": {java.Map{{Key: int32(1), Value: 1}, {Key: int64(1), Value: 2}}, new(map[int]int), ""},
		"unhashable key":    {java.Map{{Key: []int{1}, Value: 1}}, new(map[any]int), "[key 0]"},
		"short array":       {[]int{1, 2}, new([1]int), ""},
		"unrelated struct":  {address{}, new(line), ""},
		"refused text":      {"s3cret", new(netip.Addr), ""},
		"not a pointer":     {address{}, address{}, ""},
	} {
		err := javaser.Unmarshal(must(javaser.Marshal(tc.stored)), tc.target)
		if te, ok := errors.AsType[*javaser.TypeError](err); !ok || te.Path != tc.path || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWritingSaysWhatIsMissing(t *testing.T) {
	type (
		noUID struct {
			_ java.Class `java:"shop.A"`
		}
		unclear struct {
			_      java.Class `java:"shop.A,uid=1"`
			UserID int
		}
		typo struct {
			_ java.Class `java:"shop.A,uuid=1"`
		}
	)
	for want, v := range map[string]any{"java.Class": line{}, "uid": noUID{}, "spell": unclear{}, "uuid": typo{}, "no Java form": func() {}} {
		if _, err := javaser.Marshal(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%T: error %v lacks %q", v, err, want)
		}
	}
}

func TestSharingCannotBlowUp(t *testing.T) {
	var level any = []any{}
	for range 60 {
		level = []any{level, level}
	}
	data := must(javaser.Marshal(level))
	if got := decode[[]any](data); len(data) > 2000 || len(got) != 2 {
		t.Errorf("%d bytes, %d elements", len(data), len(got))
	}
	if _, err := javaser.Edit(data, decode[any](data)); err != nil {
		t.Error(err)
	}
	type tree []tree
	loop := []any{nil}
	loop[0] = loop
	_, loopErr := javaser.Marshal(loop)
	for _, err := range []error{javaser.Unmarshal(data, new(tree)), loopErr} {
		if !errors.Is(err, stream.ErrLimit) {
			t.Errorf("error = %v", err)
		}
	}
}

type stamp struct {
	_     java.Class `java:"shop.Stamp,uid=7,writeObject"`
	Label string
	count int32
	note  string
	lines []line
}

func (s *stamp) MarshalJava(out java.ObjectOutput) error {
	return errors.Join(binary.Write(out, binary.BigEndian, s.count), out.WriteUTF(s.note), out.WriteObject(s.lines))
}

func (s *stamp) UnmarshalJava(in java.ObjectInput) (err error) {
	if err = binary.Read(in, binary.BigEndian, &s.count); err == nil {
		s.note, err = in.ReadUTF()
	}
	return errors.Join(err, in.ReadObject(&s.lines))
}

func TestCustomDataIsWrittenReadAndKept(t *testing.T) {
	want := stamp{Label: "a", count: 3, note: strings.Repeat("😀", 400), lines: []line{}}
	if got := must(edit(want, func(s *struct{ Label string }) {})); !reflect.DeepEqual(got, want) {
		t.Errorf("round trip: %+v", got)
	}
	got := must(edit(want, func(s *struct{ Label string }) { s.Label = "b" }))
	got = must(edit(got, func(s *stamp) { s.count++ }))
	if want.Label, want.count = "b", 4; !reflect.DeepEqual(got, want) {
		t.Errorf("after edits: %+v", got)
	}
}
