package javaser

import (
	"slices"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A grafter prepares the values of several streams to go into one.
//
// Each stream describes its own classes. Java would read the repeats, but it
// writes each descriptor and field signature once, and so does a grafter.
type grafter struct {
	classes    map[classKey]*stream.Class
	signatures map[string]*stream.String
	sameAs     map[*stream.String]*stream.String // spares reading a long signature at each use
	merged     map[*stream.Class]*stream.Class
	visited    map[stream.Node]bool
}

type classKey struct {
	name  string
	uid   int64
	flags stream.Flags
	super *stream.Class
}

func keyOf(c *stream.Class) classKey { return classKey{c.Name, c.UID, c.Flags, c.Super} }

// newGrafter returns a grafter for a stream that starts with the class outer.
func newGrafter(outer *stream.Class) *grafter {
	return &grafter{
		classes:    map[classKey]*stream.Class{keyOf(outer): outer},
		signatures: map[string]*stream.String{},
		sameAs:     map[*stream.String]*stream.String{},
		merged:     map[*stream.Class]*stream.Class{},
		visited:    map[stream.Node]bool{},
	}
}

// graft returns the value of raw, using the descriptors of earlier values.
func (g *grafter) graft(raw Raw) (stream.Node, error) {
	if len(raw) == 0 {
		return nil, nil
	}
	s, err := stream.Parse(raw)
	if err != nil {
		return nil, err
	}
	root, err := s.Root()
	if err != nil {
		return nil, err
	}
	g.walk(root)
	return root, nil
}

// walk goes in the order of the stream, so no deeper than the parser went.
func (g *grafter) walk(nodes ...stream.Node) {
	for _, n := range nodes {
		switch n := n.(type) {
		case *stream.Object:
			if g.firstVisit(n) {
				g.object(n)
			}
		case *stream.Array:
			if g.firstVisit(n) {
				n.Class = g.class(n.Class)
				g.walk(n.Elements...)
			}
		case *stream.Enum:
			n.Class = g.class(n.Class)
		case *stream.ClassObject:
			n.Class = g.class(n.Class)
		case *stream.Class:
			g.class(n)
		}
	}
}

func (g *grafter) firstVisit(n stream.Node) bool {
	first := !g.visited[n]
	g.visited[n] = true
	return first
}

func (g *grafter) object(o *stream.Object) {
	o.Class = g.class(o.Class)
	for i := range o.Levels {
		l := &o.Levels[i]
		l.Class = g.class(l.Class)
		for _, v := range l.Values {
			g.walk(v.Node)
		}
		g.walk(l.Annotation...)
	}
}

// class returns the first descriptor that was equal to c.
func (g *grafter) class(c *stream.Class) *stream.Class {
	if c == nil {
		return nil
	}
	if first, ok := g.merged[c]; ok {
		return first
	}
	g.merged[c] = c
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Signature != nil {
			f.Signature = g.signature(f.Signature)
		}
	}
	g.walk(c.Annotation...)
	c.Super = g.class(c.Super)
	if c.Proxy || len(c.Annotation) > 0 {
		return c
	}
	first, ok := g.classes[keyOf(c)]
	if !ok {
		g.classes[keyOf(c)] = c
	} else if slices.Equal(first.Fields, c.Fields) {
		g.merged[c], g.merged[first] = first, first
		return first
	}
	return c
}

func (g *grafter) signature(s *stream.String) *stream.String {
	if g.sameAs[s] == nil {
		text := s.Text()
		if g.signatures[text] == nil {
			g.signatures[text] = s
		}
		g.sameAs[s] = g.signatures[text]
	}
	return g.sameAs[s]
}
