// Package jdk is the [view.Format] of the JDK's serialization stream.
package jdk

import (
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A Format serves one call on one goroutine.
type Format struct {
	view.Format
	limits stream.Limits
}

// New returns a Format that parses and encodes raw values within limits.
func New(limits stream.Limits) *Format { return &Format{limits: limits} }

// ValueOf returns the value that n is.
func ValueOf(n stream.Node) view.Value { return view.Value{Node: n} }

// NodeOf is the inverse of [ValueOf]. It gives nil for null and for a primitive.
func NodeOf(v view.Value) stream.Node {
	n, _ := v.Node.(stream.Node)
	return n
}
