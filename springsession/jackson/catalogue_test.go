package jackson_test

import (
	"flag"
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

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
)

// The files in testdata have lines of serializer, name and JSON. Real serializers wrote
// java-*.tsv from the fixture's Catalogue class, and compat-tests has them read go.tsv.

var update = flag.Bool("update", false, "rewrite testdata/go.tsv")

var (
	application = &jackson.Options{Allow: []string{"fixture.json.Cart", "fixture.json.Cart$Item"}}
	serializers = map[string]*jackson.Serializer{
		"jackson-generic": jackson.Generic2(nil), "jackson2": jackson.Security2(application), "jackson-plain": jackson.Plain2(nil),
		"jackson3-unsafe": jackson.UnsafeTyping3(nil), "jackson3": jackson.Security3(application), "jackson3-plain": jackson.Plain3(nil),
	}
)

type state string

func (state) JavaEnum() string { return "fixture.json.Cart$State" }

type item struct {
	_     java.Class `java:"fixture.json.Cart$Item"`
	SKU   string     `java:"sku"`
	Count int
}

type cart struct {
	_      java.Class `java:"fixture.json.Cart"`
	ID     int64      `java:"id"`
	Coupon *int64
	Total  float64
	State  state
	Token  java.UUID
	Opened time.Time `java:",class=java.util.Date"`
	Seal   []byte
	Notes  []string `java:",class=[Ljava.lang.String;"`
	Seen   []int64
	Items  []item
	Names  map[int64]string
	Extra  any
}

var (
	token = java.UUID{0x12, 0x3e, 0x45, 0x67, 0xe8, 0x9b, 0x42, 0xd3, 0xa4, 0x56, 0x42, 0x66, 0x14, 0x17, 0x40, 0}
	date  = time.UnixMilli(1700000000123).UTC()
	day   = java.LocalDate{Year: 2024, Month: 2, Day: 29}

	fullCart = cart{
		ID: 5, Total: 12.5, State: "OPEN", Token: token, Opened: date, Seal: []byte{1, 255}, Notes: []string{"ring", "twice"},
		Seen: []int64{1}, Items: []item{{SKU: "tea", Count: 1}}, Names: map[int64]string{7: "seven"}, Extra: "gift",
	}
)

// leaves are in the catalogue alone, and as "list of" each.
var leaves = map[string]any{
	"string":    "<a&b> \"q\" \\ / \x00\b\t\n\f\r\x1f\x7f é 世界 \u2028 😀",
	"surrogate": "a\xed\xa0\x80b",
	"boolean":   true, "int": int32(1800), "short": int16(7), "long": int64(5), "big long": int64(math.MaxInt64),
	"double": 100.0, "small double": 2.5e-5, "infinity": math.Inf(1), "float": float32(0.1), "char": java.Char('é'),
	"enum": state("PAID"), "uuid": token, "decimal": java.Decimal{Unscaled: big.NewInt(150), Scale: 2},
	"big integer": new(big.Int).Lsh(big.NewInt(1), 70),
	"uri":         &url.URL{Scheme: "https", Host: "shop.example", Path: "/a", RawQuery: "b=c"},
	"date":        date, "instant": time.Unix(1700000000, 123456789).UTC(), "duration": 90500 * time.Millisecond,
	"local date": day, "local date time": java.LocalDateTime{Date: day, Time: java.LocalTime{Hour: 10, Minute: 30, Second: 5, Nano: 12e7}},
	"offset date time": time.Unix(1709195405, 0).UTC(),
}

func catalogue() map[string]any {
	values := map[string]any{
		"bytes": []byte{1, 255}, "set": java.Set[string]{"a"}, "map": map[string][]any{"k": {"v", int32(1), nil}},
		"singleton": []string{"a"}, "linked": []int64{1}, "tree": map[string]time.Time{"k": date}, "cart": fullCart,
	}
	for name, leaf := range leaves {
		list := reflect.Append(reflect.Zero(reflect.SliceOf(reflect.TypeOf(leaf))), reflect.ValueOf(leaf))
		values[name], values["list of "+name] = leaf, list.Interface()
	}
	return values
}

type sample struct{ serializer, name, json string }

func samples(tb testing.TB, pattern string) []sample {
	tb.Helper()
	var all []sample
	files, _ := filepath.Glob(filepath.Join("testdata", pattern))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			columns := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			all = append(all, sample{columns[0], columns[1], columns[2]})
		}
	}
	if len(all) == 0 {
		tb.Fatalf("no samples in %s", pattern)
	}
	return all
}

