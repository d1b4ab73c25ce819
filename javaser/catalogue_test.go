package javaser_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// The catalogue is what a JVM wrote for the descriptions in testdata/catalogue/values.txt.
func catalogueStreams(t *testing.T) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob("testdata/catalogue/*.ser")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no catalogue: %v", err)
	}
	streams := map[string][]byte{}
	for _, path := range paths {
		if streams[strings.TrimSuffix(filepath.Base(path), ".ser")], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return streams
}

const shop = "fixture.codec.Shop$"

type (
	// printed stands for a value of the given type that prints as the text.
	printed struct {
		like any
		text string
	}
	// anyOrder stands for a []any of these strings.
	anyOrder []string

	shopStatus string
	shopPoint  struct{ X, Y int }
	shopItem   struct {
		SKU             string
		Quantity, Cents int
	}
	shopEntity struct {
		_       java.Class `java:"fixture.codec.Shop$Entity"`
		ID      int64
		Name    string
		Created time.Time
	}
	shopCustomer struct {
		_ java.Class `java:"fixture.codec.Shop$Customer"`
		shopEntity
		Name   string
		Status shopStatus
	}
	shopPacked struct {
		Label   string
		count   int32
		note    string
		payload []int
	}
	shopExternal struct {
		payload string
		stamp   int64
	}
	shopNode struct {
		Name         string
		Parent, Next *shopNode
		Children     []*shopNode
	}
	shopCart struct {
		Buyer struct{ Name string } `java:"owner"`
		Items []shopItem
		Notes struct{ Visits int }
		Total struct{ Amount string }
	}
)

func (shopStatus) JavaEnum() string { return shop + "Status" }

func (p *shopPacked) UnmarshalJava(in java.ObjectInput) (err error) {
	if err = binary.Read(in, binary.BigEndian, &p.count); err == nil {
		p.note, err = in.ReadUTF()
	}
	return errors.Join(err, in.ReadObject(&p.payload))
}

func (e *shopExternal) UnmarshalJava(in java.ObjectInput) error {
	return errors.Join(in.ReadObject(&e.payload), binary.Read(in, binary.BigEndian, &e.stamp))
}

func shopObject(class string, fields map[string]any, data ...any) *java.Object {
	return &java.Object{Class: shop + class, Fields: fields, Data: data}
}

