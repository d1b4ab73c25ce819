package render

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// indent is the deepest indentation. Without a bound, output would grow with the square of the depth.
var indent = strings.Repeat("  ", 24)

// Dump returns the parts as indented text with their classes, each part on a new line.
func Dump(r view.Reader, parts []Part, opts Options) (string, error) {
	var d dumper
	out, err := d.run(r, opts, func() {
		for _, part := range parts {
			if part.Label == "" {
				d.value(part.Value, false)
			} else if d.write("<", part.Label, ">"); r.Kind(part.Value) != view.Null {
				d.write(" ")
				d.value(part.Value, false)
			}
			d.write("\n")
		}
	})
	return string(out), err
}

type dumper struct{ walker }

func (d *dumper) newline() { d.write("\n", indent[:min(2*d.depth, len(indent))]) }

// value writes v. A primitive goes without its box's name.
func (d *dumper) value(v view.Value, primitive bool) {
	n := d.open(v)
	switch {
	case n.isRef:
		d.write("-> #", strconv.Itoa(n.id))
		return
	case n.kind == view.Null:
		d.write("null")
		return
	case n.id != 0:
		d.write("#", strconv.Itoa(n.id), " ")
	}
	if n.kind == view.Block {
		d.write("<data> ")
	} else if n.class != "" && n.class != view.StringClass && !primitive {
		d.name(n.class)
		d.write(" ")
	}
	switch {
	case n.err != nil:
		d.write("<unreadable: ")
		d.quote(n.err.Error())
		d.write(">")
	case n.kind == view.Leaf || n.kind == view.Block:
		d.leaf(n)
	case n.kind == view.List:
		d.nested("[", "]", n, d.list)
	case n.kind == view.Box:
		d.nested("(", ")", n, d.list)
	case n.kind == view.Map:
		d.nested("{", "}", n, d.entries)
	default:
		d.nested("{", "}", n, d.object)
	}
}

func (d *dumper) leaf(n node) {
	switch data, isBytes := n.scalar.Atom.([]byte); {
	case isBytes:
		d.write("(", strconv.Itoa(len(data)), ") 0x", hex.EncodeToString(data))
	case n.scalar.Type == view.Text || n.scalar.Class == view.CharacterClass:
		d.quote(n.text)
	default:
		d.name(n.text)
	}
}

func (d *dumper) nested(begin, end string, n node, contents func(node)) {
	d.write(begin)
	if len(n.items)+len(n.fields) > 0 {
		d.depth++
		contents(n)
		d.depth--
		d.newline()
	}
	d.write(end)
}

func (d *dumper) list(n node) {
	for _, item := range n.items {
		d.newline()
		d.value(item, n.kind == view.List && len(n.class) == 2 && n.class[0] == '[')
	}
}

func (d *dumper) entries(n node) {
	for i := 0; i+1 < len(n.items); i += 2 {
		d.newline()
		d.value(n.items[i], false)
		d.write(" => ")
		d.member(n.items[i+1], d.hidesEntry(n.items[i]), false)
	}
}

func (d *dumper) object(n node) {
	for i, name := range d.fieldNames(n.fields) {
		field := n.fields[i]
		d.newline()
		d.name(name)
		d.write(": ")
		primitive := view.IsLeafClass(field.Declared) && !strings.ContainsAny(field.Declared, ".[")
		d.member(field.Value, d.hidesField(field.Name), primitive)
	}
	d.list(n)
}

func (d *dumper) member(v view.Value, hidden, primitive bool) {
	if hidden {
		d.write("<masked>")
		return
	}
	d.value(v, primitive)
}
