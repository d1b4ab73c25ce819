package faults

import (
	"sync"
	"testing"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestHundredIncrementsFromTwoProcessesGiveHundred(t *testing.T) {
	besideSpring(t, func(t *testing.T, java *spring) {
		layout := "-layout=" + java.layout.String()
		twins := []*harness.Server{harness.NewGoTwin(t, java.addr, layout), harness.NewGoTwin(t, java.addr, layout)}
		id := java.call("", "PUT /attr/visits?type=int", "0").newID(t)

		answers := make([]answer, 100)
		var running sync.WaitGroup
		for i := range answers {
			running.Go(func() { answers[i] = call(twins[i%2].URL(), id, "POST /increment/visits", "") })
		}
		running.Wait()
		distinct := make(map[string]bool)
		for _, a := range answers {
			distinct[a.ok(t).body] = true
		}
		equal(t, "the number of distinct answers", len(distinct), 100)
		equal(t, "the counter in Java", java.ask(id, "GET /attr/visits", ""), "int:100")
	})
}
