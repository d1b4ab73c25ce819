package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Grain is the unit of every timeout in a sequence, and more than a run may
// last. A deadline's remainder by it then tells which step set the deadline.
const Grain = 30 * time.Second

var uuidPattern = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`)

// names gives the ids and times of one run names that are the same in every run.
type names struct {
	ids    []string
	starts []int64 // when each step began, in epoch milliseconds
}

func (n *names) text(s string) string {
	if !strings.Contains(s, "-4") { // spares the pattern the large values, on which it is slow
		return s
	}
	return uuidPattern.ReplaceAllStringFunc(s, func(id string) string {
		if !slices.Contains(n.ids, id) {
			n.ids = append(n.ids, id)
		}
		return fmt.Sprintf("<id%d>", slices.Index(n.ids, id)+1)
	})
}

// beginStep leaves a gap on both sides of the boundary, so that rounding to milliseconds never crosses it.
func (n *names) beginStep() {
	const gap = 2 * time.Millisecond
	time.Sleep(gap)
	n.starts = append(n.starts, time.Now().UnixMilli())
	time.Sleep(gap)
}

func (n *names) instant(millis int64) string {
	grain := Grain.Milliseconds()
	sinceStart := ((millis-n.starts[0])%grain + grain) % grain
	setAt := n.starts[0] + sinceStart
	if setAt > time.Now().UnixMilli() {
		return fmt.Sprintf("no step: %+d ms from the start", millis-n.starts[0])
	}
	later, _ := slices.BinarySearch(n.starts, setAt+1)
	return fmt.Sprintf("step %d %+ds", later-1, (millis-setAt)/1000)
}
