package jdk

import (
	"slices"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// mergeDescriptors makes the nodes of root, which come from several streams or
// from an edit, share their equal descriptors and field signatures. Java would
// read the repeats, but a value would grow with each edit.
func mergeDescriptors(root stream.Node) {
	m := merger{
		classes:    map[classKey]*stream.Class{},
		merged:     map[*stream.Class]*stream.Class{},
		signatures: map[string]*stream.String{},
		sameAs:     map[*stream.String]*stream.String{},
	}
	m.node(&root)
	walk(root, m.node)
}

// A merger never changes a descriptor, since other streams may use it.
type merger struct {
	classes    map[classKey]*stream.Class
	merged     map[*stream.Class]*stream.Class
	signatures map[string]*stream.String
	sameAs     map[*stream.String]*stream.String // spares reading a long signature at each use
}

type classKey struct {
	name  string
	uid   int64
	flags stream.Flags
	super *stream.Class
}

func (m *merger) node(part *stream.Node) {
	switch n := (*part).(type) {
	case *stream.Object:
		if c := m.class(n.Class); c != n.Class {
			n.Class = c
			for i := range n.Levels {
				n.Levels[i].Class = m.class(n.Levels[i].Class)
			}
		}
	case *stream.Array:
		n.Class = m.class(n.Class)
	case *stream.Enum:
		n.Class = m.class(n.Class)
	case *stream.ClassObject:
		n.Class = m.class(n.Class)
	}
}

// class returns the one descriptor that stands for all that are equal to c.
func (m *merger) class(c *stream.Class) *stream.Class {
	if c == nil {
		return nil
	}
	if known := m.merged[c]; known != nil {
		return known
	}
	super, fields := m.class(c.Super), slices.Clone(c.Fields)
	for i := range fields {
		fields[i].Signature = m.signature(fields[i].Signature)
	}
	result := c
	if super != c.Super || !slices.Equal(fields, c.Fields) {
		result = new(*c)
		result.Super, result.Fields = super, fields
	}
	if !c.Proxy && len(c.Annotation) == 0 {
		key := classKey{c.Name, c.UID, c.Flags, super}
		if first := m.classes[key]; first == nil {
			m.classes[key] = result
		} else if slices.Equal(first.Fields, fields) {
			result = first
		}
	}
	m.merged[c], m.merged[result] = result, result
	return result
}

func (m *merger) signature(s *stream.String) *stream.String {
	if s != nil && m.sameAs[s] == nil {
		if m.signatures[s.Encoded()] == nil {
			m.signatures[s.Encoded()] = s
		}
		m.sameAs[s] = m.signatures[s.Encoded()]
	}
	return m.sameAs[s]
}
