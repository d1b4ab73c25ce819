package jackson_test

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
)

var _ springsession.MapSerializer = (*jackson.Serializer)(nil)

var (
	generic  = jackson.Generic2(nil)
	secured  = jackson.Security2(nil)
	plain    = jackson.Plain2(nil)
	unsafe3  = jackson.UnsafeTyping3(nil)
	secured3 = jackson.Security3(nil)
)

type link struct {
	_    java.Class `java:"com.shop.Link"`
	Next *link
}

type one[T any] struct{ A T }

func TestEdit(t *testing.T) {
	loop := &link{}
	loop.Next = loop
	noon := time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC)
	east := noon.In(time.FixedZone("", 7200))
	price := java.Decimal{Unscaled: big.NewInt(250), Scale: 2}
	for name, c := range map[string]struct {
		s      *jackson.Serializer
		stored string
		v      any
		want   string // or, after "!", a part of the error
	}{
		"other bytes stay":          {generic, `{"z":1.50E0,"a":1,"@class":"x.Y","\u0071":"\/"}`, one[int]{2}, `{"z":1.50E0,"a":2,"@class":"x.Y","\u0071":"\/"}`},
		"a map's id stays last":     {generic, `{"a":1,"@class":"java.util.TreeMap"}`, map[string]int{"a": 2}, `{"a":2,"@class":"java.util.TreeMap"}`},
		"wrapped stays wrapped":     {generic, `["java.lang.Long",5]`, 6, `["java.lang.Long",6]`},
		"also in a bean":            {generic, `{"@class":"x.Y","a":["java.lang.Long",5]}`, one[int]{6}, `{"@class":"x.Y","a":["java.lang.Long",6]}`},
		"a null property is bare":   {generic, `{"@class":"x.Y","a":null}`, one[any]{int64(6)}, `{"@class":"x.Y","a":6}`},
		"a Double stays one":        {generic, `1.5`, 2, `2.0`},
		"an integer stays one":      {generic, `1`, 2.0, `2`},
		"no fraction in an integer": {generic, `1`, 2.5, "!fit"},
		"no decimal in an Integer":  {generic, `1`, price, "!fit"},
		"a decimal property":        {plain, `{"a":1}`, one[java.Decimal]{price}, `{"a":2.50}`},
		"a large int for a Long":    {generic, `5000000000`, math.MaxInt32, `2147483647`},
		"a number is no string":     {generic, `1`, "1", "!kinds"},
		"a string is no number":     {generic, `"1"`, 1, "!kinds"},
		"a boolean is no number":    {generic, `true`, 1, "!kinds"},
		"a list is no date":         {generic, `["java.util.ArrayList",[2024,2,28]]`, noon, "!kinds"},
		"millis":                    {plain, `1000`, noon, `1709208000000`},
		"millis are whole":          {plain, `1000`, noon.Add(1), "!milliseconds"},
		"seconds":                   {secured, `1.005000000`, noon.Add(1), `1709208000.000000001`},
		"ISO":                       {unsafe3, `"1970-01-01T00:00:01Z"`, east, `"2024-02-29T12:00:00Z"`},
		"ISO with an offset":        {unsafe3, `"1970-01-01T00:00:01+01:00"`, east.Add(time.Second), `"2024-02-29T14:00:01+02:00"`},
		"ISO of an old Jackson":     {plain, `"1970-01-01T00:00:01.000+0000"`, noon, `"2024-02-29T12:00:00.000+0000"`},
		"a local date":              {unsafe3, `"1970-01-01"`, noon.Add(12 * time.Hour), `"2024-03-01"`},
		"a date in parts":           {secured, `["java.time.LocalDate",[1970,1,1]]`, day, `["java.time.LocalDate",[2024,2,29]]`},
		"a bare date in parts":      {secured, `{"@class":"x.Y","a":[1970,1,1,0,0]}`, one[time.Time]{noon}, `{"@class":"x.Y","a":[2024,2,29,12,0]}`},
		"text that is no time":      {plain, `"soon"`, noon, "!ISO 8601"},
		"a duration":                {secured3, `["java.time.Duration",1.000000000]`, time.Minute, `["java.time.Duration",60.000000000]`},
		"an enum":                   {generic, `["com.shop.Role","USER"]`, "ADMIN", `["com.shop.Role","ADMIN"]`},
		"a locale":                  {generic, `["java.util.Locale","en_US"]`, "de-CH", `["java.util.Locale","de_CH"]`},
		"an array's elements":       {generic, `["[J",[]]`, []int64{1}, `["[J",[1]]`},
		"an empty map grows":        {secured, `{"@class":"java.util.Collections$EmptyMap"}`, map[string]int{"a": 1}, `{"@class":"java.util.HashMap","a":1}`},
		"a null in a TreeSet":       {generic, `["java.util.TreeSet",[]]`, []any{nil}, "!null"},
		"a cycle in an edit":        {generic, `{"@class":"com.shop.Link","next":null}`, loop, "!contains itself"},

		"null":                    {generic, "", nil, ""},
		"keys are sorted":         {plain, "", map[string]int{"b": 1, "a": 2}, `{"a":2,"b":1}`},
		"a cycle":                 {generic, "", loop, "!contains itself"},
		"the key @class":          {generic, "", map[string]int{"@class": 1}, "!type id"},
		"@class without type ids": {plain, "", map[string]int{"@class": 1}, `{"@class":1}`},
		"a null key":              {generic, "", java.Map{{Value: 1}}, "!key"},
		"keys that collide":       {generic, "", java.Map{{Key: 1}, {Key: "1"}}, "!same in JSON"},
		"a key needs no type id":  {secured, "", map[java.UUID]int{token: 1}, `{"@class":"java.util.HashMap","` + token.String() + `":1}`},
		"a struct without class":  {generic, "", one[int]{1}, "!declare"},
		"one without type ids":    {plain, "", one[int]{1}, `{"a":1}`},
		"a bean not allowed":      {secured, "", link{}, "!allow-list"},
		"a package allowed":       {jackson.Security2(&jackson.Options{Allow: []string{"com.shop."}}), "", link{}, `{"@class":"com.shop.Link","next":null}`},
		"a set not allowed":       {secured, "", java.Set[int]{1}, "!allow-list"},
		"java.time not known":     {generic, "", []java.LocalDate{day}, "!JavaTimeModule"},
		"invalid text":            {generic, "", "\xff", "!UTF-8"},
		"JDK bytes":               {generic, "\xac\xed\x00\x05p", 1, "!JDK"},
	} {
		data, err := c.s.Edit([]byte(c.stored), c.v)
		if reason, fails := strings.CutPrefix(c.want, "!"); fails && (err == nil || !strings.Contains(err.Error(), reason)) ||
			!fails && (err != nil || string(data) != c.want) {
			t.Errorf("%s: got %s, %v; want %s", name, data, err, c.want)
		}
	}
}

