// Package java has the Go forms of Java values that Go's own types cannot express,
// and the means to describe a Java class. They serve the JDK serializer (package
// javaser) and the JSON ones (package jackson) alike.
package java
