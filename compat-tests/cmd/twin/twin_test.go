package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
)

func testConfig(t *testing.T) config {
	return config{
		redis: miniredis.RunT(t).Addr(), layout: "indexed", framework: "gin", serializer: "jdk",
		id: "header", flushMode: "on-save", timeout: time.Hour,
	}
}

func TestEveryFrameworkServesTheRoutes(t *testing.T) {
	const theID = "<the session's ID>"
	steps := []struct {
		method, target, body string
		code                 int
		answer               string
	}{
		{"GET", "/ping", "", 200, "ok"},
		{"GET", "/session", "", 404, ""},
		{"PUT", "/attr/n?type=int", "2147483648", 400, ""},
		{"PUT", "/attr/n?type=long", "5", 200, theID},
		{"GET", "/attr/n?sleep=1", "", 200, "long:5"},
		{"POST", "/increment/n", "", 200, "6"},
		{"PUT", "/attr/n?type=double", "1e7", 200, theID},
		{"GET", "/attr/n", "", 200, "double:1.0E7"},
		{"PUT", "/attr/a%3ab%2541+%20", "é", 200, theID},
		{"PUT", "/attr/100%25", "", 200, theID},
		{"GET", "/names", "", 200, "100%\na:b%41+ \nn"},
		{"DELETE", "/attr/n", "", 200, theID},
		{"GET", "/attr/n", "", 404, ""},
		{"PUT", "/timeout", "60", 200, theID},
		{"POST", "/rotate", "", 200, theID},
		{"GET", "/attr/100%25", "", 200, "string:"},
		{"POST", "/invalidate", "", 200, "ok"},
		{"GET", "/session", "", 404, ""},
		{"GET", "/me", "", 401, ""},
		{"GET", "/admin", "", 401, ""},
		{"POST", "/login?username=ann&password=wrong", "", 401, ""},
		{"POST", "/login?username=ann&password=secret", "", 200, ""},
		{"GET", "/me", "", 200, "ann ROLE_USER"},
		{"GET", "/sessions/ann", "", 200, theID},
		{"GET", "/admin", "", 403, ""},
		{"POST", "/guarded", "", 403, ""},
		{"POST", "/login?username=admin&password=secret", "", 200, ""},
		{"GET", "/admin", "", 200, "ok"},
		{"POST", "/logout", "", 200, ""},
		{"GET", "/me", "", 401, ""},
	}
	for framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			c := testConfig(t)
			c.framework, c.security = framework, "6.5"
			handler, err := newHandler(c)
			if err != nil {
				t.Fatal(err)
			}
			var id string
			for _, step := range steps {
				r := httptest.NewRequestWithContext(t.Context(), step.method, step.target, strings.NewReader(step.body))
				r.Header.Set("X-Auth-Token", id)
				w := httptest.NewRecorder()
				handler.ServeHTTP(w, r)
				if announced := w.Header().Get("X-Auth-Token"); announced != "" {
					id = announced
				}
				want := strings.Replace(step.answer, theID, id, 1)
				if w.Code != step.code || w.Body.String() != want {
					t.Fatalf("%s %s = %d %q, want %d %q", step.method, step.target, w.Code, w.Body, step.code, want)
				}
				if got := w.Header().Get("Content-Type"); w.Code == http.StatusOK && got != plainText {
					t.Errorf("%s %s has Content-Type %q", step.method, step.target, got)
				}
			}
		})
	}
}

func TestUnsupportedFlagIsNamed(t *testing.T) {
	for name, set := range map[string]func(*config){
		"-layout":     func(c *config) { c.layout = "other" },
		"-framework":  func(c *config) { c.framework = "other" },
		"-serializer": func(c *config) { c.serializer = "other" },
		"-id":         func(c *config) { c.id = "other" },
		"-flush-mode": func(c *config) { c.flushMode = "other" },
		"-security":   func(c *config) { c.security = "other" },
		"-cluster":    func(c *config) { c.cluster, c.database = true, 1 },
	} {
		c := testConfig(t)
		set(&c)
		if _, err := newHandler(c); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: error %v does not name the flag", name, err)
		}
	}
}