func TestUnmarshalIntoAny(t *testing.T) {
	for data, want := range map[string]any{
		"":                                   nil,
		"\uFEFF null\r\n":                    nil,
		`5`:                                  int32(5),
		`5000000000`:                         int64(5000000000),
		`["java.lang.Long",5]`:               int64(5),
		`1.50`:                               1.5,
		`1700000000.123456789`:               java.Decimal{Unscaled: big.NewInt(1700000000123456789), Scale: 9},
		`["a","b"]`:                          []any{"a", "b"},
		`["shop.example","b"]`:               []any{"shop.example", "b"},
		`["com.shop.Role","B"]`:              java.Enum{Class: "com.shop.Role", Name: "B"},
		`{"value":"Bearer"}`:                 map[string]any{"value": "Bearer"},
		`{"a":1,"@class":"x.Y"}`:             &java.Object{Class: "x.Y", Fields: map[string]any{"a": int32(1)}},
		`["java.util.Locale","zh_CN_#Hans"]`: "zh-Hans-CN",
		`["java.time.Instant",-1.500000000]`: time.Unix(-1, 5e8).UTC(),
	} {
		var got any
		if err := generic.Unmarshal([]byte(data), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", data, got, err)
		}
	}
	var got any
	if err := plain.Unmarshal([]byte(`["java.lang.Long",5]`), &got); err != nil || !reflect.DeepEqual(got, []any{"java.lang.Long", int32(5)}) {
		t.Errorf("without type ids: got %#v, %v", got, err)
	}
}

