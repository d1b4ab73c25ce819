// Package adaptertest holds the one test suite that the net/http middleware and
// every framework adapter must pass. To add a framework, give it an entry in
// the frameworks table.
package adaptertest
