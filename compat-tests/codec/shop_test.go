package codec

import (
	"encoding/binary"
	"errors"
	"net/url"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// These types declare the classes of fixture.codec.Shop.

const shop = "fixture.codec.Shop$"

type status string

func (status) JavaEnum() string { return shop + "Status" }

type point struct {
	_    java.Class `java:"fixture.codec.Shop$Point,record"`
	X, Y int
}

type money struct {
	_        java.Class `java:"fixture.codec.Shop$Money,record"`
	Currency string
	Amount   java.Decimal
}

type item struct {
	_        java.Class `java:"fixture.codec.Shop$Item,uid=1"`
	Sku      string
	Quantity int
	Cents    int64
}

type entity struct {
	_       java.Class `java:"fixture.codec.Shop$Entity,uid=2"`
	ID      int64
	Name    string
	Created time.Time
}

type customer struct {
	_ java.Class `java:"fixture.codec.Shop$Customer,uid=-3"`
	entity
	Name   string
	Status status
}

type member struct {
	_ java.Class `java:"fixture.codec.Shop$Member,uid=4"`
	customer
	Level int32
}

type primitives struct {
	_     java.Class `java:"fixture.codec.Shop$Primitives,uid=5"`
	Z     bool
	B     int8
	C     java.Char
	S     int16
	I     int32
	J     int64
	F     float32
	D     float64
	Boxed *int32
}

type declared struct {
	_      java.Class       `java:"fixture.codec.Shop$Declared,uid=6"`
	Tags   []string         `java:",class=java.util.Set"`
	Totals map[string]int64 `java:",class=java.util.TreeMap"`
	Queue  []string         `java:",class=java.util.LinkedList"`
	Names  []string         `java:",class=[Ljava.lang.String;"`
	Counts []int            `java:",class=[I"`
	Date   time.Time        `java:",class=java.util.Date"`
	Count  int              `java:",class=java.lang.Long"`
	Link   *url.URL
	Status status
}

type holder struct {
	_            java.Class `java:"fixture.codec.Shop$Holder,uid=7"`
	Value, Other any
}

type node struct {
	_            java.Class `java:"fixture.codec.Shop$Node,uid=8"`
	Name         string
	Parent, Next *node
	Children     []*node
}

type packed struct {
	_       java.Class `java:"fixture.codec.Shop$Packed,uid=9,writeObject"`
	Label   string
	count   int32
	note    string
	payload any
}

func (p *packed) MarshalJava(out java.ObjectOutput) error {
	return errors.Join(binary.Write(out, binary.BigEndian, p.count), out.WriteUTF(p.note), out.WriteObject(p.payload))
}

func (p *packed) UnmarshalJava(in java.ObjectInput) (err error) {
	if err = binary.Read(in, binary.BigEndian, &p.count); err == nil {
		p.note, err = in.ReadUTF()
	}
	return errors.Join(err, in.ReadObject(&p.payload))
}

type external struct {
	_       java.Class `java:"fixture.codec.Shop$External,uid=10,externalizable"`
	payload any
	stamp   int64
}

func (e *external) MarshalJava(out java.ObjectOutput) error {
	return errors.Join(out.WriteObject(e.payload), binary.Write(out, binary.BigEndian, e.stamp))
}

func (e *external) UnmarshalJava(in java.ObjectInput) error {
	return errors.Join(in.ReadObject(&e.payload), binary.Read(in, binary.BigEndian, &e.stamp))
}
