// Package stream turns the bytes of Java's ObjectOutputStream into a tree and
// back. It knows the whole grammar and no Java class, and it runs nothing that
// a stream names.
//
// The tree is lossless: whatever [Parse] accepts, [Encode] writes again byte
// for byte. To map values to Go types, use the package javaser instead.
//
// # References
//
// Pointer identity stands for Java's references. Two uses of one [*Object],
// [*String] or other node are one Java object, which Encode writes once and
// then refers to. So a tree may share nodes and hold cycles, and a walk needs a
// set of the nodes it has visited. Nodes carry no handles: they can be edited,
// built by hand, or moved from one tree to another.
//
// Encode and the methods that read never change a node. Any number of trees
// and goroutines can share a node that nobody edits, such as a [*Class].
//
// # Classes that write their own data
//
// What a writeObject or writeExternal method writes is called an annotation:
// a mix of objects and of blocks of primitive data, which a [Reader] takes
// apart. Two forms cannot be read without the class and are a [*SyntaxError]:
// Externalizable data in protocol 1, and, as a rule, data that writeObject puts
// before its call of defaultWriteObject.
//
// # Untrusted input
//
// Time and memory are linear in the size of the input, within [Limits]. Errors
// hold a byte offset and never any of the input.
package stream
