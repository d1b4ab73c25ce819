package javaser_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func dumpSamples(tb testing.TB, pattern string) map[string][]byte {
	paths, _ := filepath.Glob(pattern)
	samples := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		if !strings.Contains(path, "refused-") {
			samples[path] = data
		}
	}
	return samples
}

// dumpBoth checks that the dump is safe to print and the JSON is valid.
func dumpBoth(t *testing.T, data []byte) (text, view string, err error) {
	t.Helper()
	text, dumpErr := javaser.Dump(data)
	doc, jsonErr := javaser.ToJSON(data)
	if strings.ContainsFunc(text+string(doc), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) ||
		!utf8.ValidString(text) || !utf8.Valid(doc) {
		t.Errorf("not printable: %q\n%q", text, doc)
	}
	if jsonErr == nil && !json.Valid(doc) {
		t.Errorf("not JSON: %s", doc)
	}
	return text, string(doc), errors.Join(dumpErr, jsonErr)
}

func TestDumpShowsEveryPartOfTheGrammar(t *testing.T) {
	wants := map[string][2]string{
		"abort.ser":   {"the write failed here", `{"@cause":{`},
		"reset.ser":   {"\n<reset>\n", `{"@reset":null}`},
		"blocks.ser":  {"<data> (", `{"@bytes":"`},
		"proxy.ser":   {"Proxy", `"h":{`},
		"classes.ser": {"java.lang.Class int\n", `"int"`},
		"login.ser":   {`role: "ROLE_USER"`, `"role":"ROLE_USER"`},
	}
	for path, data := range dumpSamples(t, "stream/testdata/*.ser") {
		text, view, err := dumpBoth(t, data)
		want := wants[filepath.Base(path)]
		if err != nil || !strings.Contains(text, want[0]) || !strings.Contains(view, want[1]) {
			t.Errorf("%s: %v; want %q in\n%.2000s\n%.2000s", path, err, want, text, view)
		}
		delete(wants, filepath.Base(path))
	}
	if len(wants) > 0 {
		t.Errorf("samples are missing: %v", wants)
	}
}

func TestDumpReadsAllOfSpringSecuritysFiles(t *testing.T) {
	samples := dumpSamples(t, "../../shared/corpus/*/*/*.serialized")
	if len(samples) == 0 {
		t.Skip("Spring Security's serialized files are not in ../shared/corpus beside the checkout")
	}
	for path, data := range samples {
		if text, _, err := dumpBoth(t, data); err != nil || strings.Contains(text, "<unreadable") {
			t.Errorf("%s: %v\n%.2000s", path, err, text)
		}
	}
}

func dumpArray(elements ...stream.Node) *stream.Array {
	return &stream.Array{Class: &stream.Class{Name: "[Ljava.lang.Object;", Flags: stream.FlagSerializable}, Elements: elements}
}

func dumpInput(t *testing.T, root stream.Node) []byte {
	t.Helper()
	data, err := stream.Encode(&stream.Stream{Contents: []stream.Node{root}})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDumpStaysInProportion(t *testing.T) {
	doubling, deep := dumpArray(nil), dumpArray(make([]stream.Node, 10_000)...)
	for range 900 {
		doubling, deep = dumpArray(doubling, doubling), dumpArray(deep)
	}
	long, _ := stream.NewString(strings.Repeat("x", 50_000))
	repeats := dumpArray()
	for range 10_000 {
		repeats.Elements = append(repeats.Elements, long)
	}
	for name, root := range map[string]stream.Node{"doubling": doubling, "deep": deep, "long string": repeats} {
		data := dumpInput(t, root)
		if text, view, err := dumpBoth(t, data); err != nil || len(text) > 20*len(data) || len(view) > 20*len(data) {
			t.Errorf("%s: %d bytes gave %d and %d, %v", name, len(data), len(text), len(view), err)
		}
	}

	class := &stream.Class{Name: strings.Repeat("x", 60_000), Flags: stream.FlagSerializable}
	for i := range repeats.Elements {
		repeats.Elements[i] = &stream.Object{Class: class}
	}
	if _, _, err := dumpBoth(t, dumpInput(t, repeats)); !errors.Is(err, stream.ErrLimit) {
		t.Errorf("600 MB of class names gave %v", err)
	}
}

func TestDumpOfWhatIsNoStream(t *testing.T) {
	if text, view, err := dumpBoth(t, nil); text != "null\n" || view != "null" || err != nil {
		t.Errorf("empty data gave %q, %q, %v", text, view, err)
	}
	if _, _, err := dumpBoth(t, []byte(`{"a":1}`)); !errors.Is(err, stream.ErrHeader) {
		t.Errorf("JSON gave %v", err)
	}
}

func FuzzDump(f *testing.F) {
	for _, pattern := range []string{"stream/testdata/*.ser", "testdata/*.ser"} {
		for _, data := range dumpSamples(f, pattern) {
			if len(data) < 4096 {
				f.Add(data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := bytes.Clone(data)
		_, _, err := dumpBoth(t, data)
		if _, parseErr := stream.Parse(data); parseErr == nil && err != nil && !errors.Is(err, stream.ErrLimit) {
			t.Errorf("a stream that parses gave %v", err)
		}
		if !bytes.Equal(data, before) {
			t.Error("the input was changed")
		}
	})
}
