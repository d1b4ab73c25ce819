package main

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	for store, embedded := range map[string]bool{"redis-server": false, "miniredis": true} {
		t.Run(store, func(t *testing.T) {
			var out strings.Builder
			if err := run(t.Context(), &out, embedded); err != nil {
				t.Fatalf("%v\n%s", err, &out)
			}
			for _, want := range []string{store, "-> 200 long:42", "-> 200 Hello, ann [USER]", "-> 401", "-> 404"} {
				if !strings.Contains(out.String(), want) {
					t.Errorf("the output lacks %q:\n%s", want, &out)
				}
			}
			for _, addr := range regexp.MustCompile(`127\.0\.0\.1:\d+`).FindAllString(out.String(), -1) {
				if conn, err := net.Dial("tcp", addr); err == nil {
					conn.Close()
					t.Errorf("%s still listens after the demo", addr)
				}
			}
		})
	}
}

func TestWalkFailsOnAWrongAnswer(t *testing.T) {
	stuck := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "41")
	}))
	defer stuck.Close()
	err := walk(t.Context(), io.Discard, stuck.URL, stuck.URL)
	if want := `step 3: got 200 "41", want 200 "42"`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
