package render

import (
	"encoding/base64"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// JSON returns the parts as one compact JSON document, in the form that
// javaser.ToJSON describes. A masked value is {"@masked":true}.
func JSON(r view.Reader, parts []Part, opts Options) ([]byte, error) {
	var j jsonWriter
	return j.run(r, opts, func() {
		if len(parts) == 1 && parts[0].Label == "" {
			j.value(parts[0].Value)
			return
		}
		j.write(`{"@contents":[`)
		for _, part := range parts {
			if j.comma(); part.Label == "" {
				j.value(part.Value)
				continue
			}
			j.write("{")
			j.key("@" + part.Label)
			j.value(part.Value)
			j.write("}")
		}
		j.write("]}")
	})
}

type jsonWriter struct{ walker }

// comma separates what comes next from what came before, unless it is the first.
func (j *jsonWriter) comma() {
	if last := j.out[len(j.out)-1]; last != '[' && last != '{' {
		j.write(",")
	}
}

func (j *jsonWriter) key(name string) {
	j.comma()
	j.quote(name)
	j.write(":")
}

// member writes a name from the data, which must not pass for one of the view's own.
func (j *jsonWriter) member(name string, v view.Value, hidden bool) {
	if strings.HasPrefix(name, "@") {
		name = "@" + name
	}
	j.key(name)
	j.maskedValue(v, hidden)
}

func (j *jsonWriter) maskedValue(v view.Value, hidden bool) {
	if hidden {
		j.write(`{"@masked":true}`)
		return
	}
	j.value(v)
}

func (j *jsonWriter) value(v view.Value) {
	n := j.open(v)
	j.depth++
	switch {
	case n.isRef:
		j.write(`{"@ref":`, strconv.Itoa(n.id), "}")
	case n.id != 0 || n.err != nil || n.kind == view.Object || n.kind == view.Map || n.kind == view.Block:
		j.write("{")
		j.members(n)
		j.write("}")
	default:
		j.bare(n)
	}
	j.depth--
}

// bare writes a value that needs no JSON object around it.
func (j *jsonWriter) bare(n node) {
	switch {
	case n.kind == view.List:
		j.array(n.items)
	case n.kind == view.Box && len(n.items) > 0:
		j.value(n.items[0])
	case n.kind == view.Leaf || n.kind == view.Block:
		j.leaf(n)
	default:
		j.write("null")
	}
}

func (j *jsonWriter) members(n node) {
	if n.id != 0 {
		j.write(`"@id":`, strconv.Itoa(n.id))
	}
	if n.class != "" && (n.err != nil || n.kind == view.Object) {
		j.key("@class")
		j.quote(n.class)
	}
	switch {
	case n.err != nil:
		j.key("@error")
		j.quote(n.err.Error())
	case n.kind == view.Map:
		j.entries(n.items)
	case n.kind == view.Object:
		for i, name := range j.fieldNames(n.fields) {
			j.member(name, n.fields[i].Value, j.hidesField(n.fields[i].Name))
		}
		if len(n.items) > 0 {
			j.key("@data")
			j.array(n.items)
		}
	case n.kind == view.Block:
		j.key("@bytes")
		j.bare(n)
	default:
		j.key("@value")
		j.bare(n)
	}
}

func (j *jsonWriter) array(items []view.Value) {
	j.write("[")
	for _, item := range items {
		j.comma()
		j.value(item)
	}
	j.write("]")
}

func (j *jsonWriter) entries(items []view.Value) {
	if names, ok := j.keyNames(items); ok {
		for i, name := range names {
			j.member(name, items[2*i+1], j.hidesField(name))
		}
		return
	}
	j.key("@entries")
	j.write("[")
	for i := 0; i+1 < len(items); i += 2 {
		j.comma()
		j.write("[")
		j.value(items[i])
		j.write(",")
		j.maskedValue(items[i+1], j.hidesEntry(items[i]))
		j.write("]")
	}
	j.write("]")
}

// keyNames returns a map's keys if they are distinct Strings, short enough to repeat.
func (j *jsonWriter) keyNames(items []view.Value) ([]string, bool) {
	var names []string
	taken := map[string]bool{}
	for i := 0; i+1 < len(items); i += 2 {
		if _, long := j.seen[items[i]]; long || j.r.Kind(items[i]) != view.Leaf {
			return nil, false
		}
		s, err := j.r.Scalar(items[i], "")
		if err != nil || s.Type != view.Text || s.Class != view.StringClass && s.Class != "" ||
			len(s.Text) > 2*longLeaf || taken[s.Text] {
			return nil, false
		}
		names, taken[s.Text] = append(names, s.Text), true
	}
	return names, true
}

func (j *jsonWriter) leaf(n node) {
	literal := n.scalar.Type == view.Bool || n.scalar.Type == view.Int && n.scalar.Class != view.CharacterClass
	switch atom := n.scalar.Atom.(type) {
	case []byte:
		j.write(`"`, base64.StdEncoding.EncodeToString(atom), `"`)
		return
	case *big.Int, java.Decimal:
		literal = json.Valid([]byte(n.text))
	}
	if literal || n.scalar.Type == view.Float && json.Valid([]byte(n.text)) {
		j.write(n.text)
		return
	}
	j.quote(n.text)
}
