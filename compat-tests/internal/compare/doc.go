// Package compare sends one sequence of requests to different fleets of twins
// and reports where their answers, or what they leave in Redis, differ.
//
// [Run] turns each step into facts: named pieces of text from which everything
// that varies between honest runs has been taken out. Session ids become <id1>,
// <id2> and so on in order of appearance. Times and expiry deadlines become the
// step during which they were set plus an offset, such as "step 3 +2100s".
// Everything else is compared byte for byte by [Diff].
//
// A new route is a [Move], a new serializer a [Codec], and a new topology a
// [Fleet]. Keys of any name and type are compared without further code; only
// one whose name or content depends on the clock needs a case in keyspace.go.
package compare
