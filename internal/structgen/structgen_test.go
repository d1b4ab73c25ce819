package structgen

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// classOf describes a class with fields of type int.
func classOf(name string, uid int64, super *stream.Class, fields ...string) *stream.Class {
	c := &stream.Class{UID: uid, Super: super, Flags: stream.FlagSerializable}
	c.Name, _ = mutf8.Encode(name)
	for _, field := range fields {
		encoded, _ := mutf8.Encode(field)
		c.Fields = append(c.Fields, stream.Field{Name: encoded, Type: 'I'})
	}
	return c
}

// sourceOf generates from one object of each class, and gives each the source's name.
func sourceOf(t *testing.T, name string, classes ...*stream.Class) (string, []string) {
	t.Helper()
	var g Generator
	for _, c := range classes {
		o := &stream.Object{Class: c}
		for ; c != nil; c = c.Super {
			if len(c.Fields) > 0 {
				o.Levels = slices.Insert(o.Levels, 0, stream.Level{Class: c, Values: make([]stream.Value, len(c.Fields))})
			}
		}
		data, err := stream.Encode(&stream.Stream{Contents: []stream.Node{o}})
		if err == nil {
			err = g.Add(name, data, javaser.Unmarshal)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	source, warnings, err := g.Source("model")
	if err != nil {
		t.Fatal(err)
	}
	return string(source), warnings
}

func TestNamesStayText(t *testing.T) {
	names := []string{"a", "A", "a2", "a_", "_", "$", "1", "this$0", "type", "名前", "ß", "base", "marshalJava", "a`b", `a"b\`,
		"a\nfunc init() {}", "a*/b", "a\x1b[2Jb", "a\u202eb", "a\ufeffb", "a\x00b", "a\xed\xa0\x80b"}
	classes := []*stream.Class{classOf("com.shop.Fields", 1, classOf("com.shop.Base", 1, nil), names...)}
	for _, name := range names {
		classes = append(classes, classOf(name, 1, nil))
	}
	source, warnings := sourceOf(t, "x\npackage y", classes...)
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil || len(warnings) > 0 || len(file.Decls) != len(classes)+2 || strings.ContainsAny(source, "\x1b\u202e") {
		t.Fatalf("%v %v\n%s", err, warnings, source)
	}
	var types, tags set
	declare := func(in *set, name string) {
		if (*in)[name] || !token.IsExported(name) && name != "_" {
			t.Errorf("%q is declared twice, or not exported", name)
		}
		in.add(name)
	}
	for _, decl := range file.Decls[1:] {
		spec := decl.(*ast.GenDecl).Specs[0].(*ast.TypeSpec)
		declare(&types, spec.Name.Name)
		var members set
		for _, field := range spec.Type.(*ast.StructType).Fields.List {
			if field.Tag == nil {
				declare(&members, field.Type.(*ast.Ident).Name)
				continue
			}
			declare(&members, field.Names[0].Name)
			text, _ := strconv.Unquote(field.Tag.Value)
			tags.add(reflect.StructTag(text).Get("java"))
		}
	}
	for _, name := range names {
		if !tags[name] || !tags[name+",uid=1"] {
			t.Errorf("no tag names the field and the class %q", name)
		}
	}
}

func TestDoubtsLeaveOutTheUID(t *testing.T) {
	for want, classes := range map[string][]*stream.Class{
		"several serialVersionUIDs, [1 2]": {classOf("Cart", 2, nil, "a"), classOf("Cart", 1, nil, "b")},
		"contradict":                       {classOf("Cart", 1, classOf("Base", 1, nil)), classOf("Base", 1, classOf("Cart", 1, nil))},
		`"a,class=x"`:                      {classOf("Cart", 1, nil, "a,class=x")},
		`"-"`:                              {classOf("Cart", 1, nil, "-")},
		"cannot hold its name":             {classOf("Cart", 1, classOf("Base,uid=2", 1, nil))},
	} {
		source, warnings := sourceOf(t, "cart", classes...)
		if !strings.Contains(strings.Join(warnings, "\n"), want) || strings.Contains(source, "Cart,uid") {
			t.Errorf("want %s, got %q and\n%s", want, warnings, source)
		}
	}
}

func TestListThatHoldsItself(t *testing.T) {
	list := &stream.Array{Class: &stream.Class{Name: "[Ljava.lang.Object;", Flags: stream.FlagSerializable}}
	list.Elements = []stream.Node{list, &stream.Object{Class: classOf("com.shop.Cart", 1, nil)}}
	data, err := stream.Encode(&stream.Stream{Contents: []stream.Node{list}})
	var g Generator
	if err != nil || g.Add("list", data, javaser.Unmarshal) != nil {
		t.Fatal("the list cannot be written or read", err)
	}
	source, _, err := g.Source("model")
	if err != nil || !strings.Contains(string(source), `"list" holds []java.Raw`) || !strings.Contains(string(source), "type Cart struct") {
		t.Errorf("%v\n%s", err, source)
	}
}
