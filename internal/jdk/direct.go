package jdk

import (
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var _ view.Direct = (*Format)(nil)

// Text implements [view.Direct].
func (f *Format) Text(v view.Value) (string, bool) {
	if s, ok := v.Node.(*stream.String); ok {
		return s.Text(), true
	}
	return "", false
}

// NewText implements [view.Direct].
func (f *Format) NewText(text string) (view.Value, bool) {
	s, err := f.text(text)
	return view.Value{Node: s}, err == nil
}

// FieldValues implements [view.Direct].
func (f *Format) FieldValues(v view.Value, shape any, values []view.Value) bool {
	o, _ := v.Node.(*stream.Object)
	if class, _ := shape.(*stream.Class); o == nil || o.Class != class {
		return false
	}
	for i := range o.Levels {
		l := &o.Levels[i]
		if l.FieldsSkipped {
			return false
		}
		for j := range l.Values {
			setValue(&values[j], o, l, j)
		}
		values = values[len(l.Values):]
	}
	return true
}
