package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Absent stands for the value of a fact that only the other run has.
const Absent = "(absent)"

// A Difference is one fact on which two runs disagree.
type Difference struct {
	Fact, Want, Got string
}

// A Divergence is the first step after which two runs of one sequence disagree.
type Divergence struct {
	// Steps is the sequence up to and including that step.
	Steps       []Step
	Differences []Difference
}

// Diff returns where got first departs from want, or nil if it never does.
func Diff(want, got []Outcome) *Divergence {
	var d Divergence
	for i := range want {
		d.Steps = append(d.Steps, want[i].Step)
		both := maps.Clone(want[i].Facts)
		maps.Copy(both, got[i].Facts)
		for _, fact := range slices.Sorted(maps.Keys(both)) {
			if w, g := want[i].Facts.Get(fact), got[i].Facts.Get(fact); w != g {
				d.Differences = append(d.Differences, Difference{Fact: fact, Want: w, Got: g})
			}
		}
		if d.Differences != nil {
			return &d
		}
	}
	return nil
}

// Get returns a fact's value, or [Absent].
func (f Facts) Get(name string) string {
	if value, ok := f[name]; ok {
		return value
	}
	return Absent
}

func (d *Divergence) String() string {
	var text strings.Builder
	for i, step := range d.Steps {
		fmt.Fprintf(&text, "step %d: %v\n", i, step)
	}
	for _, diff := range d.Differences {
		same := 0
		for same < min(len(diff.Want), len(diff.Got)) && diff.Want[same] == diff.Got[same] {
			same++
		}
		from := max(same-60, 0)
		fmt.Fprintf(&text, "%q from byte %d\n\twant %.200q\n\tgot  %.200q\n", diff.Fact, from, diff.Want[from:], diff.Got[from:])
	}
	return text.String()
}
