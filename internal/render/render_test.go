package render

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// A sample is a value of the smallest possible format.
type sample struct {
	kind   view.Kind
	scalar view.Scalar // its Class serves every kind
	items  []view.Value
	fields []view.Field
	err    error
}

type reader struct{ view.Reader }

func of(v view.Value) *sample {
	if s, ok := v.Node.(*sample); ok {
		return s
	}
	return &sample{}
}

func (reader) Kind(v view.Value) view.Kind                        { return of(v).kind }
func (reader) Class(v view.Value) string                          { return of(v).scalar.Class }
func (reader) Scalar(v view.Value, _ string) (view.Scalar, error) { return of(v).scalar, of(v).err }
func (reader) Items(v view.Value, _ []view.Value) ([]view.Value, error) {
	return of(v).items, of(v).err
}
func (reader) Fields(v view.Value, _ []view.Field) []view.Field          { return of(v).fields }
func (reader) Extra(v view.Value, _ string, _ []view.Value) []view.Value { return of(v).items }

func leaf(s view.Scalar) view.Value { return view.Value{Node: &sample{kind: view.Leaf, scalar: s}} }

func text(s string) view.Value {
	return leaf(view.Scalar{Type: view.Text, Class: view.StringClass, Text: s})
}

func holder(kind view.Kind, class string, items ...view.Value) view.Value {
	return view.Value{Node: &sample{kind: kind, scalar: view.Scalar{Class: class}, items: items}}
}

func TestBothForms(t *testing.T) {
	five := leaf(view.Scalar{Type: view.Int, Class: view.LongClass, Int: 5})
	user := holder(view.Object, "User")
	of(user).fields = []view.Field{
		{Name: "id", Owner: "Base", Declared: "long", Value: five},
		{Name: "id", Owner: "User", Value: five},
		{Name: "password", Value: text("secret")},
		{Name: "self", Value: user},
	}
	broken := holder(view.List, "Bad\x1b[2J")
	of(broken).err = errors.New("no size")
	long, empty := strings.Repeat("x", 200), holder(view.List, "Empty")
	longText := text(long)

	for name, c := range map[string]struct {
		value      view.Value
		dump, json string
	}{
		"object": {user,
			"#1 User {\n  Base.id: 5\n  id: java.lang.Long 5\n  password: <masked>\n  self: -> #1\n}",
			`{"@id":1,"@class":"User","Base.id":5,"id":5,"password":{"@masked":true},"self":{"@ref":1}}`},
		"string keys": {holder(view.Map, "M", text("@ref"), five, text("password"), text("secret")),
			"M {\n  \"@ref\" => java.lang.Long 5\n  \"password\" => <masked>\n}",
			`{"@@ref":5,"password":{"@masked":true}}`},
		"other keys": {holder(view.Map, "M", view.Value{}, text("a"), text("password"), text("secret")),
			"M {\n  null => \"a\"\n  \"password\" => <masked>\n}",
			`{"@entries":[[null,"a"],["password",{"@masked":true}]]}`},
		"sharing": {holder(view.List, "L", longText, longText, empty, empty),
			"L [\n  #1 \"" + long + "\"\n  -> #1\n  Empty []\n  Empty []\n]",
			`[{"@id":1,"@value":"` + long + `"},{"@ref":1},[],[]]`},
		"escapes": {text("é😀\n\x1b\u009b\u202e\xed\xa0\x80\""),
			`"é😀\n\u001b\u009b\u202e\ud800\""`, `"é😀\n\u001b\u009b\u202e\ud800\""`},
		"NaN":        {leaf(view.Scalar{Type: view.Float, Class: view.DoubleClass, Float: math.NaN()}), "java.lang.Double NaN", `"NaN"`},
		"bytes":      {leaf(view.Scalar{Type: view.Atom, Class: "[B", Atom: []byte{0, 1}}), "[B (2) 0x0001", `"AAE="`},
		"unreadable": {broken, `"Bad\u001b[2J" <unreadable: "no size">`, `{"@class":"Bad\u001b[2J","@error":"no size"}`},
	} {
		parts, opts := []Part{{Value: c.value}}, Options{Mask: func(name string) bool { return name == "password" }}
		if got, err := Dump(reader{}, parts, opts); err != nil || got != c.dump+"\n" {
			t.Errorf("%s: Dump gave %v and\n%s", name, err, got)
		}
		if got, err := JSON(reader{}, parts, opts); err != nil || string(got) != c.json {
			t.Errorf("%s: JSON gave %s, %v", name, got, err)
		}
	}
}

func TestDepthIsBounded(t *testing.T) {
	var v view.Value
	for range 2 * maxDepth {
		v = holder(view.Box, "Box", v)
	}
	if got, err := JSON(reader{}, []Part{{Value: v}}, Options{}); err != nil || !strings.Contains(string(got), "too deeply") {
		t.Errorf("got %s, %v", got, err)
	}
}
