package stream

import (
	"encoding/binary"
	"errors"
	"io"
)

var (
	errNoData  = errors.New("stream: an annotation has less primitive data than was expected")
	errNoValue = errors.New("stream: an annotation has no value where one was expected")
)

// A Reader reads an annotation in the order in which a readObject method
// would, joining adjacent blocks.
type Reader struct {
	data  []byte // what is left of the current block
	nodes []Node
}

// NewReader returns a Reader at the start of annotation.
func NewReader(annotation []Node) *Reader { return &Reader{nodes: annotation} }

// hasData moves past exhausted blocks, and reports whether primitive data is next.
func (r *Reader) hasData() bool {
	for len(r.data) == 0 && len(r.nodes) > 0 {
		b, ok := r.nodes[0].(*Block)
		if !ok {
			break
		}
		r.data, r.nodes = b.Data, r.nodes[1:]
	}
	return len(r.data) > 0
}

// More reports whether any data or value is left.
func (r *Reader) More() bool { return r.hasData() || len(r.nodes) > 0 }

// Read reads primitive data. It returns [io.EOF] at the next value or the end.
func (r *Reader) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) && r.hasData() {
		copied := copy(p[n:], r.data)
		r.data, n = r.data[copied:], n+copied
	}
	if n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}

// ReadInt32 reads what writeInt wrote.
func (r *Reader) ReadInt32() (int32, error) {
	n, err := r.number(4)
	return int32(n), err
}

// ReadInt64 reads what writeLong wrote.
func (r *Reader) ReadInt64() (int64, error) {
	n, err := r.number(8)
	return int64(n), err
}

func (r *Reader) number(size int) (uint64, error) {
	var b [8]byte
	if n, _ := r.Read(b[8-size:]); n < size {
		return 0, errNoData
	}
	return binary.BigEndian.Uint64(b[:]), nil
}

// ReadValue reads what writeObject wrote. It is an error if primitive data
// comes first, or nothing is left.
func (r *Reader) ReadValue() (Node, error) {
	if r.hasData() || len(r.nodes) == 0 {
		return nil, errNoValue
	}
	n := r.nodes[0]
	r.nodes = r.nodes[1:]
	return n, nil
}