// catalogueValues lists for each stream what an any receives, then what targets of other types do.
func catalogueValues() map[string][]any {
	type fields = map[string]any
	leapDay := java.LocalDate{Year: 2024, Month: 2, Day: 29}
	moment := time.Date(2024, 2, 29, 13, 14, 15, 0, time.UTC)
	status := func(name string) java.Enum { return java.Enum{Class: shop + "Status", Name: name} }
	point := func(x, y int32) any { return shopObject("Point", fields{"x": x, "y": y}) }
	item := func(sku string, quantity int32, cents int64) any {
		return shopObject("Item", fields{"sku": sku, "quantity": quantity, "cents": cents})
	}
	member := func(created, status any) any {
		return shopObject("Member", fields{"id": int64(7), shop + "Entity.name": "row", "created": created, "name": "Ada", "status": status, "level": int32(2)})
	}
	stack := []java.StackTraceElement{{DeclaringClass: "com.shop.Till", MethodName: "pay", FileName: "Till.java", LineNumber: 42}}
	thrown := func(message string, cause *java.Throwable, suppressed ...*java.Throwable) *java.Throwable {
		return &java.Throwable{Class: "java.lang.RuntimeException", Message: message, Cause: cause, StackTrace: stack, Suppressed: append([]*java.Throwable{}, suppressed...)}
	}
	root := &shopNode{Name: "root"}
	root.Next, root.Children = root, []*shopNode{{Name: "leaf", Parent: root}}
	anyRoot := shopObject("Node", fields{"name": "root", "parent": nil})
	anyRoot.Fields["next"] = anyRoot
	anyRoot.Fields["children"] = []any{shopObject("Node", fields{"name": "leaf", "parent": anyRoot, "next": nil, "children": nil})}

	return map[string][]any{
		"null":                   {nil, (*string)(nil), []int(nil)},
		"string":                 {"plain", new("plain")},
		"string-emoji":           {"é\x00€😀"},
		"string-lone-surrogates": {"\xed\xb0\x80a\xed\xa0\x80"},
		"long":                   {int64(1<<53 + 1), uint64(1<<53 + 1), big.NewInt(1<<53 + 1)},
		"integer":                {int32(-7), -7, int8(-7), -7.0},
		"short":                  {int16(-300), -300},
		"byte":                   {int8(-128), -128},
		"double":                 {0.1},
		"float":                  {float32(1.5), 1.5},
		"boolean":                {true},
		"character":              {java.Char('€'), "€", '€'},
		"bytes":                  {[]byte{0, 255, 127}, [3]byte{0, 255, 127}},
		"string-builder":         {"built"},
		"string-buffer":          {"buffered"},
		"big-integer":            {printed{new(big.Int), "-18446744073709551617"}, "-18446744073709551617"},
		"big-integer-zero":       {printed{new(big.Int), "0"}, 0},
		"big-decimal":            {java.Decimal{Unscaled: big.NewInt(-123450), Scale: 2}, "-1234.50", -1234.5},
		"class":                  {java.Type("java.lang.String")},
		"uuid":                   {java.UUID{0, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77, 0x88, 0x99, 0xaa, 0xbb, 0xcc, 0xdd, 0xee, 0xff}, "00112233-4455-6677-8899-aabbccddeeff"},
		"date":                   {moment.Add(678 * time.Millisecond)},
		"timestamp":              {time.Unix(-2, 123456789).UTC()},
		"sql-date":               {time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)},
		"sql-time":               {time.Date(1970, 1, 1, 13, 14, 15, 0, time.UTC)},
		"duration":               {-1500 * time.Millisecond, "PT-1.5S"},
		"instant":                {moment.Add(123456789), "2024-02-29T13:14:15.123456789Z"},
		"local-date":             {leapDay, "2024-02-29"},
		"local-time-hour":        {java.LocalTime{Hour: 4}},
		"local-time-minute":      {java.LocalTime{Hour: 4, Minute: 5}},
		"local-time-second":      {java.LocalTime{Hour: 4, Minute: 5, Second: 6}},
		"local-time":             {java.LocalTime{Hour: 4, Minute: 5, Second: 6, Nano: 7}},
		"local-date-time":        {java.LocalDateTime{Date: leapDay, Time: java.LocalTime{Hour: 13, Minute: 14, Second: 15}}, moment},
		"zoned-date-time":        {printed{moment, "2024-10-27T02:30:00+01:00"}, "2024-10-27T02:30+01:00[Europe/Paris]"},
		"zoned-date-time-offset": {printed{moment, "2024-02-29T13:14:15-03:00"}},
		"offset-date-time":       {printed{moment, "2024-02-29T13:14:15+05:45"}},
		"zone-region":            {printed{time.UTC, "Europe/Paris"}, "Europe/Paris"},
		"zone-offset":            {time.FixedZone("", 19800), "+05:30"},
		"zone-offset-seconds":    {time.FixedZone("", -7), "-00:00:07"},
		"offset-time":            {java.OffsetTime{Time: java.LocalTime{Hour: 4, Minute: 5, Second: 6}, Offset: 7200}},
		"year":                   {int32(2024), 2024},
		"year-month":             {java.YearMonth{Year: 2024, Month: 2}},
		"month-day":              {java.MonthDay{Month: 2, Day: 29}},
		"period":                 {java.Period{Years: 1, Months: -2, Days: 3}},
		"day-of-week":            {java.Enum{Class: "java.time.DayOfWeek", Name: "FRIDAY"}, "FRIDAY"},
		"month":                  {java.Enum{Class: "java.time.Month", Name: "MARCH"}},
		"locale":                 {"zh-Hant-TW"},
		"url":                    {printed{new(url.URL), "https://user@shop.example:8443/a/b?q=1#top"}, "https://user@shop.example:8443/a/b?q=1#top"},
		"uri":                    {&url.URL{Scheme: "urn", Opaque: "isbn:0451450523"}, "urn:isbn:0451450523"},
		"atomic-integer":         {int32(7), 7},
		"atomic-long":            {int64(8), 8},
		"atomic-boolean":         {true},
		"atomic-reference":       {"held", new("held")},
		"enum":                   {status("PAID"), "PAID", shopStatus("PAID")},
		"enum-with-body":         {java.Enum{Class: shop + "Shipping", Name: "COURIER"}, "COURIER"},

		// These three stand for every file with that prefix.
		"list": {[]any{"d", "b"}, []string{"d", "b"}, [2]string{"d", "b"}},
		"set":  {anyOrder{"b", "d"}, map[string]struct{}{"b": {}, "d": {}}},
		"map":  {fields{"d": int64(1), "b": int64(2)}, map[string]int{"d": 1, "b": 2}, struct{ D, B int }{1, 2}},

		"set.linked-hash-set": {[]any{"d", "b"}, java.Set[string]{"d", "b"}},
		"set.tree-set":        {[]any{"b", "d"}, []string{"b", "d"}},
		"set.reversed-set":    {[]any{"d", "b"}},
		"empty-list":          {[]any{}, []string{}},
		"empty-set":           {[]any{}, map[string]struct{}{}},
		"empty-map":           {fields{}, map[int]int{}},
		"singleton-list":      {[]any{"b"}, []string{"b"}},
		"singleton-set":       {[]any{"b"}, map[string]struct{}{"b": {}}},
		"singleton-map":       {fields{"b": int64(2)}, map[string]int{"b": 2}},
		"enum-set":            {[]any{status("NEW"), status("SHIPPED")}, []shopStatus{"NEW", "SHIPPED"}},
		"enum-map":            {java.Map{{Key: status("NEW"), Value: int64(2)}, {Key: status("SHIPPED"), Value: int64(1)}}, map[shopStatus]int{"NEW": 2, "SHIPPED": 1}},
		"list-with-null":      {[]any{"a", nil}, []*string{new("a"), nil}},
		"null-key":            {java.Map{{Value: int32(1)}, {Key: "", Value: int32(2)}}, map[any]int{nil: 1, "": 2}},
		"object-keys":         {java.Map{{Key: point(1, 2), Value: "near"}, {Key: point(30, 40), Value: "far"}}, map[shopPoint]string{{1, 2}: "near", {30, 40}: "far"}},
		"integer-keys":        {java.Map{{Key: int32(9), Value: "nine"}, {Key: int32(10), Value: "ten"}}, map[int]string{9: "nine", 10: "ten"}},
		"booleans":            {[]any{true, false}, []bool{true, false}},
		"chars":               {[]any{java.Char('a'), java.Char(0xd83d)}, []java.Char{'a', 0xd83d}},
		"shorts":              {[]any{int16(-1)}, []int{-1}},
		"ints":                {[]any{int32(1), int32(-2)}, []int32{1, -2}},
		"longs":               {[]any{int64(1), int64(math.MinInt64)}, []int64{1, math.MinInt64}},
		"floats":              {[]any{float32(0.25)}, []float64{0.25}},
		"doubles":             {[]any{math.Inf(-1)}, []float64{math.Inf(-1)}},
		"matrix":              {[]any{[]any{int32(1), int32(2)}, nil, []any{}}, [][]int{{1, 2}, nil, {}}},
		"exception":           {printed{new(java.Object), "java.lang.RuntimeException"}, thrown("outer", thrown("inner", nil), thrown("aside", nil))},

		"primitives": {
			shopObject("Primitives", fields{"z": true, "b": int8(-1), "c": java.Char('c'), "s": int16(-2), "i": int32(3), "j": int64(4), "f": float32(0.5), "d": 0.1, "boxed": nil}),
			struct {
				B, S, I, J int
				F, D       float64
				Boxed      *int
			}{-1, -2, 3, 4, 0.5, 0.1, nil},
		},
		"inheritance": {
			member(moment, status("PAID")),
			shopCustomer{shopEntity: shopEntity{ID: 7, Name: "row", Created: moment}, Name: "Ada", Status: "PAID"},
			struct{ Name string }{"Ada"},
		},
		"record":         {point(1, -2), shopPoint{1, -2}, map[string]int{"x": 1, "y": -2}},
		"write-object":   {shopObject("Packed", fields{"label": "box"}, []byte("\x00\x00\x00\x03\x00\x02é"), []any{int64(5)}), shopPacked{"box", 3, "é", []int{5}}},
		"externalizable": {shopObject("External", fields{}, "inside", []byte{0, 0, 0, 0, 0, 0, 0, 99}), shopExternal{"inside", 99}},
		"shared":         {slices.Repeat([]any{item("A", 1, 250)}, 3), slices.Repeat([]shopItem{{"A", 1, 250}}, 3)},
		"cycle":          {anyRoot, root},
		"cart": {
			shopObject("Cart", fields{
				"owner": member(nil, nil), "items": []any{item("A", 1, 250), item("B", 2, 100)}, "favourite": item("A", 1, 250),
				"notes": fields{"gift": true, "visits": int64(3)}, "coupon": "SPRING",
				"total": shopObject("Money", fields{"amount": java.Decimal{Unscaled: big.NewInt(450), Scale: 2}, "currency": "EUR"}),
			}),
			shopCart{struct{ Name string }{"Ada"}, []shopItem{{"A", 1, 250}, {"B", 2, 100}}, struct{ Visits int }{3}, struct{ Amount string }{"4.50"}},
		},
	}
}

