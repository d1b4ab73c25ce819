package main

import (
	"strings"
	"testing"
	"time"
)

func TestEveryRowIsMeasuredAndReported(t *testing.T) {
	results, err := plan{round: time.Millisecond, rounds: 1}.measure(rows)
	if err != nil {
		t.Fatal(err)
	}
	text := report(results)
	for _, r := range results {
		writes := !strings.HasSuffix(r.name, "name and roles")
		if min(r.read.javaNanos, r.read.nanos) <= 0 || writes && min(r.write.javaNanos, r.write.nanos, r.write.bytes) <= 0 {
			t.Errorf("%s lacks a figure: %+v, %+v", r.name, r.read, r.write)
		}
		if !strings.Contains(text, "| "+r.name) {
			t.Errorf("%s is not in the report:\n%s", r.name, text)
		}
	}
}
