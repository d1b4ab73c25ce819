package stream

import "encoding/binary"

// classOfValue skips the tag of a value and reads its descriptor.
func (p *parser) classOfValue() *chain {
	if data, pos := p.data, p.pos; pos <= len(data)-6 && data[pos+1] == tagReference {
		// The usual case in a long stream, without the calls below.
		h := binary.BigEndian.Uint32(data[pos+2:pos+6:pos+6]) - baseHandle
		if i := uint64(h) + uint64(p.firstHandle); i < uint64(len(p.handles)) {
			if c := &p.chains[p.handles[i].chain]; c.length > 0 {
				p.pos += 6
				return c
			}
		}
	}
	p.pos++
	i := p.class(1)
	if i == 0 {
		p.check(badNoClass)
	}
	return &p.chains[i]
}

// class reads a descriptor, a reference to one or null, and returns the index
// of its chain. A value's own class has rank 1, its superclass 2, and so on.
func (p *parser) class(rank int) int {
	switch p.peek() {
	case tagNull:
		p.pos++
		return 0
	case tagClass, tagProxyClass:
		return p.newClass(rank)
	case tagReference:
		i := p.reference().chain
		if i == 0 {
			p.check("a reference to a class descriptor was expected")
		} else if p.chains[i].length == 0 {
			p.check(badUnfinished)
		}
		return i
	}
	p.unexpected("a class descriptor was expected")
	return 0
}

func (p *parser) newClass(rank int) int {
	if rank > p.maxDepth {
		p.failAt(p.pos, tooLongChain, ErrLimit)
		return 0
	}
	c, i := p.classes.One(p.scale), len(p.chains)
	p.chains = append(p.chains, chain{class: c})
	p.handles = append(p.handles, handle{node: c, chain: i})
	c.Proxy = p.peek() == tagProxyClass
	p.pos++
	if c.Proxy {
		p.interfaces(c)
	} else {
		c.Name = p.name()
		c.UID = int64(p.number(8))
		c.Flags = Flags(p.number(1))
		p.declaredFields(c)
		p.check(c.checkFlags())
	}

	if p.peek() == tagEnd && !p.halted {
		p.pos++
	} else {
		// The unfinished subclasses count, as they too are on the stack.
		p.descend(rank)
		c.Annotation = p.annotation(len(p.pending))
		p.depth -= rank
	}
	if p.halted {
		return i
	}
	super := p.class(rank + 1)
	c.Super = p.chains[super].class
	if finishChain(p.chains, i, super); p.chains[i].length > p.maxDepth {
		p.failAt(p.pos, tooLongChain, ErrLimit)
	}
	return i
}

const maxInterfaces = 0xFFFF

func (p *parser) interfaces(c *Class) {
	n := p.count(4)
	if n > maxInterfaces {
		p.check("a proxy class has more than 65,535 interfaces")
	}
	for ; n > 0 && !p.halted; n-- {
		c.Interfaces = append(c.Interfaces, p.name())
	}
}

func (p *parser) declaredFields(c *Class) {
	const minFieldSize, costOfField = 3, 32
	n := int(p.count(2))
	if n*minFieldSize > len(p.data)-p.pos {
		p.truncated()
	}
	if n == 0 || !p.spend(costOfField*int64(n)) {
		return
	}
	c.Fields = p.fields.Take(n, p.scale*2)
	for i := range c.Fields {
		f := &c.Fields[i]
		f.Type = byte(p.number(1))
		f.Name = p.name()
		switch {
		case !isReferenceType(f.Type):
		case p.atString():
			f.Signature = p.newString()
		case p.peek() == tagReference:
			f.Signature, _ = p.reference().node.(*String)
		default:
			p.unexpected("a field's signature was expected")
		}
		if !p.check(c.checkField(i)) {
			return
		}
	}
}
