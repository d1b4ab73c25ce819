package stream

import "github.com/springsessiongo/spring-session-go/internal/slab"

// An arena is the memory of one tree.
type arena struct {
	objects slab.Slab[Object]
	levels  slab.Slab[Level]
	values  slab.Slab[Value]
	strings slab.Slab[String]
	classes slab.Slab[Class]
	fields  slab.Slab[Field]
	arrays  slab.Slab[Array]
	enums   slab.Slab[Enum]
	blocks  slab.Slab[Block]
	nodes   slab.Slab[Node]
}

func (a *arena) recycle() {
	a.objects.Recycle()
	a.levels.Recycle()
	a.values.Recycle()
	a.strings.Recycle()
	a.classes.Recycle()
	a.fields.Recycle()
	a.arrays.Recycle()
	a.enums.Recycle()
	a.blocks.Recycle()
	a.nodes.Recycle()
}
