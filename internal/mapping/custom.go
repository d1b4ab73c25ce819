package mapping

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// custom lets the struct read what writeObject or writeExternal added: each class
// that declares so its own part or, if none does, the struct all of it.
func (d *decoder) custom(v view.Value, dst reflect.Value, st *structType) error {
	if !d.r.HasHierarchy() {
		return nil // JSON holds properties only
	}
	d.hidden = true
	read := func(target reflect.Value, owner string) error {
		if u, ok := methodsOf(target).(java.Unmarshaler); ok {
			return u.UnmarshalJava(&objectInput{d: d, rest: d.r.Extra(v, owner, nil)})
		}
		return nil
	}
	if !slices.ContainsFunc(st.levels, (*level).custom) {
		return read(dst, "")
	}
	for _, l := range st.levels {
		if l.custom() {
			if err := read(fieldAt(dst, l.index), l.class.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// methodsOf returns a pointer to a struct, which may be an unexported embedded one.
func methodsOf(v reflect.Value) any {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface()
}

type objectInput struct {
	d    *decoder
	rest []view.Value
	data []byte // what is left of the current block
}

func (in *objectInput) Read(p []byte) (int, error) {
	for len(in.data) == 0 {
		if len(in.rest) == 0 || in.d.r.Kind(in.rest[0]) != view.Block {
			return 0, io.EOF
		}
		s, err := in.d.r.Scalar(in.rest[0], "")
		if err != nil {
			return 0, err
		}
		in.data, _ = s.Atom.([]byte)
		in.rest = in.rest[1:]
		if err := in.d.spend(1 + len(in.data)/64); err != nil {
			return 0, err
		}
	}
	n := copy(p, in.data)
	in.data = in.data[n:]
	return n, nil
}

func (in *objectInput) ReadUTF() (string, error) {
	var size uint16
	if err := binary.Read(in, binary.BigEndian, &size); err != nil {
		return "", err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(in, data); err != nil {
		return "", err
	}
	text, ok := mutf8.Decode(string(data))
	if !ok {
		return "", errors.New("ReadUTF: the data is not text")
	}
	return text, nil
}

func (in *objectInput) ReadObject(v any) error {
	switch {
	case len(in.data) > 0 || len(in.rest) > 0 && in.d.r.Kind(in.rest[0]) == view.Block:
		return errors.New("ReadObject: primitive data comes first")
	case len(in.rest) == 0:
		return io.EOF
	}
	next := in.rest[0]
	in.rest = in.rest[1:]
	return in.d.into(next, v)
}

// custom has each class that declares custom data write it. In an edit, the n-th
// object that it writes succeeds the n-th that old holds, and unchanged data is left out.
func (e *encoder) custom(src reflect.Value, st *structType, old view.Value, edit bool) ([]view.Extra, error) {
	if !e.f.HasHierarchy() {
		return nil, nil
	}
	var extra []view.Extra
	for _, l := range st.levels {
		if !l.custom() {
			continue
		}
		m, ok := methodsOf(fieldAt(addressable(src), l.index)).(java.Marshaler)
		if !ok && edit {
			continue
		} else if !ok {
			return nil, fmt.Errorf("class %s declares custom data, so the struct needs a MarshalJava method", l.class.Name)
		}
		out := &objectOutput{e: e}
		var before []view.Value
		if edit {
			before = e.f.Extra(old, l.class.Name, nil)
			out.old = slices.DeleteFunc(slices.Clone(before), func(v view.Value) bool { return e.f.Kind(v) == view.Block })
		}
		if err := m.MarshalJava(out); err != nil {
			return nil, err
		}
		if err := out.flush(); err != nil {
			return nil, err
		}
		if !edit || !slices.EqualFunc(before, out.values, e.sameExtra) {
			extra = append(extra, view.Extra{Owner: l.class.Name, Values: out.values})
		}
	}
	return extra, nil
}

func (e *encoder) sameExtra(a, b view.Value) bool {
	if e.f.Kind(a) != view.Block || e.f.Kind(b) != view.Block {
		return a == b
	}
	x, _ := e.f.Scalar(a, "")
	y, _ := e.f.Scalar(b, "")
	return view.Identical(x, y)
}

type objectOutput struct {
	bytes.Buffer
	e      *encoder
	old    []view.Value
	values []view.Value
}

func (out *objectOutput) WriteUTF(s string) error {
	text, ok := mutf8.Encode(s)
	if !ok || len(text) > math.MaxUint16 {
		return errors.New("WriteUTF: the text is not valid UTF-8, or is longer than 65535 bytes")
	}
	out.Write(binary.BigEndian.AppendUint16(nil, uint16(len(text))))
	out.WriteString(text)
	return nil
}

func (out *objectOutput) WriteObject(v any) error {
	if err := out.flush(); err != nil {
		return err
	}
	var at place
	if len(out.old) > 0 {
		at.Like, at.edit, out.old = out.old[0], true, out.old[1:]
	}
	value, err := out.e.any(v, at)
	out.values = append(out.values, value)
	return err
}

// flush cuts the primitive data into blocks where Java would.
func (out *objectOutput) flush() error {
	for out.Len() > 0 {
		block, err := out.e.f.NewBlock(out.Next(1024))
		if err != nil {
			return err
		}
		out.values = append(out.values, block)
	}
	return nil
}
