package codec

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A claim says that a stream holds the described value.
type claim struct {
	name, description string
	stream            []byte
}

type answer struct {
	ok   bool
	text string
}

// ask has one JVM answer all the requests.
func ask(t *testing.T, requests []string) []answer {
	t.Helper()
	output, err := harness.RunJava(harness.Java{Boot: harness.Boot35, Main: "fixture.codec.Oracle"}, strings.Join(requests, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	var answers []answer
	for line := range strings.Lines(output) {
		status, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		answers = append(answers, answer{status == "ok", text})
	}
	if len(answers) != len(requests) || len(answers) == 0 {
		t.Fatalf("%d answers to %d requests:\n%.2000s", len(answers), len(requests), output)
	}
	return answers
}

// javaWrites returns the stream that a JVM writes for each description.
func javaWrites(t *testing.T, descriptions []string) [][]byte {
	t.Helper()
	var requests []string
	for _, description := range descriptions {
		requests = append(requests, "write "+description)
	}
	var streams [][]byte
	for i, a := range ask(t, requests) {
		stream, err := base64.StdEncoding.DecodeString(a.text)
		if !a.ok || err != nil {
			t.Fatalf("Java cannot write %s: %s", descriptions[i], a.text)
		}
		streams = append(streams, stream)
	}
	return streams
}

// javaJudges answers a true claim with the classes that its stream names, and a false one with the reason.
func javaJudges(t *testing.T, claims []claim) []answer {
	t.Helper()
	var requests []string
	for _, c := range claims {
		requests = append(requests, fmt.Sprintf("check %s %s", base64.StdEncoding.EncodeToString(c.stream), c.description))
	}
	return ask(t, requests)
}

// javaAccepts fails the test for each false claim, and returns the classes that the others' streams name.
func javaAccepts(t *testing.T, claims []claim) map[string]bool {
	t.Helper()
	classes := map[string]bool{}
	for i, a := range javaJudges(t, claims) {
		if !a.ok {
			t.Errorf("%s: %.400s\n\tin %.600s", claims[i].name, a.text, claims[i].description)
			continue
		}
		for class := range strings.FieldsSeq(a.text) {
			classes[class] = true
		}
	}
	return classes
}