func catalogueTarget(want any) reflect.Type {
	switch want := want.(type) {
	case printed:
		return reflect.TypeOf(want.like)
	case anyOrder, nil:
		return reflect.TypeFor[any]()
	}
	return reflect.TypeOf(want)
}

func catalogueMatch(got, want any) bool {
	switch want := want.(type) {
	case printed:
		var text string
		switch got := got.(type) {
		case time.Time:
			text = got.Format(time.RFC3339Nano)
		case *java.Object:
			text = got.Class
		case fmt.Stringer:
			text = got.String()
		}
		return reflect.TypeOf(got) == reflect.TypeOf(want.like) && text == want.text
	case anyOrder:
		list, _ := got.([]any)
		return len(list) == len(want) && !slices.ContainsFunc(want, func(s string) bool { return !slices.Contains(list, any(s)) })
	}
	return reflect.DeepEqual(got, want)
}

func TestCatalogueDecodesAndIsStoredBackUnchanged(t *testing.T) {
	streams, values := catalogueStreams(t), catalogueValues()
	for _, name := range slices.Sorted(maps.Keys(streams)) {
		t.Run(name, func(t *testing.T) {
			wants, data := values[name], streams[name]
			if family, _, _ := strings.Cut(name, "."); wants == nil {
				if wants = values[family]; wants == nil {
					t.Fatal("no value is expected")
				}
			}
			check := func(typ reflect.Type, want any) {
				target := reflect.New(typ)
				err := javaser.Unmarshal(data, target.Interface())
				got := target.Elem().Interface()
				if err != nil || !catalogueMatch(got, want) {
					t.Errorf("into %v: got %#v, %v; want %#v", typ, got, err, want)
				} else if again, err := javaser.Edit(data, got); err != nil || !bytes.Equal(again, data) {
					t.Errorf("from %v: an edit without a change gives other bytes, or the error %v", typ, err)
				}
			}
			check(reflect.TypeFor[any](), wants[0])
			for _, want := range wants {
				check(catalogueTarget(want), want)
			}
		})
	}
}

