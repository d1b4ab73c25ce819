package codec

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the catalogue's streams")

const catalogueDir = "../../javaser/testdata/catalogue"

// unstable are the values whose bytes differ between runs (the order of Set.of and
// Map.of) or between JDKs.
var unstable = map[string]bool{"set.set-of": true, "map.map-of": true, "list.synchronized-list": true}

func catalogueFile(name string) string { return filepath.Join(catalogueDir, name+".ser") }

// catalogue returns the values that package javaser's own tests read.
func catalogue(t *testing.T) []claim {
	t.Helper()
	index, err := os.ReadFile(filepath.Join(catalogueDir, "values.txt"))
	if err != nil {
		t.Fatal(err)
	}
	var values []claim
	for line := range strings.Lines(string(index)) {
		if name, description, ok := strings.Cut(strings.TrimSpace(line), " "); ok && name != "#" {
			stream, err := os.ReadFile(catalogueFile(name))
			if err != nil && !*update {
				t.Fatal(err)
			}
			values = append(values, claim{name, description, stream})
		}
	}
	return values
}

func TestCatalogueIsWhatJavaWrites(t *testing.T) {
	values := catalogue(t)
	var descriptions []string
	for _, v := range values {
		descriptions = append(descriptions, v.description)
	}
	for i, stream := range javaWrites(t, descriptions) {
		switch v := &values[i]; {
		case *update:
			v.stream = stream
			if err := os.WriteFile(catalogueFile(v.name), stream, 0o644); err != nil {
				t.Fatal(err)
			}
		case !unstable[v.name] && !bytes.Equal(stream, v.stream):
			t.Errorf("%s: Java writes other bytes than the file has", v.name)
		}
	}
	javaAccepts(t, values)
}

// The other tests rest on the JVM's verdict, so it must see each of these differences.
func TestJavaRefusesNearMisses(t *testing.T) {
	misses := []struct{ stored, claimed, reason string }{
		{`5`, `5L`, "class"},
		{`"%d800"`, `"%fffd"`, "want"},
		{`(Double "0")`, `(Double "-0")`, "want"},
		{`(BigDecimal "1.5")`, `(BigDecimal "1.50")`, "want"},
		{`(StringBuilder "a")`, `(StringBuilder "b")`, "want"},
		{`(ArrayList 1)`, `(LinkedList 1)`, "class"},
		{`(ArrayDeque 1 2)`, `(ArrayDeque 2 1)`, "want"},
		{`(LinkedHashSet 1 2)`, `(LinkedHashSet 2 1)`, "want"},
		{`(HashMap "a" (int[] 1))`, `(HashMap "a" (int[] 2))`, "want"},
		{`(HashSet 1)`, `(HashSet 2)`, "lookup"},
		{`(TreeSet "a")`, `(caseInsensitiveSet "a")`, "classes within"},
		{`(Member Entity.name "a")`, `(Member Entity.name "b")`, ".name"},
		{`(Packed note "" count 1)`, `(Packed note "" count 2)`, ".count"},
		{`(ArrayList (Item) (Item))`, `(ArrayList (Item #i) #i)`, "shared"},
		{`(ArrayList (Item #i) #i)`, `(ArrayList (Item) (Item))`, "shared"},
		{`(Node next (Node #n next #n))`, `(Node #n next #n)`, "shared"},
		{`(TreeSet "key1" "key2" "key3")`, `(TreeSet "key4" "key2" "key3")`, "lookup"},
	}
	var descriptions []string
	for _, miss := range misses {
		descriptions = append(descriptions, miss.stored)
	}
	var claims []claim
	for i, stream := range javaWrites(t, descriptions) {
		// This leaves the last set with the right elements in the wrong order.
		claims = append(claims, claim{description: misses[i].claimed, stream: bytes.ReplaceAll(stream, []byte("key1"), []byte("key4"))})
	}
	for i, a := range javaJudges(t, claims) {
		if a.ok || !strings.Contains(a.text, "Difference") || !strings.Contains(a.text, misses[i].reason) {
			t.Errorf("%+v: Java answers %+v", misses[i], a)
		}
	}
}
