package javaser_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// sample returns a stream that testdata/Values.java wrote.
func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".ser"))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func marshal(tb testing.TB, v any) []byte {
	tb.Helper()
	data, err := javaser.Marshal(v)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// viaTree puts a reset before the value, which takes it off the fast path.
func viaTree(data []byte) []byte { return slices.Concat(data[:4], []byte{0x79}, data[4:]) }

func wantTypeError(t *testing.T, err error, class, reason string) {
	t.Helper()
	e, ok := errors.AsType[*javaser.TypeError](err)
	if !ok || e.Class != class || !strings.Contains(e.Error(), reason) {
		t.Errorf("got %v, want a TypeError for %q with %q", err, class, reason)
	}
}

var scalars = map[string]any{
	"null":              nil,
	"string":            "alice",
	"string-empty":      "",
	"string-unicode":    "\x00é€\uFFFD😀",
	"string-surrogates": "\xED\xB8\x80\xED\xA0\xBDx\xED\xA0\x80",
	"string-65535":      strings.Repeat("€", 21845),
	"string-65536":      strings.Repeat("€", 21845) + "x",
	"long":              int64(-1700000000000),
	"integer":           int32(-1800),
	"short":             int16(-300),
	"byte":              int8(-5),
	"double":            -1.5,
	"float":             float32(0.1),
	"true":              true,
	"false":             false,
	"character":         java.Char(0xFFEE),
	"bytes":             []byte{0, 1, 255},
	"bytes-empty":       []byte{},
}

func TestScalarsMatchJava(t *testing.T) {
	for name, want := range scalars {
		t.Run(name, func(t *testing.T) {
			data := sample(t, name)
			if !bytes.Equal(marshal(t, want), data) {
				t.Error("Marshal differs from Java")
			}
			if !bytes.Equal(marshal(t, &want), data) { // a pointer takes it off the fast path
				t.Error("the general path differs from Java")
			}
			targets := []reflect.Type{reflect.TypeFor[any]()}
			if want != nil {
				targets = append(targets, reflect.TypeOf(want))
			}
			for _, target := range targets {
				for _, input := range [][]byte{bytes.Clone(data), viaTree(data), slices.Concat(data, []byte("\n"))} {
					got := reflect.New(target)
					err := javaser.Unmarshal(input, got.Interface())
					clear(input) // the result must not share it
					if err != nil || !reflect.DeepEqual(got.Elem().Interface(), want) {
						t.Errorf("into %v: got %.40v, %v", target, got.Elem(), err)
					}
				}
			}
		})
	}
}

func TestMarshalOtherGoValues(t *testing.T) {
	for name, v := range map[string]any{
		"integer": -1800, "double-nan": math.NaN(), "float-nan": float32(math.NaN()),
		"bytes-empty": []byte(nil), "null": java.Raw{}, "cart": java.Raw(sample(t, "cart")),
	} {
		if got := marshal(t, v); !bytes.Equal(got, sample(t, name)) {
			t.Errorf("%s: got %x", name, got)
		}
	}
}

func TestMarshalRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		v             any
		class, reason string
	}{
		"Latin-1":          {"caf\xE9", "", "UTF-8"},
		"overlong":         {"\xC0\x80", "", "UTF-8"},
		"a pair in halves": {"\xED\xA0\xBD\xED\xB8\x80", "", "UTF-8"},
		"channel":          {make(chan int), "", "no Java form"},
		"bad key":          {map[string]java.Raw{"\xFF": nil}, "", "UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := javaser.Marshal(c.v)
			wantTypeError(t, err, c.class, c.reason)
		})
	}
	if math.MaxInt > math.MaxInt32 {
		_, err := javaser.Marshal(math.MaxInt)
		wantTypeError(t, err, "", "use int64")
	}
	if _, err := javaser.Marshal(make([]byte, 16<<20)); !errors.Is(err, stream.ErrLimit) {
		t.Errorf("16 MiB: got %v", err)
	}
}

