package springsession

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// An IDResolver carries the session ID between client and server, like Spring's
// HttpSessionIdResolver. It must be safe for concurrent use.
type IDResolver interface {
	// Resolve returns the IDs that r carries, in the order in which to try them.
	Resolve(r *http.Request) []string
	// Announce adds id to the headers of the response to r.
	Announce(w http.ResponseWriter, r *http.Request, id string)
	// Expire tells the client, in the headers of the response to r, to forget its ID.
	Expire(w http.ResponseWriter, r *http.Request)
	// Attach makes id the only one that the outgoing request r carries.
	Attach(r *http.Request, id string)
}

// NewHeaderResolver returns a resolver that carries the bare ID in the named
// header, like Spring's HeaderHttpSessionIdResolver. An empty name means X-Auth-Token.
func NewHeaderResolver(name string) (IDResolver, error) {
	name = cmp.Or(name, "X-Auth-Token")
	if !isToken(name) {
		return nil, fmt.Errorf("springsession: %q is not a valid header name", name)
	}
	return headerResolver(http.CanonicalHeaderKey(name)), nil
}

// isToken reports whether name can name a header or a cookie; the rule is the same.
func isToken(name string) bool {
	return (&http.Cookie{Name: name}).Valid() == nil
}

type headerResolver string

func (name headerResolver) Resolve(r *http.Request) []string {
	if id := r.Header.Get(string(name)); id != "" {
		return []string{id}
	}
	return nil
}

func (name headerResolver) Announce(w http.ResponseWriter, _ *http.Request, id string) {
	w.Header().Set(string(name), id)
}

func (name headerResolver) Expire(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set(string(name), "")
}

func (name headerResolver) Attach(r *http.Request, id string) { r.Header.Set(string(name), id) }

// CombineResolvers returns a resolver that tries the IDs of all resolvers in
// order, and announces and expires through all of them, like Spring's
// CompositeHttpSessionIdResolver.
func CombineResolvers(resolvers ...IDResolver) IDResolver {
	return combinedResolver(slices.Clone(resolvers))
}

type combinedResolver []IDResolver

func (c combinedResolver) Resolve(r *http.Request) []string {
	var ids []string
	for _, resolver := range c {
		ids = append(ids, resolver.Resolve(r)...)
	}
	return ids
}

func (c combinedResolver) Announce(w http.ResponseWriter, r *http.Request, id string) {
	for _, resolver := range c {
		resolver.Announce(w, r, id)
	}
}

func (c combinedResolver) Expire(w http.ResponseWriter, r *http.Request) {
	for _, resolver := range c {
		resolver.Expire(w, r)
	}
}

func (c combinedResolver) Attach(r *http.Request, id string) {
	for _, resolver := range c {
		resolver.Attach(r, id)
	}
}

func inHeader(resolver IDResolver, r *http.Request, id string) bool {
	switch resolver := resolver.(type) {
	case headerResolver:
		return r.Header.Get(string(resolver)) == id
	case combinedResolver:
		return slices.ContainsFunc(resolver, func(member IDResolver) bool { return inHeader(member, r, id) })
	default:
		return false
	}
}