func TestNothingIsRounded(t *testing.T) {
	for data, target := range map[string]any{
		`1.5`: new(int), `300`: new(int8), `1700000000.123456789`: new(float64), `0.123456789`: new(float32), `1e999`: new(float64),
		`1e-2000000000`: new(time.Time), `1e2000000000`: new(time.Duration), `1e1999999999`: new(int), `1e-1999999999`: new(float64),
		`1.0000000001`: new(time.Time), `5`: new(time.Duration), `"*"`: new([]byte), `"5"`: new(int),
	} {
		if _, ok := errors.AsType[*java.TypeError](generic.Unmarshal([]byte(data), target)); !ok {
			t.Errorf("%s went into a %T", data, target)
		}
	}
}

func TestCreatedEvent(t *testing.T) {
	fields := map[string][]byte{"creationTime": []byte("1700000000000"), "sessionAttr:a": []byte(`"<"`), "sessionAttr:b": {}}
	const ours = `{"@class":"java.util.HashMap","creationTime":1700000000000,"sessionAttr:a":"<","sessionAttr:b":null}`
	if data, err := secured.MarshalMap(fields); err != nil || string(data) != ours {
		t.Errorf("got %s, %v", data, err)
	}
	for _, event := range []string{ours, strings.Replace(ours, "1700000000000", `["java.lang.Long",1700000000000]`, 1)} {
		if got, err := secured.UnmarshalMap([]byte(event)); err != nil || !maps.EqualFunc(got, fields, func(a, b []byte) bool { return string(a) == string(b) }) {
			t.Errorf("%s: got %q, %v", event, got, err)
		}
	}
	if _, err := secured.UnmarshalMap([]byte("5")); err == nil {
		t.Error("a number was taken for a map")
	}
}

func TestLimits(t *testing.T) {
	small := jackson.Plain2(&jackson.Options{Limits: stream.Limits{MaxSize: 12, MaxDepth: 2}})
	marshal := func(s *jackson.Serializer, v any) error { _, err := s.Marshal(v); return err }
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	doubled := []any{1}
	for range 60 {
		doubled = []any{doubled, doubled}
	}
	for name, err := range map[string]error{
		"reading too deep":  plain.Unmarshal(nested(1001), new(any)),
		"reading too much":  small.Unmarshal([]byte(`"12345678901"`), new(string)),
		"a long number":     plain.Unmarshal([]byte(strings.Repeat("1", 1001)), new(any)),
		"writing too much":  marshal(small, "12345678901"),
		"writing too deep":  marshal(small, [][][]int{{{}}}),
		"moving too deep":   marshal(small, []java.Raw{nested(2)}),
		"a long key":        marshal(plain, map[string]int{strings.Repeat("k", 50_001): 1}),
		"shared references": marshal(jackson.Plain2(&jackson.Options{Limits: stream.Limits{MaxSize: 1 << 16}}), doubled),
	} {
		if !errors.Is(err, stream.ErrLimit) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := errors.Join(plain.Unmarshal(nested(1000), new(any)), marshal(small, "1234567890"), marshal(small, [][]int{{}})); err != nil {
		t.Errorf("at the limits: %v", err)
	}
}

// FuzzDocument holds the parser to encoding/json's verdict, and an edit that changes nothing to the same bytes.
func FuzzDocument(f *testing.F) {
	for _, c := range samples(f, "java-4.2.tsv") {
		f.Add(c.json)
	}
	for _, seed := range []string{"[1,]", `{"a":1,}`, "01", "-", "1.", `"\u12"`, "[1 2]", "{1:2}", "\"\n\"", "tru", `["java.util.Locale","#"]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		data := []byte(text)
		var raw java.Raw
		err := generic.Unmarshal(data, &raw)
		if valid := json.Valid(data) && utf8.Valid(data); valid != (err == nil) && text != "" && !strings.HasPrefix(text, "\uFEFF") && !errors.Is(err, stream.ErrLimit) {
			t.Fatalf("valid is %v, but: %v", valid, err)
		}
		for _, target := range []any{new(any), new(cart), new(time.Time), new(time.Duration), new(map[float64]int)} {
			if generic.Unmarshal(data, target) != nil {
				continue
			}
			edited, err := generic.Edit(data, reflect.ValueOf(target).Elem().Interface())
			// An object that names a property twice may be refused.
			if _, untyped := target.(*any); untyped && err == nil && string(edited) != string(raw) {
				t.Fatalf("an edit without a change gives %s", edited)
			}
		}
	})
}
