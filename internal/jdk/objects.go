package jdk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A layout is an application's class as a stream has it.
type layout struct {
	class      *view.Class
	descriptor *stream.Class
	// sources gives for each field, in the stream's order, its place among the values of SetFields.
	sources []int
	count   int // of those values
}

type layoutCache struct {
	recent     [64]*layout // by home
	all        map[*view.Class]*layout
	signatures map[string]*stream.String
}

func (c *layoutCache) of(class *view.Class) (*layout, error) {
	recent := &c.recent[home(class)]
	if l := *recent; l != nil && l.class == class {
		return l, nil
	}
	l := c.all[class]
	if l == nil {
		if c.all == nil {
			c.all, c.signatures = map[*view.Class]*layout{}, map[string]*stream.String{}
		}
		var err error
		if l, err = c.compile(class); err != nil {
			return nil, err
		}
		c.all[class] = l
	}
	*recent = l
	return l, nil
}

func (c *layoutCache) compile(class *view.Class) (*layout, error) {
	if class.Name == "" || !class.HasUID {
		return nil, fmt.Errorf("a new Java object needs its class's name and serialVersionUID: give the struct a field such as "+
			"_ java.Class `java:\"%s,uid=1\"`; the JDK's serialver tool prints the UID, and so does a dump of a sample that Java wrote",
			cmp.Or(class.Name, "com.shop.Cart"))
	}
	l := &layout{class: class, descriptor: &stream.Class{Name: encodeName(class.Name), UID: class.UID, Flags: plain}}
	d := l.descriptor
	if class.Super != nil {
		super, err := c.of(class.Super)
		if err != nil {
			return nil, err
		}
		d.Super, l.sources, l.count = super.descriptor, slices.Clone(super.sources), super.count
	}
	first := l.count
	l.count += len(class.Fields)
	switch {
	case class.Externalizable || d.Super != nil && isExternalizable(d.Super):
		d.Flags, l.sources = external, nil
		return l, nil
	case class.WriteObject:
		d.Flags = custom
	}

	order, fields := make([]int, len(class.Fields)), make([]stream.Field, len(class.Fields))
	for i, field := range class.Fields {
		order[i], fields[i] = i, c.field(field)
	}
	group := func(i int) int { return bit(fields[i].Signature != nil) }
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(group(a)-group(b), strings.Compare(fields[a].Name, fields[b].Name))
	})
	for _, i := range order {
		d.Fields, l.sources = append(d.Fields, fields[i]), append(l.sources, first+i)
	}
	return l, nil
}

// field describes a field. Java does not compare an object field's signature with its own.
func (c *layoutCache) field(f view.Field) stream.Field {
	if code := primitiveCode(f.Declared); code != 0 {
		return stream.Field{Name: encodeName(f.Name), Type: code}
	}
	text := strings.ReplaceAll(cmp.Or(f.Declared, objectName), ".", "/")
	if !isArrayName(text) {
		text = "L" + text + ";"
	}
	signature := cmp.Or(signatures[text], c.signatures[text])
	if signature == nil {
		signature, _ = stream.NewString(strings.ToValidUTF8(text, "?"))
		c.signatures[text] = signature
	}
	return stream.Field{Name: encodeName(f.Name), Type: text[0], Signature: signature}
}

// encodeName leaves a name that is not text as it is, for the encoder to refuse.
func encodeName(name string) string {
	encoded, _ := mutf8.Encode(name)
	return cmp.Or(encoded, name)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// NewObject implements [view.Writer].
func (f *Format) NewObject(class *view.Class, slot view.Slot) (view.Value, error) {
	l, err := f.layouts.of(class)
	if err != nil {
		return null, err
	}
	v := view.Value{Node: f.object(l.descriptor)}
	switch slot.Class {
	case "":
		return v, nil
	case atomicReference.Name:
		return f.NewBox(v, view.Slot{})
	}
	return v, f.checkAssignable(v, slot.Class, null)
}

// SetFields implements [view.Writer].
func (f *Format) SetFields(object view.Value, class *view.Class, values []view.Value, extra []view.Extra) error {
	layout, err := f.layouts.of(class)
	if err != nil {
		return err
	}
	o, _ := object.Node.(*stream.Object)
	if o != nil && o.Class == atomicReference {
		o, _ = o.Levels[0].Values[0].Node.(*stream.Object)
	}
	if o == nil || o.Class != layout.descriptor || len(values) != layout.count {
		return errors.New("the values do not match the class")
	}
	sources := layout.sources
	for i := range o.Levels {
		l := &o.Levels[i]
		for j := range l.Values {
			switch v, declared := &values[sources[j]], &l.Class.Fields[j]; {
			case v.Code == declared.Type:
				l.Values[j].Bits = v.Bits
			case declared.Signature != nil:
				l.Values[j].Node = f.node(*v)
			default:
				if l.Values[j].Bits, err = f.unbox(*v, declared.Type); err != nil {
					return fmt.Errorf("field %q: %w", decodeName(declared.Name), err)
				}
			}
		}
		sources = sources[len(l.Values):]
	}
	if len(extra) == 0 {
		return nil
	}
	return f.setExtra(o, extra)
}

func (f *Format) setExtra(o *stream.Object, extra []view.Extra) error {
	for n, e := range extra {
		i := slices.IndexFunc(o.Levels, func(l stream.Level) bool { return f.owns(e.Owner, o, &l) })
		if i < 0 || o.Levels[i].Class.Flags&(stream.FlagWriteObject|stream.FlagExternalizable) == 0 {
			return fmt.Errorf("class %q has no custom data in this stream", e.Owner)
		}
		l, nodes := &o.Levels[i], f.fill(f.nodes.Take(len(e.Values), firstChunk), e.Values)
		if n > 0 && isExternalizable(o.Class) {
			nodes = append(l.Annotation, nodes...)
		}
		l.Annotation = nodes
	}
	return nil
}

// EditObject implements [view.Writer].
func (f *Format) EditObject(old view.Value, fields []view.Field, extra []view.Extra) (view.Value, error) {
	model, ok := old.Node.(*stream.Object)
	if !ok {
		return null, errKind
	}
	o := f.clone(model)
	for _, change := range fields {
		if err := f.setField(o, change); err != nil {
			return null, fmt.Errorf("field %q: %w", change.Name, err)
		}
	}
	return ValueOf(o), f.setExtra(o, extra)
}

func (f *Format) setField(o *stream.Object, change view.Field) (err error) {
	for _, l := range slices.Backward(o.Levels) {
		for i := range l.Values {
			field := &f.fieldsOf(l.Class)[i]
			if field.Name != change.Name || change.Owner != "" && change.Owner != field.Owner {
				continue
			}
			if code := l.Class.Fields[i].Type; primitives[code] != nil {
				l.Values[i].Bits, err = f.unbox(change.Value, code)
				return err
			}
			err = f.checkAssignable(change.Value, field.Declared, ValueOf(l.Values[i].Node))
			l.Values[i].Node = f.node(change.Value)
			return err
		}
	}
	return errors.New("the stored object has no such field")
}
