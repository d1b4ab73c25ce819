package structgen

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A declaration is a class's struct, or an enum's string type.
type declaration struct {
	class string
	enum  bool
}

// A file is the source under way.
type file struct {
	*Generator
	scope    scope
	names    map[declaration]string
	supers   map[string]string
	extended set
	code     map[declaration]string // of those that are needed
	pending  []declaration
	imports  set
	warnings []string
}

// Source returns a Go file in the package pkg, and a warning for each struct that
// lacks a serialVersionUID because of what its samples show.
func (g *Generator) Source(pkg string) (source []byte, warnings []string, err error) {
	f := &file{Generator: g, scope: scope{}, names: map[declaration]string{}, supers: map[string]string{}, code: map[declaration]string{}}
	f.linkSuperclasses()
	f.nameTypes()
	var text, body strings.Builder
	text.WriteString("// Written by springsession gen, and yours to edit. The types show only what the samples held.\n")
	text.WriteString("// A java.Raw stands where that varied, was unknown, or has no Go type that Java would read alike.\n//\n")
	for _, source := range sorted(g.roots) {
		p := g.roots[source]
		t := f.typeOf(p, "")
		note := remark(p, t)
		if t.class != "" {
			note = "stored as " + plain(t.class) + ", which only an edit keeps"
		}
		fmt.Fprintf(&text, "//\t%q holds %s\n", source, strings.TrimSuffix(t.code+"; "+note, "; "))
	}
	for len(f.pending) > 0 {
		d := f.pending[0]
		if f.pending = f.pending[1:]; d.enum {
			f.code[d] = f.enumCode(d)
		} else {
			f.code[d] = f.structCode(d)
		}
	}
	for _, d := range slices.SortedFunc(maps.Keys(f.code), func(a, b declaration) int { return cmp.Compare(f.names[a], f.names[b]) }) {
		body.WriteString("\n" + f.code[d])
	}
	fmt.Fprintf(&text, "\npackage %s\n%s%s", pkg, f.importCode(), &body)
	source, err = format.Source([]byte(text.String()))
	slices.Sort(f.warnings)
	return source, f.warnings, err
}

// linkSuperclasses gives each class one superclass. Samples that contradict each other could make a cycle of them.
func (f *file) linkSuperclasses() {
	for _, name := range sorted(f.classes) {
		supers := sorted(f.classes[name].supers)
		if len(supers) == 0 {
			continue
		}
		super := supers[len(supers)-1]
		ancestor := super
		for ancestor != "" && ancestor != name {
			ancestor = f.supers[ancestor]
		}
		if ancestor == "" && super != "" {
			f.supers[name] = super
			f.extended.add(super)
		}
	}
}

// declarable reports whether tags can name the class and its superclasses.
func (f *file) declarable(class string) bool {
	for fitsTag(class) && f.classes[class] != nil {
		if class = f.supers[class]; class == "" {
			return true
		}
	}
	return false
}

// nameTypes names all types, and asks for the wanted ones, which have the first choice.
func (f *file) nameTypes() {
	var wanted, others []declaration
	file := func(d declaration, isWanted bool) {
		if isWanted {
			wanted = append(wanted, d)
		} else {
			others = append(others, d)
		}
	}
	for _, name := range sorted(f.classes) {
		file(declaration{class: name}, f.classes[name].wanted && f.declarable(name))
		if f.classes[name].wanted && !f.declarable(name) {
			f.warnings = append(f.warnings, plain(name)+" has no struct: a tag cannot hold its name, or a superclass's")
		}
	}
	for _, name := range sorted(f.enums) {
		file(declaration{name, true}, f.enums[name].wanted)
	}
	rivals := map[string]int{}
	for _, d := range wanted {
		rivals[lastWords(d.class, 1)]++
		f.need(d)
	}
	for _, d := range slices.Concat(wanted, others) {
		name := lastWords(d.class, 1)
		if rivals[name] > 1 || f.scope[name] > 0 {
			name = lastWords(d.class, 2)
		}
		f.names[d] = f.scope.claim(name)
	}
}

func (f *file) need(d declaration) {
	if _, known := f.code[d]; !known {
		f.code[d], f.pending = "", append(f.pending, d)
	}
}

func (f *file) enumCode(d declaration) string {
	var code strings.Builder
	name := f.names[d]
	fmt.Fprintf(&code, "// %s is the enum %s.\ntype %[1]s string\n\n// The constants seen; Java may have more.\nconst (\n", name, plain(d.class))
	for _, constant := range sorted(f.enums[d.class].constants) {
		fmt.Fprintf(&code, "%s %s = %q\n", f.scope.claim(name+identifier(constant)), name, constant)
	}
	fmt.Fprintf(&code, ")\n\n// JavaEnum names the enum's class.\nfunc (%s) JavaEnum() string {\nreturn %q\n}\n", name, d.class)
	return code.String()
}

var qualifier = regexp.MustCompile(`\w+\.`)