func TestCatalogueReferencesBecomePointers(t *testing.T) {
	streams := catalogueStreams(t)
	var (
		items   []*shopItem
		objects []any
		root    shopNode
	)
	err := errors.Join(javaser.Unmarshal(streams["shared"], &items), javaser.Unmarshal(streams["shared"], &objects), javaser.Unmarshal(streams["cycle"], &root))
	if err != nil {
		t.Fatal(err)
	}
	if items[0] != items[1] || items[0] == items[2] || objects[0] != objects[1] || objects[0] == objects[2] {
		t.Errorf("only the first two should be one object: %v, %v", items, objects)
	}
	if root.Next != &root || root.Children[0].Parent != &root {
		t.Error("the cycles do not lead back to the target")
	}
}

func TestCatalogueMisfitsNameThePathAndClass(t *testing.T) {
	streams := catalogueStreams(t)
	for _, c := range []struct {
		name        string
		target      any
		path, class string
	}{
		{"long", new(int32), "", "java.lang.Long"},
		{"long", new(float64), "", "java.lang.Long"},
		{"double", new(float32), "", "java.lang.Double"},
		{"big-decimal", new(int64), "", "java.math.BigDecimal"},
		{"enum-with-body", new(shopStatus), "", shop + "Shipping"},
		{"list.array-list", new([3]string), "", "java.util.ArrayList"},
		{"list.array-list", new(map[string]string), "", "java.util.ArrayList"},
		{"ints", new([]uint), "[1]", "java.lang.Integer"},
		{"cart", new(struct{ Items []struct{ Cents int8 } }), "items[0].cents", "java.lang.Long"},
	} {
		err := javaser.Unmarshal(streams[c.name], c.target)
		if te, ok := errors.AsType[*java.TypeError](err); !ok || te.Path != c.path || te.Class != c.class {
			t.Errorf("%s into %T: %v; want a TypeError for %s at %q", c.name, c.target, err, c.class, c.path)
		}
	}
}
