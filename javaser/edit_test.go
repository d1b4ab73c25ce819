package javaser_test

import (
	"bytes"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// as returns the stream of v in the class that a tag would ask for.
func as(t *testing.T, class string, v any) []byte {
	t.Helper()
	holder := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Class", Type: reflect.TypeFor[java.Class](), Tag: `java:"Holder,uid=1"`},
		{Name: "Value", Type: reflect.TypeOf(v), Tag: reflect.StructTag(`java:",class=` + class + `"`)},
	})).Elem()
	holder.Field(1).Set(reflect.ValueOf(v))
	return decode[struct{ Value java.Raw }](t, marshal(t, holder.Interface())).Value
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := javaser.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func edited(t *testing.T, stored []byte, v any) []byte {
	t.Helper()
	data, err := javaser.Edit(stored, v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func rootOf(t *testing.T, data []byte) stream.Node {
	t.Helper()
	s, err := stream.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return s.Contents[0]
}

func streamOf(t *testing.T, root stream.Node) []byte {
	t.Helper()
	data, err := stream.Encode(&stream.Stream{Contents: []stream.Node{root}})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// sortedBy returns a TreeSet of elements, as given, with a comparator of the named class.
func sortedBy(t *testing.T, comparator string, elements any) []byte {
	t.Helper()
	list := rootOf(t, marshal(t, elements)).(*stream.Object)
	set := rootOf(t, as(t, "java.util.TreeSet", []string{})).(*stream.Object)
	set.Levels[0].Annotation = append([]stream.Node{
		&stream.Object{Class: &stream.Class{Name: comparator, Flags: stream.FlagSerializable}},
	}, list.Levels[0].Annotation...)
	return streamOf(t, set)
}

func TestEditKeepsTheCollection(t *testing.T) {
	const util, of = "java.util.", "java.util.Collections$"
	type (
		texts  = []string
		counts = map[string]int
	)
	ab, red := texts{"a", "b"}, java.Enum{Class: "Color", Name: "RED"}
	for name, c := range map[string]struct {
		stored  []byte
		v, want any    // want is v if it is nil
		class   string // if it changes
		refused string
	}{
		"LinkedList":          {stored: as(t, util+"LinkedList", ab), v: texts{"b", "c", "a"}},
		"Stack":               {stored: as(t, util+"Stack", ab), v: texts{"c"}},
		"asList":              {stored: as(t, util+"Arrays$ArrayList", ab), v: texts{"a", "b", "c"}},
		"synchronized":        {stored: as(t, of+"SynchronizedList", ab), v: texts{"c"}},
		"key set":             {stored: as(t, of+"SetFromMap", ab), v: texts{"a", "c"}},
		"concurrent map":      {stored: as(t, util+"concurrent.ConcurrentMap", counts{"a": 1}), v: counts{"a": 2, "b": 3}},
		"singleton":           {stored: as(t, of+"SingletonList", texts{"a"}), v: texts{"b"}},
		"singleton outgrown":  {stored: as(t, of+"SingletonSet", texts{"a"}), v: ab, class: of + "UnmodifiableSet"},
		"empty outgrown":      {stored: as(t, of+"EmptyMap", counts{}), v: counts{"a": 1}, class: of + "UnmodifiableMap"},
		"long array":          {stored: as(t, "[J", []int{1}), v: []int64{-1, 1 << 40}},
		"EnumSet":             {stored: as(t, util+"EnumSet", []java.Enum{red}), v: texts{"RED", "BLUE"}},
		"UTF-16 order":        {stored: as(t, of+"UnmodifiableSortedSet", ab), v: texts{"\uFFFD", "😀", "a", "\x00"}, want: texts{"\x00", "a", "😀", "\uFFFD"}},
		"number order":        {stored: as(t, util+"SortedSet", []int64{5}), v: []int{10, 5, -3}, want: []int{-3, 5, 10}},
		"float order":         {stored: as(t, util+"SortedSet", []float64{}), v: []float64{1, math.Inf(-1), -2, -1}, want: []float64{math.Inf(-1), -2, -1, 1}},
		"decimal order":       {stored: as(t, util+"SortedSet", []java.Decimal{{Unscaled: big.NewInt(1)}}), v: texts{"10", "-1.5", "-1.55", "0", "9.9"}, want: texts{"-1.55", "-1.5", "0", "9.9", "10"}},
		"TreeMap":             {stored: as(t, util+"SortedMap", counts{"b": 1}), v: counts{"b": 1, "a": 2}, want: java.Map{{Key: "a", Value: int32(2)}, {Key: "b", Value: int32(1)}}},
		"any letter case":     {stored: sortedBy(t, "java.lang.String$CaseInsensitiveComparator", ab), v: texts{"C", "a", "B"}, want: texts{"a", "B", "C"}},
		"reversed":            {stored: sortedBy(t, of+"ReverseComparator", texts{"a"}), v: texts{"a", "c", "b"}, want: texts{"c", "b", "a"}},
		"unknown order, less": {stored: sortedBy(t, "Own", texts{"b", "c", "a"}), v: ab, want: texts{"b", "a"}},
		"authorities": {
			stored: sortedBy(t, "org.springframework.security.core.userdetails.User$AuthorityComparator", []grant{{Role: "B"}}),
			v:      []grant{{Role: "B"}, {Role: "A"}}, want: []grant{{Role: "A"}, {Role: "B"}},
		},

		"unknown order, more":  {stored: sortedBy(t, "Own", ab), v: texts{"a", "b", "c"}, refused: "only Java code knows"},
		"equal but for case":   {stored: sortedBy(t, "java.lang.String$CaseInsensitiveComparator", ab), v: texts{"a", "A"}, refused: "are equal"},
		"mixed in a TreeSet":   {stored: as(t, util+"TreeSet", ab), v: []any{"a", 1}, refused: "cannot be compared"},
		"repeat in a set":      {stored: as(t, util+"Set", ab), v: texts{"a", "b", "a"}, refused: "are equal"},
		"repeated key":         {stored: marshal(t, counts{}), v: java.Map{{Key: 1}, {Key: 1}}, refused: "are equal"},
		"null in List.of":      {stored: as(t, util+"CollSer", ab), v: []any{"a", nil}, refused: "cannot hold null"},
		"null in int[]":        {stored: as(t, "[I", []int{1}), v: []*int{nil}, refused: "cannot be null"},
		"object in a String[]": {stored: as(t, "[Ljava.lang.String;", texts{}), v: []grant{{}}, refused: "cannot be assigned"},
		"another enum":         {stored: as(t, util+"EnumSet", []java.Enum{red}), v: []any{red, java.Enum{Class: "Size", Name: "S"}}, refused: "only constants"},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := javaser.Edit(c.stored, c.v)
			if c.refused != "" || err != nil {
				if c.refused == "" || err == nil || !strings.Contains(err.Error(), c.refused) {
					t.Fatalf("got %v, want an error with %q", err, c.refused)
				}
				return
			}
			f := jdk.New(stream.Limits{})
			if c.class == "" {
				c.class = f.Class(jdk.ValueOf(rootOf(t, c.stored)))
			}
			if c.want == nil {
				c.want = c.v
			}
			got := reflect.New(reflect.TypeOf(c.want))
			err = javaser.Unmarshal(data, got.Interface())
			if class := f.Class(jdk.ValueOf(rootOf(t, data))); err != nil || class != c.class || !reflect.DeepEqual(got.Elem().Interface(), c.want) {
				t.Errorf("got the %s %v, %v, want the %s %v", class, got.Elem(), err, c.class, c.want)
			}
		})
	}
}

func TestPropertiesKeepTheirDefaults(t *testing.T) {
	type texts = map[string]string
	own := rootOf(t, as(t, "java.util.Properties", texts{"a": "own"})).(*stream.Object)
	defaults, _ := own.Field("defaults")
	defaults.Node = rootOf(t, as(t, "java.util.Properties", texts{"a": "default", "b": "default"}))
	stored := streamOf(t, own)
	if got := decode[texts](t, stored); !reflect.DeepEqual(got, texts{"a": "own", "b": "default"}) {
		t.Errorf("got %v", got)
	}
	after := rootOf(t, edited(t, stored, texts{"a": "new", "b": "default"})).(*stream.Object)
	if v, _ := after.Field("defaults"); v.Node == nil || len(after.Levels[0].Annotation) != 3 {
		t.Error("the defaults were dropped or copied")
	}
	if _, err := javaser.Edit(stored, texts{"a": "own"}); err == nil {
		t.Error("a default was taken as removed")
	}
}

func TestAWrapperAroundItselfIsAnError(t *testing.T) {
	wrapper := rootOf(t, as(t, "java.util.Collections$UnmodifiableSet", []string{})).(*stream.Object)
	inner, _ := wrapper.Field("c")
	inner.Node = wrapper
	wantTypeError(t, javaser.Unmarshal(streamOf(t, wrapper), new(any)), wrapper.Class.Name, "cycle")
}

func TestEditsDoNotRepeatDescriptors(t *testing.T) {
	var beans []bean
	data := marshal(t, beans)
	for i := range int64(5) {
		beans = append(beans, bean{ID: i})
		data = edited(t, data, beans)
	}
	if !bytes.Equal(data, marshal(t, beans)) {
		t.Errorf("got %q", data)
	}
}

func TestEditLeadsBackReferencesToTheNewObject(t *testing.T) {
	type node struct {
		_        java.Class `java:"Node,uid=1"`
		Name     string
		Parent   *node
		Children []*node
	}
	top, middle := &node{Name: "top"}, &node{Name: "old"}
	top.Children, middle.Parent, middle.Children = []*node{middle}, top, []*node{{Parent: middle}}
	type named struct{ Name string }
	got := decode[*node](t, edited(t, marshal(t, top), struct{ Children []named }{[]named{{"new"}}}))
	if child := got.Children[0]; child.Name != "new" || child.Parent != got || child.Children[0].Parent != child {
		t.Errorf("got %+v", child)
	}
}

func TestDeclaredTypesRefuseOtherValues(t *testing.T) {
	for class, c := range map[string]struct {
		v      any
		reason string
	}{
		"com.shop.Role":    {"ADMIN", "java.EnumType"},
		"java.lang.Number": {"1", "cannot be assigned"},
		"java.util.Map":    {[]int{1}, "cannot be assigned"},
		"java.lang.String": {grant{}, "cannot be assigned"},
		"short":            {1 << 20, "does not fit"},
	} {
		_, err := javaser.Marshal(view.Builder(func(f view.Format, _ view.Slot) (view.Value, error) {
			slot := view.Slot{Class: class}
			switch v := c.v.(type) {
			case string:
				return f.NewLeaf(view.Scalar{Type: view.Text, Class: view.StringClass, Text: v}, slot)
			case int:
				return f.NewLeaf(view.Scalar{Type: view.Int, Class: view.IntegerClass, Int: int64(v)}, slot)
			case grant:
				return f.NewObject(&view.Class{Name: "Grant", HasUID: true}, slot)
			}
			return f.NewList(nil, false, slot)
		}))
		if err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got %v", class, err)
		}
	}
	_, err := javaser.Marshal(struct{ Name string }{})
	wantTypeError(t, err, "", "serialver")
}
