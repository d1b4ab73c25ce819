package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// tool runs springsession gen in dir.
func tool(t *testing.T, dir string, stdin []byte, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, notes strings.Builder
	cmd := exec.Command(must(harness.BuildGo("cmd/springsession"))(t), append([]string{"gen"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, bytes.NewReader(stdin), &out, &notes
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), notes.String(), cmd.ProcessState.ExitCode()
}

// generate returns the source of a package main, which must be gofmt-clean.
func generate(t *testing.T, dir string, args ...string) string {
	t.Helper()
	source, stderr, code := tool(t, dir, nil, append(args, "--package=main")...)
	if code != 0 {
		t.Fatalf("exit code %d: %s", code, stderr)
	}
	if string(must(format.Source([]byte(source)))(t)) != source {
		t.Error("gofmt changes the output")
	}
	return source
}

// fromFiles generates the types for samples, each in a file of its name.
func fromFiles(t *testing.T, samples map[string][]byte) string {
	t.Helper()
	dir, names := t.TempDir(), []string(nil)
	for name, data := range samples {
		writeFile(t, filepath.Join(dir, name), data)
		names = append(names, name)
	}
	return generate(t, dir, names...)
}

// A result is what became of a sample in its generated type.
type result struct {
	Fresh, Edited []byte
	Error         string // of writing afresh
}

const driver = `package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
)

var (
	_       java.Raw
	samples map[string][]byte
	results = map[string]any{}
)

func try[T any](name string) {
	unmarshal, marshal, edit := javaser.Unmarshal, javaser.Marshal, javaser.Edit
	if s := jackson.Generic2(nil); samples[name][0] != 0xAC {
		unmarshal, marshal, edit = s.Unmarshal, s.Marshal, s.Edit
	}
	var v T
	check(name, unmarshal(samples[name], &v))
	edited, err := edit(samples[name], v)
	check(name, err)
	fresh, err := marshal(v)
	result := map[string]any{"Fresh": fresh, "Edited": edited}
	if results[name] = result; err != nil {
		result["Error"] = err.Error()
	}
}

func check(name string, err error) {
	if err != nil {
		log.Fatal(name, ": ", err)
	}
}

func main() {
	check("input", json.NewDecoder(os.Stdin).Decode(&samples))
%s	check("output", json.NewEncoder(os.Stdout).Encode(results))
}
`

var holds = regexp.MustCompile(`(?m)^//\t(".*") holds ([^;\n]+)`)

// roundTrip compiles source in a module of its own, reads each sample into the type
// that its comment names, and writes it again. An edit that changes nothing must keep the bytes.
func roundTrip(t *testing.T, source string, samples map[string][]byte) (results map[string]result) {
	t.Helper()
	var calls, stderr strings.Builder
	for _, match := range holds.FindAllStringSubmatch(source, -1) {
		fmt.Fprintf(&calls, "\ttry[%s](%s)\n", match[2], match[1])
	}
	const module = "github.com/springsessiongo/spring-session-go"
	dir, root := t.TempDir(), must(harness.Root())(t)
	writeFile(t, filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module example\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, root))
	writeFile(t, filepath.Join(dir, "go.sum"), must(os.ReadFile(filepath.Join(root, "go.sum")))(t))
	writeFile(t, filepath.Join(dir, "types.go"), []byte(source))
	writeFile(t, filepath.Join(dir, "main.go"), fmt.Appendf(nil, driver, &calls))
	cmd := exec.Command("go", "run", "-mod=mod", ".")
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(must(json.Marshal(samples))(t)), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	if err := json.Unmarshal(output, &results); err != nil || len(results) != len(samples) {
		t.Fatalf("%d results for %d samples: %v", len(results), len(samples), err)
	}
	for name, r := range results {
		if !bytes.Equal(r.Edited, samples[name]) {
			t.Errorf("%s: storing the value unchanged changes its bytes", name)
		}
	}
	return results
}

// wantLines checks that source has each text, however it is aligned.
func wantLines(t *testing.T, source string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(source), " "), text) {
			t.Errorf("the output lacks %s:\n%.5000s", text, source)
		}
	}
}
