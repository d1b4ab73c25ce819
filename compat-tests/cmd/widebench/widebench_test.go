package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func TestEveryFeatureIsTimed(t *testing.T) {
	var out strings.Builder
	if err := timeFeatures(t.Context(), config{variants: "^gin, indexed$", crowd: 3}, &out); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`\| gin, indexed( \| [\d.e+]+){12} \|`).MatchString(out.String()) {
		t.Errorf("the table lacks a figure:\n%s", &out)
	}
	if timings, err := timeStore(t.Context(), 150); err != nil || len(timings) != 7 {
		t.Errorf("%d timings of a store, error %v", len(timings), err)
	}
}

func TestAWrongAnswerFailsAFeature(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "bob") }))
	defer server.Close()
	if _, err := features(t.Context(), 1)[1].measure(t.Context(), server.URL, 0); err == nil {
		t.Error("another user's name was accepted")
	}
}
