package jdk

import (
	"strings"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/internal/mutf8"
	"github.com/springsessiongo/spring-session-go/internal/slab"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// classInfo is what a descriptor means, worked out once in each call.
type classInfo struct {
	class      *stream.Class
	name       string
	kind       view.Kind
	leaf       leafReader
	collection *collection  // its own or a superclass's
	fields     []view.Field // its own, without values; made on first use
}

// A classCache finds a descriptor's classInfo by its address. Few streams have
// more classes than its table takes.
type classCache struct {
	table    [64]*classInfo
	overflow map[*stream.Class]*classInfo
	infos    slab.Slab[classInfo]
	fields   slab.Slab[view.Field]
}

func (c *classCache) reset() {
	if c.infos.Used() > 0 {
		clear(c.table[:])
		c.overflow = nil
		c.infos.Recycle()
		c.fields.Recycle()
	}
}

// home is where the search for c in a table of 64 starts. Classes are on the heap, and do not move.
func home[C stream.Class | view.Class](c *C) uint64 {
	return uint64(uintptr(unsafe.Pointer(c))) * 0x9E3779B97F4A7C15 >> 58
}

func (f *Format) info(c *stream.Class) *classInfo {
	if info := f.classes.table[home(c)]; info != nil && info.class == c {
		return info
	}
	return f.findInfo(c)
}

func (f *Format) findInfo(c *stream.Class) *classInfo {
	const probes = 4
	cache, info := &f.classes, f.classes.overflow[c]
	var free **classInfo
	for i := uint64(0); i < probes && info == nil && free == nil; i++ {
		if entry := &cache.table[(home(c)+i)%64]; *entry == nil {
			free = entry
		} else if (*entry).class == c {
			info = *entry
		}
	}
	if info != nil {
		return info
	}
	info = cache.infos.One(firstChunk)
	info.class = c
	switch {
	case free != nil:
		*free = info
	case cache.overflow == nil:
		cache.overflow = map[*stream.Class]*classInfo{c: info}
	default:
		cache.overflow[c] = info
	}
	f.classify(info)
	return info
}

func (f *Format) classify(info *classInfo) {
	c := info.class
	if c == nil { // in what a failed write left
		return
	}
	info.name, info.kind = decodeName(c.Name), view.Object
	if c.Proxy {
		info.name = "java.lang.reflect.Proxy[" + decodeName(strings.Join(c.Interfaces, " ")) + "]"
	}
	if strings.HasPrefix(c.Name, "java.") {
		if info.collection = collectionsByClass[c.Name]; info.collection == nil {
			info.leaf = leafReaders[c.Name]
		}
	}
	if info.collection == nil && info.leaf == nil && c.Super != nil {
		info.collection = f.info(c.Super).collection
	}
	if info.leaf != nil {
		info.kind = view.Leaf
	} else if info.collection != nil {
		info.kind = info.collection.kind
	}
}

func decodeName(name string) string {
	text, _ := mutf8.Decode(name)
	return text
}

// fieldsOf returns the fields that c itself declares.
func (f *Format) fieldsOf(c *stream.Class) []view.Field {
	info := f.info(c)
	if info.fields == nil {
		info.fields = f.classes.fields.Take(len(c.Fields), firstChunk)
		for i := range c.Fields {
			field := &info.fields[i]
			field.Name, field.Owner, field.Declared = decodeName(c.Fields[i].Name), info.name, f.declaredType(&c.Fields[i])
		}
	}
	return info.fields
}

func (f *Format) declaredType(field *stream.Field) string {
	const longest = 1024 // one huge signature could serve every field
	switch {
	case primitives[field.Type] != nil:
		return primitives[field.Type].name
	case field.Signature == nil || len(field.Signature.Encoded()) > longest:
		return ""
	case field.Signature.Encoded() == "Ljava/lang/String;":
		return view.StringClass
	}
	name, ok := f.declared[field.Signature.Encoded()]
	if !ok {
		if f.declared == nil {
			f.declared = map[string]string{}
		}
		// The copies let go of the stream.
		name = strings.Clone(typeName(strings.ReplaceAll(field.Signature.Text(), "/", ".")))
		f.declared[strings.Clone(field.Signature.Encoded())] = name
	}
	return name
}
