package javaser_test

import (
	"bytes"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// eachStream calls use with every .ser file below dir.
func eachStream(tb testing.TB, dir string, use func(path string, data []byte)) {
	tb.Helper()
	files := os.DirFS(dir)
	if err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasPrefix(filepath.Ext(path), ".ser") {
			return err
		}
		data, err := fs.ReadFile(files, path)
		use(path, data)
		return err
	}); err != nil {
		tb.Fatal(err)
	}
}

func addSamples(f *testing.F) {
	f.Helper()
	eachStream(f, ".", func(_ string, data []byte) {
		if len(data) < 3000 {
			f.Add(data)
		}
	})
}

func storesBackUnchanged(t *testing.T, name string, data []byte, v any) {
	t.Helper()
	if again, err := javaser.Edit(data, v); err != nil || !bytes.Equal(again, data) {
		t.Errorf("%s: an edit without a change gives other bytes, or the error %v", name, err)
	}
}

type assorted struct {
	Class          string `java:"@class"`
	Value, Name    any
	ID, Count      int64
	Next, Cause    *assorted
	Items          []assorted
	Authentication map[string]java.Raw
}

// FuzzUnmarshal checks that no target panics, and that the fast path agrees with the general one.
func FuzzUnmarshal(f *testing.F) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, target := range []any{
			new(assorted), new([]*assorted), new(login), new(java.Throwable), new(map[string]java.Raw),
			new(map[any]struct{}), new([]float32), new(string), new(time.Time), new(big.Int),
		} {
			_ = javaser.Unmarshal(data, target) // any result will do
		}
		if len(data) < 4 {
			return
		}
		var fast, general any
		fastErr, generalErr := javaser.Unmarshal(data, &fast), javaser.Unmarshal(viaTree(data), &general)
		if (fastErr == nil) != (generalErr == nil) {
			t.Fatalf("fast path: %v; general path: %v", fastErr, generalErr)
		}
		if fastErr == nil {
			storesBackUnchanged(t, "fast path", viaTree(data), fast)
		}
	})
}

// FuzzEdit checks that a value is stored back unchanged, and that any other gives a stream or an error.
func FuzzEdit(f *testing.F) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		others := []any{"x", 1, time.Unix(1, 0), []any{}, []string{"b", "a"}, map[string]int{"b": 1, "a": 2}, assorted{Name: "x", ID: 1}}
		var v any
		if javaser.Unmarshal(data, &v) == nil {
			storesBackUnchanged(t, "any", data, v)
			switch v := v.(type) {
			case []any:
				others = append(others, v[len(v)/2:], append(v[:len(v):len(v)], v...))
			case java.Map:
				others = append(others, v[len(v)/2:])
			}
		}
		for _, other := range others {
			if edited, err := javaser.Edit(data, other); err == nil && len(edited) > 0 {
				if _, err := stream.Parse(edited); err != nil {
					t.Errorf("with a %T: %v", other, err)
				}
			}
		}
	})
}

func TestCorpusDecodesAndIsStoredBackUnchanged(t *testing.T) {
	const corpus = "../../shared/corpus"
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("Spring Security's serialized files are not in ../shared/corpus beside the checkout")
	}
	eachStream(t, corpus, func(path string, data []byte) {
		storesBackUnchanged(t, path, data, decode[any](t, data))
	})
}
