// Package mapping converts between Go values and the values of a [view.Format].
// The packages javaser and jackson document the rules for users.
//
// Writing and editing are one walk. Each Go value is made for a [view.Slot]; in an
// edit the slot holds the value that it succeeds, which is returned itself if
// nothing differs. So an edit copies only the path to what changed.
package mapping

// A walk bounds one pass over a value. References let a small document stand for
// a huge tree, and a cycle for an endless one.
type walk struct {
	depth, maxDepth int
	budget          int // values that may still be visited
}

// Limits bound a conversion.
type Limits struct {
	MaxDepth int
	// Size is the document's size in bytes or, when writing, the most it may have.
	Size int
}

func (w *walk) enter() error {
	if w.depth++; w.depth > w.maxDepth {
		return errDepth
	}
	return nil
}

func (w *walk) spend(values int) error {
	if w.budget -= values; w.budget < 0 {
		return errBudget
	}
	return nil
}
