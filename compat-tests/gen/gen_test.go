package gen

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/javaser"
)

// ask has a JVM answer each request; see fixture.codec.Oracle.
func ask(t *testing.T, requests []string) []string {
	t.Helper()
	output := must(harness.RunJava(harness.Java{Boot: harness.Boot35, Main: "fixture.codec.Oracle"}, strings.Join(requests, "\n")))(t)
	answers := strings.Split(strings.TrimSpace(output), "\n")
	if len(answers) != len(requests) {
		t.Fatalf("%d answers to %d requests:\n%.2000s", len(answers), len(requests), output)
	}
	return answers
}

const catalogueDir = "../../javaser/testdata/catalogue"

// The JVM also compares what equals overlooks, and a new collection differs in some of that.
var (
	// writtenAs gives the equal collection that is written for one of another class or order.
	writtenAs = strings.NewReplacer("(List.of ", "(ArrayList ", "(toList ", "(ArrayList ", "(Set.of ", "(HashSet ", "(Map.of ", "(HashMap ",
		"(unmodifiableLinkedList ", "(unmodifiableList ", "(unmodifiableSet ", "(unmodifiableLinkedSet ",
		`(LinkedHashMap "d" 1L "b" 2L)`, `(LinkedHashMap "b" 2L "d" 1L)`)
	// wrapsAnother names the wrappers that pass every comparison but the last, of the classes within them.
	wrapsAnother = []string{"field.list.as-list", "field.set.new-set-from-map"}
)

func TestJavaFindsNewObjectsEqual(t *testing.T) {
	t.Parallel()
	descriptions := map[string]string{
		"declared": `(Declared tags (LinkedHashSet "b" "a") totals (TreeMap "a" 1L) queue (LinkedList "q") names (String[] "n" null) ` +
			`counts (int[] 1 2) count 5L status (Status "NEW"))`,
		"declared-null": `(Declared)`,
		"field.dates":   `(Holder value (ArrayList (LinkedList 1) (LinkedList 2)) other (ArrayList 1 2L "three" (Status "NEW") null))`,
		"field.classes": `(Holder value (ArrayList (Customer name "a") (Member level 1)) other (HashMap 1L (HashSet (Status "NEW"))))`,
	}
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(catalogueDir, "values.txt")))(t))) {
		if name, description, ok := strings.Cut(strings.TrimSpace(line), " "); ok && name != "#" {
			descriptions["field."+name] = "(Holder value " + description + ")"
			if slices.Contains([]string{"primitives", "inheritance", "record", "write-object", "externalizable", "shared", "cycle", "cart"}, name) {
				descriptions[name] = description
			}
		}
	}
	names := slices.Sorted(maps.Keys(descriptions))
	var requests []string
	for _, name := range names {
		requests = append(requests, "write "+descriptions[name])
	}
	// Each Holder passes for a class of its own, so that its field gets a type of its own.
	holder, alias := []byte("$Holder"), func(i int) []byte { return fmt.Appendf(nil, "$Hol%03d", i) }
	samples := map[string][]byte{}
	for i, answer := range ask(t, requests) {
		data, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(answer, "ok "))
		if err != nil {
			t.Fatalf("%s: %s", names[i], answer)
		}
		samples[names[i]] = bytes.ReplaceAll(data, holder, alias(i))
	}

	source := fromFiles(t, samples)
	wantLines(t, source, `"cart" holds *Cart`, "Items []*Item `java:\"items,class=java.util.LinkedList\"`", "Boxed *int32",
		"Date *time.Time `java:\"date,class=java.util.Date\"`", `StatusPaid Status = "PAID"`, "Shop$Point,record", "Shop$Customer,uid=-3\"` Entity Name",
		"Children *[]*Node", "a Go map has no order", "Value map[Status]int64 `java:\"value,class=java.util.EnumMap\"`")
	if again := fromFiles(t, samples); again != source {
		t.Error("the same samples in another order give another output")
	}
	results := roundTrip(t, source, samples)
	requests = nil
	var checked []string
	for i, name := range names {
		r := results[name]
		if strings.HasSuffix(name, "write-object") || strings.HasSuffix(name, "externalizable") {
			if !strings.Contains(r.Error, "MarshalJava") {
				t.Errorf("%s was written without its custom data: %q", name, r.Error)
			}
		} else if r.Error != "" {
			t.Errorf("%s: %s", name, r.Error)
		} else {
			fresh := base64.StdEncoding.EncodeToString(bytes.ReplaceAll(r.Fresh, alias(i), holder))
			requests, checked = append(requests, "check "+fresh+" "+writtenAs.Replace(descriptions[name])), append(checked, name)
		}
	}
	for i, answer := range ask(t, requests) {
		excused := slices.Contains(wrapsAnother, checked[i]) && strings.Contains(answer, "Difference: the classes within")
		if !strings.HasPrefix(answer, "ok") && !excused {
			t.Errorf("%s: %.400s", checked[i], answer)
		}
	}
}

