package jdk

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

var arrayName = regexp.MustCompile(`^\[+([ZCBSIJFD]|L[^\[;/]+;)$`)

// arrayClass returns the descriptor of the array class of that name.
func (f *Format) arrayClass(name string) (*stream.Class, error) {
	if c := descriptors[name]; c != nil {
		return c, nil
	}
	return f.enums.descriptor(name, func() (*stream.Class, error) {
		encoded, ok := mutf8.Encode(name)
		if !ok || !arrayName.MatchString(name) {
			return nil, fmt.Errorf("%q is not the name of an array class, such as [I or [Ljava.lang.String;", name) //nolint:revive,staticcheck // part of the name
		}
		return &stream.Class{Name: encoded, UID: arrayUID(encoded), Flags: plain}, nil
	})
}

func (f *Format) newArray(items []view.Value, slot view.Slot) (view.Value, error) {
	model, _ := slot.Like.Node.(*stream.Array)
	if model == nil {
		class, err := f.arrayClass(slot.Class)
		if err != nil {
			return null, err
		}
		model = &stream.Array{Class: class}
	}
	a := &stream.Array{Class: model.Class}
	code := a.Class.Name[1]
	if primitives[code] == nil {
		a.Elements = f.fill(f.nodes.Take(len(items), firstChunk), items)
		return ValueOf(a), f.checkElements(items, model)
	}
	size := primitives[code].size
	a.Data = make([]byte, 0, size*len(items)+8)
	for i, item := range items {
		bits, err := f.unbox(item, code)
		if err != nil {
			return null, fmt.Errorf("element %d: %w", i, err)
		}
		a.Data = binary.BigEndian.AppendUint64(a.Data, bits<<(64-8*size))[:len(a.Data)+size]
	}
	return ValueOf(a), nil
}

// checkElements refuses items that an array like model cannot hold.
func (f *Format) checkElements(items []view.Value, model *stream.Array) error {
	element := typeName(f.info(model.Class).name[1:])
	var witness view.Value
	if i := slices.IndexFunc(model.Elements, func(n stream.Node) bool { return n != nil }); i >= 0 {
		witness = ValueOf(model.Elements[i])
	}
	for i, item := range items {
		if err := f.checkAssignable(item, element, witness); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}