func (f *file) structCode(d declaration) string {
	var code strings.Builder
	c, name := f.classes[d.class], f.names[d]
	fmt.Fprintf(&code, "// %s is %s.\n", name, plain(d.class))
	options := ""
	switch uids, doubt := slices.Sorted(maps.Keys(c.uids)), f.doubt(d.class); {
	case doubt != "":
		f.warnings = append(f.warnings, plain(d.class)+" "+doubt+"; its struct has no uid until you give it one")
		fmt.Fprintf(&code, "//\n// It %s.\n// Check the struct against the class, and add uid=N to its tag, before you write a new one.\n", doubt)
	case len(uids) == 0:
	case uids[0] == 0 && c.flags == stream.FlagSerializable && f.supers[d.class] == "" && !f.extended[d.class]:
		options = ",record"
	default:
		options = ",uid=" + strconv.FormatInt(uids[0], 10)
	}
	const custom = "//\n// Its %s method writes data that only its source explains. An edit keeps that data.\n" +
		"// Writing a new one fails until the struct implements java.Marshaler.\n"
	if c.flags&stream.FlagExternalizable != 0 {
		options += ",externalizable"
		fmt.Fprintf(&code, custom, "writeExternal")
	} else if c.flags&stream.FlagWriteObject != 0 {
		options += ",writeObject"
		fmt.Fprintf(&code, custom, "writeObject")
	}
	f.imports.add("java.")
	fmt.Fprintf(&code, "type %s struct {\n_ java.Class %s\n", name, tag(d.class+options))
	members := scope{"MarshalJava": 1, "UnmarshalJava": 1}
	if super := (declaration{class: f.supers[d.class]}); super.class != "" {
		f.need(super)
		members[f.names[super]] = 1
		code.WriteString(f.names[super] + "\n")
	}
	for _, field := range sorted(c.fields) {
		if !fitsTag(field) {
			fmt.Fprintf(&code, "// A tag cannot name the field %q.\n", field)
			continue
		}
		p, value := c.fields[field], field
		t := f.fieldType(p)
		if t.class != "" {
			value += ",class=" + t.class
		}
		for _, pkg := range qualifier.FindAllString(t.code, -1) {
			f.imports.add(pkg)
		}
		fmt.Fprintf(&code, "%s %s %s", members.claim(identifier(field)), t.code, tag(value))
		note := remark(p, t)
		if t.class == "java.util.LinkedHashMap" {
			note = strings.TrimPrefix(note+"; a Go map has no order: only an edit keeps the stored one", "; ")
		}
		if note != "" {
			code.WriteString(" // " + note)
		}
		code.WriteString("\n")
	}
	return code.String() + "}\n"
}

// doubt says why Java might refuse, or misread, a new object of the class.
func (f *file) doubt(name string) string {
	c := f.classes[name]
	if len(c.uids) > 1 {
		return fmt.Sprint("was seen with several serialVersionUIDs, ", slices.Sorted(maps.Keys(c.uids)))
	}
	if len(c.uids) == 0 {
		return ""
	}
	if len(c.supers) > 1 || !c.supers[f.supers[name]] {
		return "was seen with superclasses that contradict each other"
	}
	for _, field := range sorted(c.fields) {
		if !fitsTag(field) {
			return fmt.Sprintf("has the field %q, which a tag cannot name", field)
		} else if len(c.fields[field].declared) > 1 {
			return fmt.Sprintf("was seen with several types for the field %q", field)
		}
	}
	return ""
}

// remark says what stands behind an untyped place, or behind its untyped elements.
func remark(p *place, t goType) string {
	if !strings.Contains(t.code, rawType) && t.code != "any" && !strings.HasSuffix(t.code, "]any") {
		return ""
	}
	for code := t.code; code != rawType && p.items != nil; p = p.items {
		_, code, _ = strings.Cut(strings.Replace(code, "java.Set[", "]", 1), "]")
		code = strings.TrimRight(code, "]")
	}
	classes := slices.DeleteFunc(p.classes(), func(class string) bool { return class == "" })
	switch declared := p.declared.only(); {
	case t != raw && p.items == nil && len(p.lists)+len(p.maps) > 0 && !p.opaque:
		return "seen only empty"
	case len(classes) > 0:
		return "seen: " + plain(strings.Join(classes, ", "))
	case len(p.classes()) > 0:
		return "seen without a type id"
	case declared != "":
		return "seen only null; declared as " + plain(declared)
	}
	return "seen only null"
}

func (f *file) importCode() string {
	if !f.imports["java."] {
		return ""
	}
	code := "\nimport (\n"
	for _, path := range []string{"math/big", "net/url", "time"} {
		if f.imports[path[strings.IndexByte(path, '/')+1:]+"."] {
			code += strconv.Quote(path) + "\n"
		}
	}
	return code + "\n\"github.com/springsessiongo/spring-session-go/javaser/java\"\n)\n"
}
