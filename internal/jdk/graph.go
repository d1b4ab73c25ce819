package jdk

import (
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// References can make a path far longer than the stream is deep, so nothing here recurses.

// eachPart calls visit with every place in n that holds a node.
func eachPart(n stream.Node, visit func(part *stream.Node)) {
	switch n := n.(type) {
	case *stream.Object:
		for _, l := range n.Levels {
			for i := range l.Values {
				visit(&l.Values[i].Node)
			}
			for i := range l.Annotation {
				visit(&l.Annotation[i])
			}
		}
	case *stream.Array:
		for i := range n.Elements {
			visit(&n.Elements[i])
		}
	}
}

func hasParts(n stream.Node) bool {
	switch n.(type) {
	case *stream.Object, *stream.Array:
		return true
	}
	return false
}

// walk calls visit with every place below root that holds a node, and then goes
// on into what the place holds.
func walk(root stream.Node, visit func(part *stream.Node)) {
	seen, pending := map[stream.Node]bool{root: true}, []stream.Node{root}
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		eachPart(n, func(part *stream.Node) {
			if visit(part); hasParts(*part) && !seen[*part] {
				seen[*part] = true
				pending = append(pending, *part)
			}
		})
	}
}

// Follow implements [view.Writer].
func (f *Format) Follow(original, root view.Value, replacements []view.Replacement) {
	cyclic := f.onCycles(NodeOf(original))
	successors := map[stream.Node]stream.Node{}
	for _, r := range replacements {
		from, to := NodeOf(r.Old), NodeOf(r.New)
		if from == nil || to == nil {
			continue
		}
		if r.Always || cyclic[from] {
			successors[from] = to
		}
		// The collections inside wrappers were replaced along with them.
		before, _ := from.(*stream.Object)
		after, _ := to.(*stream.Object)
		for depth := 0; before != nil && after != nil && depth < maxWrappers; depth++ {
			if before, after = f.wrapped(before), f.wrapped(after); after != nil && cyclic[before] {
				successors[before] = after
			}
		}
	}
	if len(successors) == 0 {
		return
	}
	walk(NodeOf(root), func(part *stream.Node) {
		if hasParts(*part) && successors[*part] != nil {
			*part = successors[*part]
		}
	})
}

// onCycles returns the nodes below root that lead back to themselves, by Tarjan's algorithm.
func (f *Format) onCycles(root stream.Node) map[stream.Node]bool {
	type frame struct {
		node       stream.Node
		index, low int
		edges      int // where its part of the edges starts
	}
	const finished = -1
	var (
		cyclic      = map[stream.Node]bool{}
		indexes     = map[stream.Node]int{} // a node's place in open, counted from 1
		path        []frame
		open, edges []stream.Node
	)
	enter := func(n stream.Node) {
		open = append(open, n)
		indexes[n] = len(open)
		path = append(path, frame{n, len(open), len(open), len(edges)})
		eachPart(n, func(part *stream.Node) {
			if hasParts(*part) {
				edges = append(edges, *part)
			}
		})
	}
	for enter(root); len(path) > 0; {
		top := &path[len(path)-1]
		if len(edges) > top.edges {
			next := edges[len(edges)-1]
			edges = edges[:len(edges)-1]
			switch index := indexes[next]; {
			case index == 0:
				enter(next)
			case next == top.node && !f.namesItself(next):
				cyclic[next] = true
			case index != finished:
				top.low = min(top.low, index)
			}
			continue
		}
		path = path[:len(path)-1]
		if top.low < top.index {
			parent := &path[len(path)-1]
			parent.low = min(parent.low, top.low)
			continue
		}
		component := open[top.index-1:]
		for _, n := range component {
			if indexes[n] = finished; len(component) > 1 {
				cyclic[n] = true
			}
		}
		open = open[:top.index-1]
	}
	return cyclic
}

// namesItself reports whether n refers to itself in a way that readers never see:
// as its own cause or mutex.
func (f *Format) namesItself(n stream.Node) bool {
	o, _ := n.(*stream.Object)
	return o != nil && (f.wrapped(o) != nil || o.Level(throwableName) != nil)
}
