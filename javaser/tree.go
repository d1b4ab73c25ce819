package javaser

// The general path: whatever is not a scalar in Java's usual bytes goes
// through the tree of package stream.

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Raw is one whole stream, kept as bytes. An empty Raw stands for null.
//
// [Marshal] and [Unmarshal] check a Raw and copy it. As a value of a map, its
// object becomes part of the map's stream, or is cut out of it. Each Raw
// stands alone: an object that two values share in Java is copied into both.
type Raw []byte

func marshalTree(v any) ([]byte, error) {
	switch v := v.(type) {
	case Raw:
		if len(v) == 0 {
			return []byte(kinds[kindNull].prefix), nil
		}
		if _, err := classOfStream(v); err != nil {
			return nil, err
		}
		return bytes.Clone(v), nil
	case map[string]Raw:
		return marshalHashMap(v)
	}
	return nil, typeError("", v, "this type has no Java class")
}

func unmarshalTree(data []byte, v any) error {
	if target := reflect.ValueOf(v); target.Kind() != reflect.Pointer || target.IsNil() {
		return typeError("", v, "Unmarshal needs a pointer that is not nil")
	}
	return viewRoot(data, func(root stream.Node) error {
		switch p := v.(type) {
		case *Raw:
			*p = nil
			if root != nil {
				*p = bytes.Clone(data)
			}
			return nil
		case *map[string]Raw:
			m, err := unmarshalHashMap(root, len(data))
			if err == nil {
				*p = m
			}
			return err
		}
		s, ok := scalarOfNode(root)
		if ok && s.store(v) {
			return nil
		}
		return typeError(className(root), v, "the value does not fit this type")
	})
}

func editTree(stored []byte, v any) ([]byte, error) {
	var old scalar
	var oldIsScalar bool
	var class string
	if err := viewRoot(stored, func(root stream.Node) error {
		old, oldIsScalar = scalarOfNode(root)
		class = className(root)
		return nil
	}); err != nil {
		return nil, err
	}
	if oldIsScalar && old.kind == kindNull {
		return Marshal(v)
	}
	if s, ok := scalarOf(v); ok && oldIsScalar {
		return s.marshalAs(old.kind, v)
	}
	out, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	newClass, err := classOfStream(out)
	if err != nil {
		return nil, err
	}
	if newClass != class && newClass != kinds[kindNull].class {
		return nil, typeError(class, v, "the value would get another Java class")
	}
	return out, nil
}

// viewRoot calls use with the value of data, which must not be kept.
func viewRoot(data []byte, use func(root stream.Node) error) error {
	if len(data) == 0 {
		return use(nil)
	}
	var useErr error
	if err := stream.View(data, func(s *stream.Stream) error {
		root, err := s.Root()
		if err == nil {
			useErr = use(root)
		}
		return err
	}); err != nil {
		return wrap(err)
	}
	return useErr
}

func encodeRoot(root stream.Node) ([]byte, error) {
	out, err := stream.Encode(&stream.Stream{Contents: []stream.Node{root}})
	if err != nil {
		return nil, wrap(err)
	}
	return out, nil
}

func wrap(err error) error { return fmt.Errorf("javaser: %w", err) }

func classOfStream(data []byte) (class string, err error) {
	err = viewRoot(data, func(root stream.Node) error {
		class = className(root)
		return nil
	})
	return class, err
}

func className(n stream.Node) string {
	var c *stream.Class
	switch n := n.(type) {
	case *stream.Object:
		c = n.Class
	case *stream.Array:
		c = n.Class
	case *stream.Enum:
		c = n.Class
	case *stream.String:
		return kinds[kindString].class
	case *stream.ClassObject:
		return "java.lang.Class"
	case *stream.Class:
		return "java.io.ObjectStreamClass"
	default:
		return kinds[kindNull].class
	}
	if c.Proxy {
		return fmt.Sprint("java.lang.reflect.Proxy", c.Interfaces)
	}
	name, _ := mutf8.Decode(c.Name)
	return name
}

// scalarOfNode is readScalar for a tree.
func scalarOfNode(n stream.Node) (scalar, bool) {
	switch n := n.(type) {
	case nil:
		return scalar{}, true
	case *stream.String:
		return scalar{kind: kindString, text: n.Text()}, true
	case *stream.Array:
		return scalar{kind: kindBytes, bytes: n.Data}, n.Class.Name == kinds[kindBytes].class
	case *stream.Object:
		v, typeCode := n.Field("value")
		for k := kindLong; k <= kindCharacter && v != nil; k++ {
			if n.Class.Name == kinds[k].class && typeCode == kinds[k].typeCode {
				return scalarFrom(k, v.Bits, nil)
			}
		}
	}
	return scalar{}, false
}
