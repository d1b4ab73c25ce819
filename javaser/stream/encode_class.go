package stream

import (
	"math"
	"unsafe"
)

// class writes a descriptor, a reference to one or null, and returns the index
// of its chain. It mirrors parser.class.
func (e *encoder) class(c *Class, rank int) int {
	if c == nil {
		e.tag(tagNull)
		return 0
	}
	entry := e.written.entry(unsafe.Pointer(c))
	if e.written.claim(entry) {
		return e.newClass(entry, c, rank)
	}
	if e.chains[entry.chain].length == 0 {
		e.check(c, badUnfinished)
	}
	e.reference(entry)
	return int(entry.chain)
}

func (e *encoder) newClass(entry *identity, c *Class, rank int) int {
	if rank > e.limits.MaxDepth {
		e.fail(c, tooLongChain, ErrLimit)
		return 0
	}
	i := len(e.chains)
	e.chains = append(e.chains, chain{class: c})
	e.assignHandle(entry)
	entry.chain = int32(i)
	if c.Proxy {
		e.proxyClass(c)
	} else {
		e.namedClass(c)
	}

	if len(c.Annotation) == 0 {
		e.tag(tagEnd)
	} else {
		e.descend(rank)
		e.annotation(c.Annotation)
		e.depth -= rank
	}
	if e.halted {
		return i
	}
	super := e.class(c.Super, rank+1)
	if finishChain(e.chains, i, super); e.chains[i].length > e.limits.MaxDepth {
		e.fail(c, tooLongChain, ErrLimit)
	}
	return i
}

func (e *encoder) proxyClass(c *Class) {
	if c.Name != "" || c.UID != 0 || c.Flags != 0 || len(c.Fields) > 0 || len(c.Interfaces) > maxInterfaces {
		e.check(c, "a proxy class has a name, UID, flags or fields, or too many interfaces")
	}
	e.tag(tagProxyClass)
	e.number(uint64(len(c.Interfaces)), 4)
	for _, name := range c.Interfaces {
		e.name(c, name)
	}
}

func (e *encoder) namedClass(c *Class) {
	if len(c.Interfaces) > 0 || len(c.Fields) > math.MaxInt16 {
		e.check(c, "a class that is no proxy has interfaces, or too many fields")
	}
	e.check(c, c.checkFlags())
	e.tag(tagClass)
	e.name(c, c.Name)
	e.number(uint64(c.UID), 8)
	e.number(uint64(c.Flags)<<16|uint64(len(c.Fields)), 3)
	for i := 0; i < len(c.Fields) && e.check(c, c.checkField(i)); i++ {
		f := &c.Fields[i]
		e.tag(f.Type)
		e.name(c, f.Name)
		if f.Signature != nil {
			e.string(f.Signature)
		}
	}
}
