package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

var update = flag.Bool("update-json", false, "rewrite the JVM's JSON in springsession/jackson/testdata")

func serializersOf(boot harness.Boot) []string {
	if boot == harness.Boot42 {
		return []string{"jackson3", "jackson3-unsafe", "jackson3-plain"}
	}
	return []string{"jackson2", "jackson-generic", "jackson-plain"}
}

// The tests of package jackson check that Go decodes the JSON in testdata/java-*.tsv, and that what
// it writes and edits is testdata/go.tsv. This test ties both to the real serializers.
func TestJavaAgreesWithTheJSONCatalogue(t *testing.T) {
	root, err := harness.Root()
	if err != nil {
		t.Fatal(err)
	}
	testdata := filepath.Join(root, "springsession", "jackson", "testdata")
	for _, boot := range harness.Boots() {
		t.Run(string(boot), func(t *testing.T) {
			t.Parallel()
			serializers := serializersOf(boot)
			fromGo := slices.DeleteFunc(readLines(t, filepath.Join(testdata, "go.tsv")), func(line string) bool {
				return !slices.Contains(serializers, strings.Split(line, "\t")[0])
			})
			output, err := harness.RunJava(harness.Java{Boot: boot, Main: "fixture.json.Catalogue", Args: serializers}, strings.Join(fromGo, ""))
			if err != nil {
				t.Fatal(err)
			}
			var fromJava []string
			verdicts := 0
			for line := range strings.Lines(output) {
				if rest, ok := strings.CutPrefix(line, "wrote\t"); ok {
					fromJava = append(fromJava, rest)
				} else if rest, ok := strings.CutPrefix(line, "read\t"); ok {
					checkVerdict(t, strings.Split(strings.TrimSpace(rest), "\t"))
					verdicts++
				}
			}
			if verdicts != len(fromGo) || verdicts == 0 {
				t.Errorf("Java read %d values of %d", verdicts, len(fromGo))
			}

			kept := filepath.Join(testdata, "java-"+string(boot)+".tsv")
			if *update {
				if err := os.WriteFile(kept, []byte(strings.Join(fromJava, "")), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if !slices.Equal(fromJava, readLines(t, kept)) {
				t.Errorf("%s is not what Java writes; rewrite it with -update-json", kept)
			}
		})
	}
}

// checkVerdict demands the very value and class, or what Java makes of its own JSON where that loses the class.
func checkVerdict(t *testing.T, columns []string) {
	t.Helper()
	serializer, name, verdict := columns[0], columns[1], columns[2]
	want := []string{"equal", "as Java's"}
	if serializer == "jackson2" || serializer == "jackson3" {
		// Java cannot read these at all when it has written them; Go gives them a simpler form.
		if bare, ok := map[string]string{
			"list of short": "[7]", "list of long": "[5]", "list of float": "[0.1]",
			"local date": "2024-02-29", "local date time": "2024-02-29T10:30:05.12",
		}[name]; ok {
			want = []string{"readable, unlike Java's: " + bare}
		}
	}
	if !slices.Contains(want, verdict) {
		t.Errorf("%s, %s: %.300s", serializer, name, verdict)
	}
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(data)))
}
