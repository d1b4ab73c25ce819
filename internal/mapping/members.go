package mapping

import (
	"errors"
	"fmt"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// A matcher pairs Go structs' fields with those of Java objects, and remembers the
// pairing for each class, since a collection repeats it.
type matcher struct {
	r      view.Reader
	direct view.Direct  // r, if it is one
	fields []view.Field // a stack: each object under way holds a part
	recent [4]pairing
	next   int
}

func (m *matcher) use(r view.Reader) {
	m.r = r
	m.direct, _ = r.(view.Direct)
}

type pairing struct {
	st        *structType
	shape     any
	positions []int
}

// members pushes the fields of an Object, or a Map's entries with String keys. The
// caller hands them back to release.
func (m *matcher) members(v view.Value, kind view.Kind) ([]view.Field, error) {
	mark := len(m.fields)
	switch kind {
	case view.Object:
		m.fields = m.r.Fields(v, m.fields)
	case view.Map:
		items, err := m.r.Items(v, nil)
		if err != nil {
			return nil, err
		}
		for entry := range slices.Chunk(items, 2) {
			name, _ := textOf(m.r, entry[0]) // another key matches no field
			m.fields = append(m.fields, view.Field{Name: name, Value: entry[1]})
		}
	default:
		return nil, errKind
	}
	return m.fields[mark:], nil
}

func (m *matcher) release(fields []view.Field) { m.fields = m.fields[:len(m.fields)-len(fields)] }

func textOf(r view.Reader, v view.Value) (string, bool) {
	if r.Kind(v) != view.Leaf {
		return "", false
	}
	s, err := r.Scalar(v, "")
	return s.Text, err == nil && s.Class == view.StringClass
}

// pair returns [structType.match] for v's members, having checked that the struct can stand for v.
func (m *matcher) pair(st *structType, v view.Value, kind view.Kind, fields []view.Field) ([]int, error) {
	var shape any
	if kind == view.Object {
		shape = m.r.Shape(v)
	}
	for i := range m.recent {
		if p := &m.recent[i]; p.st == st && shape != nil && p.shape == shape {
			return p.positions, nil
		}
	}
	if st.invalid != nil {
		return nil, st.invalid
	}
	positions, err := st.match(fields, make([]int, 0, len(st.fields)))
	if err != nil {
		return nil, err
	}
	if kind == view.Object && m.r.HasHierarchy() {
		switch declared := st.class().Name; {
		case declared != "" && !m.r.Is(v, declared):
			return nil, fmt.Errorf("the struct declares another class, %s", declared)
		case declared == "" && st.className == nil && !st.unmarshals && len(positions) > 0 && slices.Max(positions) < 0:
			return nil, errors.New("they have no field in common")
		}
	}
	m.recent[m.next%len(m.recent)] = pairing{st, shape, positions}
	m.next++
	return positions, nil
}

// uniqueNames returns the names by which a Go map holds an object's fields.
func uniqueNames(fields []view.Field) []string {
	names, seen := make([]string, len(fields)), make(map[string]bool, len(fields))
	for i, field := range slices.Backward(fields) {
		if names[i] = field.Name; seen[field.Name] {
			names[i] = field.Owner + "." + field.Name
		}
		seen[field.Name] = true
	}
	return names
}
