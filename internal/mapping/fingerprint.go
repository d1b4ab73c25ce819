package mapping

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// fingerprint returns text that is equal for equal values, and that sorts numbers
// and strings in their natural order. It looks at a bounded part of a large or
// cyclic value, so it is a hint and never a proof of equality.
func fingerprint(v reflect.Value, t *goType) string {
	p := printer{budget: 256}
	p.value(v, t)
	return string(p.text)
}

type printer struct {
	text   []byte
	budget int
}

func (p *printer) number(n uint64) { p.text = binary.BigEndian.AppendUint64(p.text, n) }

func (p *printer) value(v reflect.Value, t *goType) {
	if p.budget--; p.budget < 0 {
		return
	}
	switch {
	case t.isLeaf():
		s, _ := scalarOf(v, t) // writing it reports the error
		p.scalar(s)
	case t.form == formRaw:
		p.text = append(p.text, v.Bytes()...)
	case (t.form == formPointer || t.form == formInterface) && v.IsNil():
		p.text = append(p.text, 0)
	case t.form == formPointer || t.form == formInterface:
		p.value(v.Elem(), typeOf(v.Elem().Type()))
	case t.form == formStruct:
		// Own values first, lest a reference back to the parent use up the budget.
		for _, leaves := range []bool{true, false} {
			for _, f := range t.object.fields {
				if f.typ.isLeaf() == leaves {
					p.value(fieldAt(v, f.index), f.typ)
				}
			}
		}
	case t.form == formObject:
		object := v.Interface().(java.Object)
		p.text = append(p.text, object.Class...)
		p.value(reflect.ValueOf(object.Fields), typeOf(reflect.TypeOf(object.Fields)))
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		p.number(uint64(v.Len()))
		for i := 0; i < v.Len() && p.budget > 0; i++ {
			p.value(v.Index(i), typeOf(v.Type().Elem()))
		}
	case v.Kind() == reflect.Map:
		p.entries(v)
	}
}

// entries gives each entry an equal share of the budget, so that their order does not matter.
func (p *printer) entries(v reflect.Value) {
	p.number(uint64(v.Len()))
	if v.Len() == 0 || 2*v.Len() > p.budget {
		return
	}
	var entries []string
	share := p.budget / v.Len()
	for key, value := range v.Seq2() {
		entry := printer{budget: share}
		entry.value(key, typeOf(key.Type()))
		entry.value(value, typeOf(value.Type()))
		entries = append(entries, string(entry.text))
		p.budget -= share - max(entry.budget, 0)
	}
	slices.Sort(entries)
	for _, entry := range entries {
		p.text = append(p.text, entry...)
	}
}

func (p *printer) scalar(s view.Scalar) {
	p.text = append(p.text, byte(s.Type))
	switch s.Type {
	case view.Bool, view.Int:
		p.number(uint64(s.Int) ^ 1<<63)
	case view.Float:
		p.number(math.Float64bits(s.Float))
	case view.Atom:
		p.text = append(fmt.Append(p.text, s.Atom), 0)
	default:
		p.text = append(append(p.text, s.Text...), 0)
	}
}
