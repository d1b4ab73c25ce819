package jackson

import (
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
)

// classKey is the property that holds an object's type id.
const classKey = "@class"

// A token is the JSON type of a node.
type token uint8

const (
	nullToken token = iota
	boolToken
	numberToken
	stringToken
	arrayToken
	objectToken
)

// A node is one JSON value.
type node struct {
	// raw is its text. Only an array or object that was made rather than parsed has none.
	raw   string
	parts *parts // of an array or object
	token token

	// inherited marks what stood in the stored document, and a wrapper whose type id did.
	inherited bool
	escaped   bool // a string that holds a backslash
	key       bool // a map's key, which may spell any leaf
	inBean    bool // it lies within a bean, whose class may declare its type
	// open marks an object that must not occur in the output: one that is being
	// written, or the stored form of one that refers to itself.
	open bool
}

type parts struct {
	// class is the type id: an object's @class, or the first element of a wrapper,
	// which is an array of the form ["class", value].
	class string
	kind  view.Kind
	// items are the elements, or the names and values in turn, the type id included.
	items []*node
	idAt  int // where in items an object's type id begins, or -1
	// refusal says why Java could not read this wrapper. It counts only if the
	// wrapper reaches the output, which that of a map's key never does.
	refusal error
}

var nullNode = &node{raw: "null"}

func nodeOf(v view.Value) *node {
	if n, ok := v.Node.(*node); ok {
		return n
	}
	return nullNode
}

func (n *node) value() view.Value {
	if n.token == nullToken {
		return view.Value{}
	}
	return view.Value{Node: n}
}

// id returns n's type id, or "".
func (n *node) id() string {
	if n.parts == nil {
		return ""
	}
	return n.parts.class
}

func (n *node) isWrapper() bool { return n.token == arrayToken && n.parts.class != "" }

// body returns n without its wrapper.
func (n *node) body() *node {
	if n.isWrapper() {
		return n.parts.items[1]
	}
	return n
}

// text returns the content of a string, or the spelling of a number or boolean.
func (n *node) text() string {
	switch {
	case n.token != stringToken:
		return n.raw
	case n.escaped:
		return unescape(n.raw[1 : len(n.raw)-1])
	}
	return n.raw[1 : len(n.raw)-1]
}

func (n *node) isInteger() bool { return n.token == numberToken && !strings.ContainsAny(n.raw, ".eE") }

func number(text string) *node { return &node{token: numberToken, raw: text} }

func container(t token, p parts) *node {
	both := &struct {
		node
		own parts
	}{node{token: t}, p}
	both.parts = &both.own
	return &both.node
}

func array(items []*node) *node {
	return container(arrayToken, parts{kind: view.List, items: items, idAt: -1})
}

// findID notes the type id of a parsed array or object.
func (n *node) findID() {
	p := n.parts
	if n.token == objectToken {
		for i := 0; i < len(p.items); i += 2 {
			if p.items[i+1].token == stringToken && p.items[i].text() == classKey {
				p.class, p.idAt = p.items[i+1].text(), i
				p.kind = objectKind(p.class)
				return
			}
		}
		return
	}
	if len(p.items) != 2 || p.items[0].token != stringToken || p.items[1].token == nullToken {
		return
	}
	class, body := p.items[0].text(), p.items[1]
	// A property of type String[] is a bare array too, and may have two elements.
	if !isClassName(class, body.token == stringToken) {
		return
	}
	switch p.class = class; {
	case body.token == objectToken:
		p.kind = objectKind(class)
	case body.token != arrayToken || strings.HasPrefix(class, timePackage):
		p.kind = view.Leaf
	}
}

func objectKind(class string) view.Kind {
	name, inJDK := strings.CutPrefix(class, "java.util.")
	if class == "" || name == "Hashtable" || name == "Properties" ||
		inJDK && strings.Contains(name, "Map") && !strings.HasSuffix(name, "Entry") {
		return view.Map
	}
	return view.Object
}
