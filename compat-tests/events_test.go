package compat

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestEventsCrossBothWays(t *testing.T) {
	bothWays(t, []settings{indexed21, indexed27, indexed35, indexed42, generic21, security35, security42}, checkEvents)
}

// checkEvents has one side create, end and time out sessions. The other must hear of each, with its contents.
func checkEvents(w twins, here, there string) {
	note := func(text string) compare.Step { return request("PUT", "/attr/note", text) }
	ended, expiring, fromJava := w.client(), w.client(), here == w.app.URL()
	first := " string:first"
	for _, user := range []*client{ended, expiring} {
		// Boot 2's message is empty, so Go reads the hash instead; that must not have changed by then.
		w.awaitEvents(there, user.want(here, note("first"), http.StatusOK), "created"+first)
		user.want(here, note("last"), http.StatusOK)
	}
	endedID, expiringID := ended.ID(), expiring.ID()
	ended.want(here, request("POST", "/invalidate"), http.StatusOK)
	expiring.want(here, request("PUT", "/timeout", "1"), http.StatusOK)
	last := " string:last"
	if w.webFlux() && fromJava { // WebFlux removes the hash as soon as it can, so Go may be too late to read it
		last = ""
	}
	w.awaitEvents(there, endedID, "created"+first, "deleted"+last)
	w.awaitEvents(there, expiringID, "created"+first, "expired"+last)
	expiring.want(there, request("GET", "/session"), http.StatusNotFound)
}

// awaitEvents waits until a twin has raised just these events for a session, in order. Each is a prefix of "kind note".
func (w twins) awaitEvents(url, id string, want ...string) {
	w.t.Helper()
	harness.Eventually(w.t, func() error {
		var heard []string
		for line := range strings.SplitSeq(w.client().want(url, request("GET", "/events"), http.StatusOK), "\n") {
			if kind, note, ok := strings.Cut(line, " "+id); ok {
				heard = append(heard, kind+note)
			}
		}
		if !slices.EqualFunc(heard, want, strings.HasPrefix) {
			return fmt.Errorf("raised %q, want %q", heard, want)
		}
		return nil
	})
}