func TestUnmarshalConvertsOnlyWhatFits(t *testing.T) {
	for name, c := range map[string]struct {
		data         []byte
		target, want any    // what the target points to before and after
		refused      string // the class in the error
	}{
		"Integer to int64":   {sample(t, "integer"), int64(1), int64(-1800), ""},
		"small Long to int":  {marshal(t, int64(7)), 1, 7, ""},
		"Integer to uint8":   {marshal(t, 255), uint8(1), uint8(255), ""},
		"Double to float32":  {sample(t, "double"), float32(1), float32(-1.5), ""},
		"empty to bytes":     {nil, []byte{1}, []byte(nil), ""},
		"object to Raw":      {sample(t, "cart"), java.Raw{1}, java.Raw(sample(t, "cart")), ""},
		"null to Raw":        {sample(t, "null"), java.Raw{1}, java.Raw(nil), ""},
		"Long past int32":    {sample(t, "long"), int32(1), int32(1), "java.lang.Long"},
		"negative to uint64": {sample(t, "byte"), uint64(1), uint64(1), "java.lang.Byte"},
		"rounded":            {marshal(t, 0.1), float32(1), float32(1), "java.lang.Double"},
		"Double to int":      {marshal(t, 2.5), 1, 1, "java.lang.Double"},
		"String to int":      {sample(t, "string"), 1, 1, "java.lang.String"},
		"null to int":        {sample(t, "null"), 1, 0, ""},
		"list to string":     {sample(t, "cart"), "old", "old", "java.util.ArrayList"},
	} {
		t.Run(name, func(t *testing.T) {
			p := reflect.New(reflect.TypeOf(c.target))
			p.Elem().Set(reflect.ValueOf(c.target))
			if err := javaser.Unmarshal(c.data, p.Interface()); err != nil || c.refused != "" {
				wantTypeError(t, err, c.refused, "")
			}
			if got := p.Elem().Interface(); !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
	for _, target := range []any{nil, int64(0), (*int64)(nil), (*java.Raw)(nil)} {
		wantTypeError(t, javaser.Unmarshal(sample(t, "long"), target), "java.lang.Long", "must be a pointer")
	}
}

func TestBadStreamsAreRefusedEverywhere(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"JSON":       {[]byte(`"alice"`), stream.ErrHeader},
		"cut string": {sample(t, "string")[:11], io.ErrUnexpectedEOF},
		"cut Long":   {sample(t, "long")[:81], io.ErrUnexpectedEOF},
		"too large":  {slices.Concat(sample(t, "string"), make([]byte, 16<<20)), stream.ErrLimit},
	} {
		_, edit := javaser.Edit(c.data, "x")
		_, raw := javaser.Marshal(java.Raw(c.data))
		_, inMap := javaser.Marshal(map[string]java.Raw{"k": c.data})
		for i, err := range []error{javaser.Unmarshal(c.data, new(any)), edit, raw, inMap} {
			if !errors.Is(err, c.want) || strings.Contains(err.Error(), "alic") {
				t.Errorf("%s, call %d: got %v, want %v", name, i, err, c.want)
			}
		}
	}
}

func TestEditKeepsTheClass(t *testing.T) {
	for name, c := range map[string]struct {
		stored  string
		v, want any
		refused string // the class in the error
	}{
		"int into Long":       {"long", 7, int64(7), ""},
		"int64 into Integer":  {"integer", int64(7), int32(7), ""},
		"int into Byte":       {"byte", -128, int8(-128), ""},
		"float64 into Float":  {"float", 0.5, float32(0.5), ""},
		"float32 into Double": {"double", float32(0.5), 0.5, ""},
		"string":              {"string-65536", "bob", "bob", ""},
		"anything into null":  {"null", 7, int32(7), ""},
		"null into anything":  {"cart", nil, nil, ""},
		"map into HashMap":    {"map-12", map[string]java.Raw{}, map[string]java.Raw{}, ""},
		"Raw of that class":   {"long", java.Raw(marshal(t, int64(7))), int64(7), ""},
		"too large":           {"byte", 128, nil, "java.lang.Byte"},
		"rounded":             {"float", 0.1, nil, "java.lang.Float"},
		"string into Long":    {"long", "7", nil, "java.lang.Long"},
		"float into Long":     {"long", 7.5, nil, "java.lang.Long"},
		"bytes into String":   {"string", []byte("x"), nil, "java.lang.String"},
		"string into a list":  {"cart", "x", nil, "java.util.ArrayList"},
		"Raw of another":      {"long", java.Raw(sample(t, "integer")), nil, "java.lang.Long"},
	} {
		t.Run(name, func(t *testing.T) {
			const trailing = "\x70\x00 more"
			got, err := javaser.Edit(append(sample(t, c.stored), trailing...), c.v)
			if c.refused != "" {
				wantTypeError(t, err, c.refused, "")
			} else if err != nil || string(got) != string(marshal(t, c.want))+trailing {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
}

func TestLongDecodesWithoutAllocating(t *testing.T) {
	data := sample(t, "long")
	var n int64
	if allocs := testing.AllocsPerRun(100, func() {
		if err := javaser.Unmarshal(data, &n); err != nil || n != -1700000000000 {
			t.Fatal("wrong result", err)
		}
	}); allocs != 0 {
		t.Errorf("got %v allocations", allocs)
	}
}

func TestFastPathAgreesWithTheGeneralOne(t *testing.T) {
	targets := []any{"", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, false, java.Char(0), []byte{}}
	for name := range scalars {
		for _, target := range targets {
			fast, general := reflect.New(reflect.TypeOf(target)), reflect.New(reflect.TypeOf(target))
			fastErr := javaser.Unmarshal(sample(t, name), fast.Interface())
			generalErr := javaser.Unmarshal(viaTree(sample(t, name)), general.Interface())
			if (fastErr == nil) != (generalErr == nil) || !reflect.DeepEqual(fast.Interface(), general.Interface()) {
				t.Errorf("%s into %T: %.20v, %v, but %.20v, %v", name, target, fast.Elem(), fastErr, general.Elem(), generalErr)
			}
		}
	}
}

func TestLimitsApplyToEveryMethod(t *testing.T) {
	nested := [][][]int{{{1}}}
	for name, c := range map[string]struct {
		limits javaser.Limits
		v      any
	}{
		"size of a scalar": {javaser.Limits{MaxSize: 50}, strings.Repeat("x", 50)},
		"size of a list":   {javaser.Limits{MaxSize: 50}, nested},
		"depth":            {javaser.Limits{MaxDepth: 2}, nested},
	} {
		_, marshalErr := c.limits.Marshal(c.v)
		_, editErr := c.limits.Edit(marshal(t, nil), c.v)
		for i, err := range []error{marshalErr, editErr, c.limits.Unmarshal(marshal(t, c.v), new(any))} {
			if !errors.Is(err, stream.ErrLimit) {
				t.Errorf("%s, call %d: got %v", name, i, err)
			}
		}
	}
}
