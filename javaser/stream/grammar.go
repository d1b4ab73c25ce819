package stream

// The constants and rules that parser and encoder share. A rule returns what
// is wrong, or "" if nothing is.

const (
	header     = "\xAC\xED\x00\x05"
	baseHandle = 0x7E0000
)

const (
	tagNull       = 0x70
	tagReference  = 0x71
	tagClass      = 0x72
	tagObject     = 0x73
	tagString     = 0x74
	tagArray      = 0x75
	tagClassValue = 0x76
	tagBlock      = 0x77
	tagEnd        = 0x78
	tagReset      = 0x79
	tagLongBlock  = 0x7A
	tagException  = 0x7B
	tagLongString = 0x7C
	tagProxyClass = 0x7D
	tagEnum       = 0x7E
)

const (
	badUTF        = "malformed modified UTF-8"
	badUnfinished = "a class descriptor is used inside its own definition"
	badNoClass    = "a value has no class descriptor"
	tooDeep       = "nesting is deeper than the limit"
	tooLongChain  = "a chain of superclasses is longer than the depth limit"
	tooLarge      = "the stream is larger than the limit"
)

// primitiveSize is the size in bytes of each primitive type, else 0.
var primitiveSize = [256]uint8{'B': 1, 'Z': 1, 'C': 2, 'S': 2, 'I': 4, 'F': 4, 'J': 8, 'D': 8}

func isReferenceType(code byte) bool { return code == 'L' || code == '[' }

// hasLevel reports whether c adds data to a Serializable object.
func (c *Class) hasLevel() bool { return len(c.Fields) > 0 || c.Flags&FlagWriteObject != 0 }

func (c *Class) isExternalizable() bool { return c.Flags&FlagExternalizable != 0 }

func (c *Class) checkFlags() string {
	switch {
	case c.isExternalizable() && c.Flags&FlagSerializable != 0:
		return "a class is flagged both Serializable and Externalizable"
	case c.Flags&FlagEnum != 0 && (c.UID != 0 || len(c.Fields) > 0):
		return "an enum class has a serialVersionUID or fields"
	}
	return ""
}

// checkField checks field i, given that those before it are sound.
func (c *Class) checkField(i int) string {
	f := &c.Fields[i]
	switch {
	case isReferenceType(f.Type):
		if f.Signature == nil || f.Signature.encoded == "" || !isReferenceType(f.Signature.encoded[0]) {
			return "an object field lacks the signature of a class or an array"
		}
	case primitiveSize[f.Type] == 0:
		return "a field has an unknown type code"
	case f.Signature != nil:
		return "a primitive field has a signature"
	case i > 0 && isReferenceType(c.Fields[i-1].Type):
		return "a primitive field follows an object field"
	}
	return ""
}

func (c *Class) checkForObject() string {
	switch {
	case c.Flags&FlagEnum != 0:
		return "an ordinary object has an enum class"
	case c.isExternalizable() && c.Flags&FlagBlockData == 0:
		return "Externalizable data of protocol 1 cannot be read without its class"
	case c.Flags&(FlagSerializable|FlagExternalizable) == 0 && !c.Proxy:
		return "an object's class is not serializable"
	}
	return ""
}

func (c *Class) checkForEnum() string {
	if c.Flags&FlagEnum == 0 {
		return "an enum constant's class is not an enum"
	}
	return ""
}

func (c *Class) checkForArray() string {
	if len(c.Name) < 2 || c.Name[0] != '[' || c.elementSize() == 0 && !isReferenceType(c.Name[1]) {
		return "an array's class is not an array class"
	}
	return ""
}

// elementSize is the size of an array class's elements, or 0 for references.
func (c *Class) elementSize() int { return int(primitiveSize[c.Name[1]]) }

// A chain sums up a class and its superclasses. It lets an object skip the
// classes that add no data, so that its cost follows its size in the stream
// and not the length of its chain. Chains lie in a slice and link by index;
// index 0 stands for no class.
type chain struct {
	class  *Class
	length int // classes in the chain; 0 while the descriptor is unfinished
	levels int // how many of them add data
	last   int // the chain of the lowest class that adds data
	super  int
}

// finishChain completes chains[i] once its superclass is known.
func finishChain(chains []chain, i, super int) {
	c, s := &chains[i], &chains[super]
	c.super, c.length, c.levels, c.last = super, s.length+1, s.levels, s.last
	if c.class.hasLevel() {
		c.levels++
		c.last = i
	}
}
