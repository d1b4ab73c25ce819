package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestRunMeasuresEachScenario(t *testing.T) {
	var out strings.Builder
	args := strings.Fields("-contenders gin,scs,none -delay 1ms -layouts plain -sessions 50 -callers 2 -duration 1s -max-warm 0")
	if err := run(t.Context(), args, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if rates := regexp.MustCompile(`Requests a second +\| +[1-9]`).FindAllString(out.String(), -1); len(rates) != len(scenarios) {
		t.Errorf("want a rate for each of %s:\n%s", &scenarios, &out)
	}
}

func TestWrongAnswersFailTheLoad(t *testing.T) {
	for name, answer := range map[string]struct {
		status int
		body   string
	}{
		"an error with the right body": {http.StatusServiceUnavailable, "ann ROLE_USER"},
		"a value that no session has":  {http.StatusOK, "eve ROLE_USER"},
		"another session's value":      {http.StatusOK, "ann ROLE_USER"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(answer.status)
				_, _ = io.WriteString(w, answer.body)
			}))
			defer server.Close()
			l := load{url: server.URL, scenario: scenarios[0].value, sessions: []session{{"1", "ann"}}, callers: 1}
			if answer.status == http.StatusOK {
				l.sessions = append(l.sessions, session{"2", "bob"})
			}
			if _, err := l.run(t.Context(), time.Second); err == nil || !strings.Contains(err.Error(), "were wrong") {
				t.Errorf("got %v, want wrong answers", err)
			}
		})
	}
}

func TestALostWriteFailsTheMeasurement(t *testing.T) {
	st, err := fillStore(t.Context(), harness.NewClient(t, harness.NewRedis(t), 0), layouts[0].value, 1)
	if err != nil {
		t.Fatal(err)
	}
	forgetful := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, st.sessions[0].id)
	}))
	defer forgetful.Close()
	r := rig{config: config{callers: 1, duration: time.Second}, store: st, progress: io.Discard}
	_, err = r.measure(t.Context(), contenders[1].value, &harness.Server{Addr: forgetful.Listener.Addr().String()}, scenarios[1].value, time.Time{})
	if err == nil || !strings.Contains(err.Error(), "not stored") {
		t.Errorf("got %v, want a lost write", err)
	}
}

func TestLevelled(t *testing.T) {
	for name, c := range map[string]struct {
		rates []float64
		want  bool
	}{
		"too few rounds":   {[]float64{100, 100, 100}, false},
		"still rising":     {[]float64{100, 101, 110, 102}, false},
		"flat with noise":  {[]float64{50, 100, 98, 102, 95}, true},
		"no answer so far": {[]float64{0, 0, 0, 0}, false},
	} {
		if got := levelled(c.rates); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestReportGivesTheSubjectsRatios(t *testing.T) {
	var out strings.Builder
	report(&out, "title", table[result]{
		{"a", result{rate: 1000, redisCPU: 20 * time.Microsecond, p99: 8 * time.Millisecond, resident: 400 << 20}},
		{"gin", result{rate: 4500, redisCPU: 10 * time.Microsecond, p99: 2 * time.Millisecond, resident: 20 << 20, steady: true}},
	})
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"| a | gin | gin / a |", "| 1000 | 4500 | 4.5x |", "| 20.0 µs | 10.0 µs | 0.5x |",
		"| 8.0 ms | 2.0 ms | 0.25x |", "| 400 MiB | 20 MiB | 0.05x |", "warm-up of a ended",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}
