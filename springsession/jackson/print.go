package jackson

import (
	"errors"
	"fmt"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var (
	errCycle    = errors.New("jackson: JSON cannot hold a value that contains itself")
	errTooLarge = fmt.Errorf("jackson: the value is too large: %w", stream.ErrLimit)
	errTooDeep  = fmt.Errorf("jackson: the value is nested too deep: %w", stream.ErrLimit)
)

// print returns the document for root. Null is no bytes at all, as in Spring.
func (s *Serializer) print(root *node, sizeHint int) ([]byte, error) {
	if root.token == nullToken {
		return []byte{}, nil
	}
	return s.appendNode(make([]byte, 0, max(sizeHint, len(root.raw))), root, s.limits.MaxDepth)
}

func (s *Serializer) appendNode(out []byte, n *node, depthLeft int) (_ []byte, err error) {
	switch {
	case n.open:
		return nil, errCycle
	case n.raw == "":
		out, err = s.appendContainer(out, n, depthLeft)
	case n.deeperThan(depthLeft):
		return nil, errTooDeep
	default:
		out = append(out, n.raw...)
	}
	if err == nil && len(out) > s.limits.MaxSize {
		return nil, errTooLarge
	}
	return out, err
}

func (s *Serializer) appendContainer(out []byte, n *node, depthLeft int) (_ []byte, err error) {
	switch {
	case n.parts.refusal != nil:
		return nil, fmt.Errorf("jackson: %w", n.parts.refusal)
	case depthLeft == 0:
		return nil, errTooDeep
	}
	brackets, separators := "[]", ",,"
	if n.token == objectToken {
		brackets, separators = "{}", ",:"
	}
	n.open = true
	defer func() { n.open = false }()
	out = append(out, brackets[0])
	for i, item := range n.parts.items {
		if i > 0 {
			out = append(out, separators[i%2])
		}
		if out, err = s.appendNode(out, item, depthLeft-1); err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}

// deeperThan measures a parsed node, which may have moved further in. Each level takes two bytes.
func (n *node) deeperThan(depth int) bool {
	if n.parts == nil || len(n.raw) <= 2*depth {
		return false
	}
	for _, item := range n.parts.items {
		if item.deeperThan(depth - 1) {
			return true
		}
	}
	return depth <= 0
}