func TestReadsWhatJavaWrote(t *testing.T) {
	values := catalogue()
	for _, c := range samples(t, "java-*.tsv") {
		s, want := serializers[c.serializer], values[c.name]
		var untyped any
		if err := s.Unmarshal([]byte(c.json), &untyped); err != nil {
			t.Errorf("%v into any: %v", c, err)
		}
		if same, err := s.Edit([]byte(c.json), untyped); err != nil || string(same) != c.json {
			t.Errorf("%v: an edit without a change gives %s, %v", c, same, err)
		}
		// Without the JavaTimeModule, Boot 2.1 spills the insides of java.time's classes, which it cannot read either.
		if _, isLeaf := leaves[strings.TrimPrefix(c.name, "list of ")]; want == nil || isLeaf && strings.Contains(c.json, "{") {
			continue
		}
		got := reflect.New(reflect.TypeOf(want))
		if err := s.Unmarshal([]byte(c.json), got.Interface()); err != nil || !equal(got.Elem().Interface(), want) {
			t.Errorf("%v: got %#v, %v", c, got.Elem(), err)
		}
		if same, err := s.Edit([]byte(c.json), got.Elem().Interface()); err != nil || string(same) != c.json {
			t.Errorf("%v: a typed edit without a change gives %s, %v", c, same, err)
		}
	}
}

func equal(got, want any) bool {
	switch want := want.(type) {
	case time.Time:
		return want.Equal(got.(time.Time))
	case []time.Time:
		return slices.EqualFunc(got.([]time.Time), want, time.Time.Equal)
	}
	return reflect.DeepEqual(got, want)
}

// edits turn the catalogue's value of that name into the one named "... edited".
var edits = map[string]any{
	"singleton": []string{"a", "b"},
	"linked":    []int{1, 2},
	"tree":      map[string]time.Time{"k": time.UnixMilli(1000)},
	"cart": struct {
		Coupon int64
		Total  int
		State  string
		Opened time.Time
		Seal   []byte
		Notes  []string
		Seen   []any
		Items  []item
		Names  map[int]string
	}{
		9, 20, "PAID", time.UnixMilli(1000), []byte{2}, []string{"knock"}, []any{int32(1), int64(2)},
		[]item{{SKU: "tea", Count: 1}, {SKU: "jam", Count: 3}}, map[int]string{7: "seven", 8: "eight"},
	},
}

func TestWritesWhatJavaReads(t *testing.T) {
	var out strings.Builder
	values := catalogue()
	for _, mode := range slices.Sorted(maps.Keys(serializers)) {
		// A time.Time is a Date with Jackson 2 and an Instant with Jackson 3, and these others arise only in edits.
		skipped := []string{"singleton", "linked", "tree", "offset date time", "instant", "duration", "local date", "local date time"}
		if strings.HasPrefix(mode, "jackson3") {
			skipped = append(skipped[:4], "date")
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if slices.Contains(skipped, strings.TrimPrefix(name, "list of ")) {
				continue
			}
			data, err := serializers[mode].Marshal(values[name])
			if err == nil {
				fmt.Fprintf(&out, "%s\t%s\t%s\n", mode, name, data)
			} else if !strings.Contains(err.Error(), "allow-list") {
				t.Errorf("%s, %s: %v", mode, name, err)
			}
		}
	}
	javas := append(samples(t, "java-3.5.tsv"), samples(t, "java-4.2.tsv")...)
	for _, c := range javas {
		// Spring Security refuses Java's own LinkedList.
		if edit, ok := edits[c.name]; ok && (c.name != "linked" || strings.Contains(c.serializer, "-")) {
			data, err := serializers[c.serializer].Edit([]byte(c.json), edit)
			if err != nil || c.name != "singleton" && !slices.Contains(javas, sample{c.serializer, c.name + " edited", string(data)}) {
				t.Errorf("%s, %s: the edit is not Java's: %s, %v", c.serializer, c.name, data, err)
			}
			fmt.Fprintf(&out, "%s\t%s edited\t%s\n", c.serializer, c.name, data)
		}
	}

	const file = "testdata/go.tsv"
	if *update {
		if err := os.WriteFile(file, []byte(out.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if kept, err := os.ReadFile(file); err != nil || string(kept) != out.String() {
		t.Errorf("Go no longer writes %s (%v): rewrite it with -update, and have compat-tests check it", file, err)
	}
}

func TestScalarsAreByteForByteJavas(t *testing.T) {
	for _, c := range samples(t, "java-*.tsv") {
		switch leaf := leaves[c.name]; leaf.(type) {
		case string, bool, int32, int64, float64, float32:
			if data, err := serializers[c.serializer].Marshal(leaf); err != nil || string(data) != c.json {
				t.Errorf("%v: got %s, %v", c, data, err)
			}
		}
	}
}
