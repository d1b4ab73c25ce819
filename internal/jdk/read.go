package jdk

import (
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

const throwableName = "java.lang.Throwable"

// Kind implements [view.Reader].
func (f *Format) Kind(v view.Value) view.Kind {
	if v.Code != 0 {
		return view.Leaf
	}
	switch n := v.Node.(type) {
	case *stream.String, *stream.Enum, *stream.ClassObject, *stream.Class:
		return view.Leaf
	case *stream.Object:
		info := f.info(n.Class)
		if info.collection == nil {
			return info.kind
		}
		return f.collectionKind(n)
	case *stream.Array:
		switch {
		case n.Class == nil || len(n.Class.Name) < 2: // in what a failed write left
			return view.Null
		case n.Class.Name == view.BytesClass:
			return view.Leaf
		}
		return view.List
	case *stream.Block:
		return view.Block
	}
	return view.Null
}

func descriptorOf(v view.Value) *stream.Class {
	switch n := v.Node.(type) {
	case *stream.Object:
		return n.Class
	case *stream.Array:
		return n.Class
	case *stream.Enum:
		return n.Class
	}
	return nil
}

// Class implements [view.Reader]. Where Java writes a stand-in for an object, it
// names what Java reads: java.time.Instant, or java.util.List for a List.of.
func (f *Format) Class(v view.Value) string {
	if v.Code != 0 {
		return primitives[v.Code].box.Name
	}
	switch n := v.Node.(type) {
	case *stream.String:
		return view.StringClass
	case *stream.ClassObject:
		return classObjName
	case *stream.Class:
		return "java.io.ObjectStreamClass"
	case *stream.Object:
		switch info := f.info(n.Class); {
		case info.name == timeSer.Name:
			return timeClassOf(n)
		case info.collection != nil && f.collectionOf(n).shownAs != "":
			return f.collectionOf(n).shownAs
		}
	}
	return f.info(descriptorOf(v)).name
}

// Is implements [view.Reader].
func (f *Format) Is(v view.Value, class string) bool {
	for c := descriptorOf(v); c != nil; c = c.Super {
		if f.info(c).name == class {
			return true
		}
	}
	return class != "" && f.Class(v) == class
}

// HasHierarchy implements [view.Reader].
func (f *Format) HasHierarchy() bool { return true }

// Scalar implements [view.Reader].
func (f *Format) Scalar(v view.Value, _ string) (view.Scalar, error) {
	if v.Code != 0 {
		return primitiveScalar(v.Code, v.Bits), nil
	}
	switch n := v.Node.(type) {
	case *stream.String:
		return view.Scalar{Type: view.Text, Class: view.StringClass, Text: n.Text()}, nil
	case *stream.Object:
		if info := f.info(n.Class); info.leaf != nil {
			return info.leaf(f, n)
		}
	case *stream.Enum:
		if n.Name != nil {
			return view.Scalar{Type: view.Enum, Class: f.info(n.Class).name, Text: n.Name.Text()}, nil
		}
	case *stream.Array:
		if f.Kind(v) == view.Leaf {
			return atom(view.BytesClass, n.Data), nil
		}
	case *stream.Block:
		return atom(view.BytesClass, n.Data), nil
	case *stream.ClassObject:
		return view.Convert(atom(classObjName, java.Type(f.info(n.Class).name)), classObjName)
	case *stream.Class:
		return view.Convert(atom(classObjName, java.Type(f.info(n).name)), classObjName)
	}
	return view.Scalar{}, errKind
}

func atom(class string, value any) view.Scalar {
	return view.Scalar{Type: view.Atom, Class: class, Atom: value}
}

// Items implements [view.Reader].
func (f *Format) Items(v view.Value, buf []view.Value) ([]view.Value, error) {
	var nodes []stream.Node
	switch n := v.Node.(type) {
	case *stream.Object:
		var err error
		if nodes, err = f.contents(n, 0); err != nil {
			return buf, err
		}
	case *stream.Array:
		if f.Kind(v) != view.List {
			return buf, errKind
		}
		if code := n.Class.Name[1]; primitives[code] != nil {
			return appendPrimitives(buf, code, n.Data), nil
		}
		nodes = n.Elements
	default:
		return buf, errKind
	}
	buf = slices.Grow(buf, len(nodes))
	for _, n := range nodes {
		if _, isBlock := n.(*stream.Block); isBlock {
			return buf, errMalformed
		}
		buf = append(buf, ValueOf(n))
	}
	return buf, nil
}

func appendPrimitives(buf []view.Value, code byte, data []byte) []view.Value {
	size := primitives[code].size
	buf = slices.Grow(buf, len(data)/size)
	for element := range slices.Chunk(data, size) {
		v := view.Value{Code: code}
		for _, b := range element {
			v.Bits = v.Bits<<8 | uint64(b)
		}
		buf = append(buf, v)
	}
	return buf
}

// Fields implements [view.Reader].
func (f *Format) Fields(v view.Value, buf []view.Field) []view.Field {
	o, _ := v.Node.(*stream.Object)
	if o == nil {
		return buf
	}
	for i := range o.Levels {
		l, start := &o.Levels[i], len(buf)
		if len(l.Values) == 0 {
			continue
		}
		buf = append(buf, f.fieldsOf(l.Class)...)
		fields := buf[start:]
		for j := range l.Values {
			setValue(&fields[j].Value, o, l, j)
		}
	}
	return buf
}

// setValue sets v to the i-th field of l, a level of o.
func setValue(v *view.Value, o *stream.Object, l *stream.Level, i int) {
	value, declared := &l.Values[i], &l.Class.Fields[i]
	switch self, _ := value.Node.(*stream.Object); {
	case declared.Signature == nil:
		*v = view.Value{Code: declared.Type, Bits: value.Bits}
	case self == o && declared.Name == "cause" && l.Class.Name == throwableName:
		*v = null // that is how a Throwable says that it has none
	default:
		*v = view.Value{Node: value.Node}
	}
}

// Shape implements [view.Reader].
func (f *Format) Shape(v view.Value) any {
	o, _ := v.Node.(*stream.Object)
	if o == nil {
		return nil
	}
	for i := range o.Levels {
		if o.Levels[i].FieldsSkipped {
			return nil
		}
	}
	return o.Class
}

// Extra implements [view.Reader].
func (f *Format) Extra(v view.Value, owner string, buf []view.Value) []view.Value {
	o, _ := v.Node.(*stream.Object)
	if o == nil {
		return buf
	}
	for i := range o.Levels {
		if l := &o.Levels[i]; len(l.Annotation) > 0 && (owner == "" || f.owns(owner, o, l)) {
			for _, n := range l.Annotation {
				buf = append(buf, ValueOf(n))
			}
		}
	}
	return buf
}

// owns reports whether l, a level of o, holds the named class's custom data. An
// Externalizable object has one level for all its classes.
func (f *Format) owns(owner string, o *stream.Object, l *stream.Level) bool {
	return f.info(l.Class).name == owner || isExternalizable(o.Class) && f.Is(ValueOf(o), owner)
}
