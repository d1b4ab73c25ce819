// Package render prints Java values of any format, for people and as JSON.
//
// Each object is printed once and then referred to by number, and so is a long text
// or byte array. Nothing that is printed can control a terminal.
package render

import (
	"errors"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

const (
	// maxDepth keeps the JSON, which may take three levels for one, within what parsers accept.
	maxDepth = 2000
	// longLeaf is the length above which a shared leaf is not repeated.
	longLeaf = 128

	// Names are repeated for each object, and a collection for each wrapper around
	// it. Only input made for the purpose reaches this limit on the output.
	baseOutput    = 1 << 20
	outputPerByte = 128
	maxOutput     = 1 << 30
)

var (
	// ErrTooLarge means that the output would be out of all proportion to the input.
	ErrTooLarge = errors.New("the printed form would be too large")

	errTooDeep = errors.New("it is nested too deeply to print")
)

// A Part is one of the things that a document holds at its top.
type Part struct {
	// Label, if set, says what the part is, such as "reset". Its Value may then be null.
	Label string
	Value view.Value
}

// Options configure one call.
type Options struct {
	// InputSize is the size of the document in bytes. The output may have 1 MiB and
	// 128 times that, and 1 GiB at most.
	InputSize int
	// Mask, if set, is given each field's name and each map key that is text, and
	// reports whether to hide the value. It does not see an object's custom data.
	Mask func(name string) bool
}

// A node is a value taken apart for printing.
type node struct {
	kind   view.Kind
	class  string
	id     int   // its number, if it is shared
	isRef  bool  // it has been printed before; only id is set
	err    error // why it cannot be shown
	scalar view.Scalar
	text   string       // of a scalar other than bytes
	items  []view.Value // or an object's custom data
	fields []view.Field
}

// A walker holds what both printers need to visit each value once.
type walker struct {
	r      view.Reader
	mask   func(string) bool
	out    []byte
	limit  int
	depth  int
	seen   map[view.Value]int // to its number, or 0
	shared map[view.Value]bool
	lastID int
}

// run calls write, and again if it met shared values, whose first use needs a number.
func (w *walker) run(r view.Reader, opts Options, write func()) ([]byte, error) {
	*w = walker{
		r: r, mask: opts.Mask, seen: map[view.Value]int{}, shared: map[view.Value]bool{},
		limit: int(min(baseOutput+outputPerByte*int64(opts.InputSize), maxOutput)),
	}
	if write(); len(w.shared) > 0 && !w.full() {
		w.out, w.lastID = w.out[:0], 0
		clear(w.seen)
		write()
	}
	if w.full() {
		return nil, ErrTooLarge
	}
	return w.out, nil
}

func (w *walker) full() bool { return len(w.out) > w.limit }

func (w *walker) write(texts ...string) {
	for _, text := range texts {
		if !w.full() {
			w.out = append(w.out, text...)
		}
	}
}

// open takes v apart. Once the output is full, everything is null.
func (w *walker) open(v view.Value) node {
	if w.full() {
		return node{}
	}
	if id, ok := w.seen[v]; ok {
		w.shared[v] = true
		return node{isRef: true, id: id}
	}
	n := node{kind: w.r.Kind(v)}
	if n.kind == view.Null {
		return n
	}
	n.class = w.r.Class(v)
	size := 0
	switch {
	case n.kind == view.Leaf || n.kind == view.Block:
		n.scalar, n.err = w.r.Scalar(v, "")
		data, isBytes := n.scalar.Atom.([]byte)
		if n.err == nil && !isBytes {
			n.text = n.scalar.String()
		}
		size = (len(n.text) + len(data)) / (longLeaf + 1)
	case w.depth >= maxDepth:
		n.err = errTooDeep
		return n
	case n.kind == view.Object:
		n.fields, n.items = w.r.Fields(v, nil), w.r.Extra(v, "", nil)
		size = len(n.fields) + len(n.items)
	default:
		n.items, n.err = w.r.Items(v, nil)
		size = len(n.items)
	}
	// What is small or empty, such as Java's one empty list, reads better repeated.
	if size > 0 || n.err != nil {
		if w.shared[v] {
			w.lastID++
			n.id = w.lastID
		}
		w.seen[v] = n.id
	}
	return n
}

func (w *walker) hidesField(name string) bool { return w.mask != nil && w.mask(name) }

// hidesEntry reports whether the value under a map's key is masked.
func (w *walker) hidesEntry(key view.Value) bool {
	if w.mask == nil || w.full() || w.r.Kind(key) != view.Leaf {
		return false
	}
	s, err := w.r.Scalar(key, "")
	return err == nil && (s.Type == view.Text || s.Type == view.Enum) && w.mask(s.Text)
}

// fieldNames returns the fields' names. One that a subclass hides is named after its class.
func (w *walker) fieldNames(fields []view.Field) []string {
	names := make([]string, len(fields))
	taken := make(map[string]bool, len(fields))
	size := 0
	for i := len(fields) - 1; i >= 0 && size <= w.limit; i-- {
		if names[i] = fields[i].Name; taken[names[i]] && fields[i].Owner != "" {
			names[i] = fields[i].Owner + "." + names[i]
		}
		taken[names[i]] = true
		size += len(names[i])
	}
	return names
}
