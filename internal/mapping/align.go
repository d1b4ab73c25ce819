package mapping

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// An edit must know which stored element each Go element succeeds. If the struct
// names only some fields, a wrong pairing would give one element another's
// remaining fields, so where the pairing is in doubt the edit fails.
var errAmbiguous = errors.New("cannot tell which stored element each of these succeeds, and the struct lacks some of " +
	"their fields: tag the fields that identify an element with `java:\",key\"`")

// indexes is a list of positions. It is nil where there is nothing to say.
type indexes []int

func (x indexes) at(i, otherwise int) int {
	if x == nil {
		return otherwise
	}
	return x[i]
}

// order returns the sequence in which to write parts that come from these stored
// positions: nil for the given one, else the stored one with new parts last.
func (x indexes) order(given bool) indexes {
	if given || x == nil {
		return nil
	}
	order := make(indexes, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uint(x[a]), uint(x[b])) })
	return order
}

// An aligner reads stored elements as Go would have, to compare them with the new ones.
type aligner struct {
	*decoder
	everHidden bool
}

// read returns old as a slice of t, and whether that leaves anything out.
func (a *aligner) read(old []view.Value, t *goType) (reflect.Value, bool, error) {
	was := reflect.MakeSlice(reflect.SliceOf(t.Type), len(old), len(old))
	a.hidden, a.reused = false, false
	for i, v := range old {
		if err := a.value(v, was.Index(i), t); err != nil {
			return was, false, inItem(err, i)
		}
		// A struct does not show which subclass it was read from.
		a.hidden = a.hidden || t.form != formInterface && a.r.Kind(v) == view.Object && a.r.Class(v) != a.r.Class(old[0])
	}
	a.everHidden = a.everHidden || a.hidden
	return was, a.hidden || a.reused && a.everHidden, nil
}

// align returns for each element of src the position in old of the one that it
// succeeds, or -1. Equal elements, or those with equal keys, belong together. With
// positional, so do the others that stand in the same place.
func (e *encoder) align(src reflect.Value, t *goType, old []view.Value, edit, positional bool) (indexes, error) {
	if !edit || len(old) == 0 || src.Len() == 0 {
		return nil, nil
	}
	if e.aligner == nil {
		e.aligner = &aligner{decoder: newDecoder(e.f, e.limits)}
	}
	was, hidden, err := e.aligner.read(old, t)
	if err != nil {
		return nil, err
	}
	before, now := identities(was, t), identities(src, t)
	from, taken := matchEqual(before, now)
	st := structOf(t)
	if !positional || st != nil && st.hasKey {
		if hidden && dropsATwin(before, taken) {
			return nil, errAmbiguous
		}
		return from, nil
	}

	var changed []int
	added, removed := false, 0
	for _, t := range taken {
		if !t {
			removed++
		}
	}
	for i := range from {
		switch {
		case from[i] >= 0:
		case i < len(old) && !taken[i] && (t.form != formInterface || e.f.Kind(old[i]) != view.Leaf):
			from[i], taken[i] = i, true
			changed = append(changed, i)
			removed--
		default:
			added = true
		}
	}
	if hidden && (len(changed) > 0 && (added || removed > 0) || added && removed > 0 ||
		dropsATwin(before, taken) || st != nil && reordered(was, src, st, changed)) {
		return nil, errAmbiguous
	}
	return from, nil
}

func structOf(t *goType) *structType {
	if t.form == formPointer {
		t = t.elem
	}
	return t.object
}

// identities returns the fingerprint of each element or, if it has key fields, of those.
func identities(elements reflect.Value, t *goType) []string {
	prints, st := make([]string, elements.Len()), structOf(t)
	for i := range prints {
		element := reflect.Indirect(elements.Index(i))
		if st == nil || !st.hasKey || !element.IsValid() {
			prints[i] = fingerprint(elements.Index(i), t)
			continue
		}
		for _, f := range st.fields {
			if f.key {
				prints[i] += fingerprint(fieldAt(element, f.index), f.typ)
			}
		}
	}
	return prints
}

// matchEqual pairs equal fingerprints: first those in the same place, then in order.
func matchEqual(before, now []string) (from indexes, taken []bool) {
	from, taken = make(indexes, len(now)), make([]bool, len(before))
	waiting := make(map[string][]int)
	for i, print := range before {
		if taken[i] = i < len(now) && now[i] == print; !taken[i] {
			waiting[print] = append(waiting[print], i)
		}
	}
	for i, print := range now {
		switch queue := waiting[print]; {
		case i < len(before) && before[i] == print:
			from[i] = i
		case len(queue) > 0:
			from[i], taken[queue[0]], waiting[print] = queue[0], true, queue[1:]
		default:
			from[i] = -1
		}
	}
	return from, taken
}

// dropsATwin reports whether a removed element looks just like one that stays.
func dropsATwin(before []string, taken []bool) bool {
	fates := make(map[string]bool, len(before))
	for i, print := range before {
		if stays, ok := fates[print]; ok && stays != taken[i] {
			return true
		}
		fates[print] = taken[i]
	}
	return false
}

// reordered reports whether the changed elements look as if they had also changed
// places: a field that told them apart has the same values in another order.
func reordered(was, now reflect.Value, st *structType, changed []int) bool {
	for _, f := range st.fields {
		var prints [2][]string
		for side, elements := range []reflect.Value{was, now} {
			for _, i := range changed {
				if element := reflect.Indirect(elements.Index(i)); element.IsValid() {
					prints[side] = append(prints[side], fingerprint(fieldAt(element, f.index), f.typ))
				}
			}
		}
		if slices.Equal(prints[0], prints[1]) {
			continue
		}
		slices.Sort(prints[0])
		slices.Sort(prints[1])
		if slices.Equal(slices.Compact(prints[0]), prints[1]) {
			return true
		}
	}
	return false
}