func TestCorpusCompilesAndDecodes(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(must(harness.Root())(t), "..", "shared", "corpus")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("there is no corpus of streams at %s", dir)
	}
	samples := map[string][]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".serialized" {
			samples[strconv.Itoa(len(samples))+"-"+entry.Name()], err = os.ReadFile(path)
		}
		return err
	})
	if err != nil || len(samples) == 0 {
		t.Fatalf("%d streams: %v", len(samples), err)
	}
	source := fromFiles(t, samples)
	wantLines(t, source, "type SecurityContextImpl struct")
	roundTrip(t, source, samples)
}

func TestJSONSessions(t *testing.T) {
	t.Parallel()
	redis := harness.NewRedis(t)
	cart := `{"@class":"com.shop.Cart","count":3,"coupon":"s3cret","since":["java.util.Date",1700000000000],"none":null,` +
		`"items":["java.util.LinkedList",[{"@class":"com.shop.Item","price":["java.math.BigDecimal",4.50]}]],"bare":{"a":1}}`
	context := `{"@class":"org.springframework.security.core.context.SecurityContextImpl",` +
		`"authentication":{"@class":"org.springframework.security.Token","principal":{"@class":"com.shop.Login","password":"s3cret"}}}`
	now := time.Now().UnixMilli()
	err := harness.NewClient(t, redis, 0).HSet(t.Context(), "spring:session:sessions:0b0e2ab6-66c9-4d6b-9d6c-2d1f0c6b7a10",
		"creationTime", now, "lastAccessedTime", now, "maxInactiveInterval", 1800,
		"sessionAttr:cart", cart, "sessionAttr:SPRING_SECURITY_CONTEXT", context).Err()
	if err != nil {
		t.Fatal(err)
	}
	source := generate(t, "", "--redis=redis://"+redis.Addr, "--serializer=jackson-generic")
	wantLines(t, source, "`java:\"com.shop.Cart\"`", "Count int64", "type Login struct")
	if strings.Contains(source, "s3cret") || strings.Contains(source, "springframework") {
		t.Errorf("the output has a value, or a class of Spring's:\n%s", source)
	}
	r := roundTrip(t, source, map[string][]byte{"cart": []byte(cart)})["cart"]
	want := `{"@class":"com.shop.Cart","bare":{"a":1},"count":3,"coupon":"s3cret",` +
		`"items":["java.util.LinkedList",[{"@class":"com.shop.Item","price":["java.math.BigDecimal",4.50]}]],"none":null,"since":["java.util.Date",1700000000000]}`
	if string(r.Fresh) != want {
		t.Errorf("written afresh: %s %s", r.Fresh, r.Error)
	}
}

func TestJDKSessions(t *testing.T) {
	t.Parallel()
	redis := harness.NewRedis(t)
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(catalogueDir, name+".ser")))(t) }
	now := must(javaser.Marshal(time.Now().UnixMilli()))(t)
	err := harness.NewClient(t, redis, 0).HSet(t.Context(), "spring:session:sessions:0b0e2ab6-66c9-4d6b-9d6c-2d1f0c6b7a10",
		"creationTime", now, "lastAccessedTime", now, "maxInactiveInterval", must(javaser.Marshal(1800))(t),
		"sessionAttr:scopedTarget.cart", read("cart"), "sessionAttr:SPRING_OWN", read("cycle"), "sessionAttr:broken", read("cart")[:40]).Err()
	if err != nil {
		t.Fatal(err)
	}
	address := "--redis=redis://" + redis.Addr
	source, stderr, code := tool(t, "", nil, address)
	wantLines(t, source, "package model", `"scopedTarget.cart" holds *Cart`, "type Node struct")
	if code != 0 || !strings.Contains(stderr, `"broken"`) || strings.Contains(source, "SPRING") || strings.Contains(source, "Ada") {
		t.Errorf("exit code %d: %s\n%s", code, stderr, source)
	}
	source = generate(t, "", address, "--attribute=SPRING_OWN")
	if wantLines(t, source, `"SPRING_OWN" holds *Node`); strings.Contains(source, "Cart") {
		t.Errorf("another attribute was read:\n%s", source)
	}
	for flag, want := range map[string]int{"--attribute=absent": 3, "--package=a-b": 2, "-": 1} {
		if source, stderr, code := tool(t, "", []byte("text"), address, flag); code != want || source != "" {
			t.Errorf("%s: exit code %d, want %d: %s%s", flag, code, want, stderr, source)
		}
	}
	source, _, _ = tool(t, "", read("record"), "-")
	wantLines(t, source, `"-" holds *Point`)
}
