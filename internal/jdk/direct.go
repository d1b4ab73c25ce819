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

// Nodes implements [view.Direct].
func (f *Format) Nodes(v view.Value) ([]stream.Node, bool) {
	o, ok := v.Node.(*stream.Object)
	if !ok {
		return nil, false
	}
	nodes, err := f.contents(o, 0)
	return nodes, err == nil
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

// NewStrings implements [view.Direct].
func (f *Format) NewStrings(n int) []stream.String { return f.strings.Take(n, firstChunk) }

// NewAlike implements [view.Direct].
func (f *Format) NewAlike(model view.Value, class *view.Class, n int) (objects []stream.Object, cells []stream.Value, sources []int) {
	layout, err := f.layouts.of(class)
	o, _ := model.Node.(*stream.Object)
	if err != nil || o == nil || o.Class != layout.descriptor {
		return nil, nil, nil
	}
	depth, width := len(o.Levels), len(layout.sources)
	objects, cells = f.objects.Take(n, firstChunk), f.values.Take(n*width, firstChunk)
	levels := f.levels.Take(n*depth, firstChunk)
	for i := range objects {
		objects[i].Class, objects[i].Levels = o.Class, levels[i*depth:][:depth:depth]
	}
	start := 0
	for j := range o.Levels {
		c, size := o.Levels[j].Class, len(o.Levels[j].Values)
		for i := range n {
			l := &levels[i*depth+j]
			l.Class, l.Values = c, cells[i*width+start:][:size:size]
		}
		start += size
	}
	return objects, cells, layout.sources
}
