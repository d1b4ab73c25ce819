// Package login reads Spring Security's context. The user index and package
// security both need the principal's name, and must agree on it with Java.
package login

import (
	"errors"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/mapping"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Session attributes.
const (
	ContextAttribute = "SPRING_SECURITY_CONTEXT"
	// NameAttribute, if set, is the name under which a session is indexed.
	// The reactive repository reads ShortNameAttribute instead.
	NameAttribute      = "org.springframework.session.FindByIndexNameSessionRepository." + ShortNameAttribute
	ShortNameAttribute = "PRINCIPAL_NAME_INDEX_NAME"
)

// Classes that several packages name.
const (
	Package        = "org.springframework.security."
	ContextClass   = Package + "core.context.SecurityContextImpl"
	PasswordClass  = Package + "authentication.UsernamePasswordAuthenticationToken"
	UserClass      = Package + "core.userdetails.User"
	AuthorityClass = Package + "core.authority.SimpleGrantedAuthority"
	FactorClass    = Package + "core.authority.FactorGrantedAuthority"
	JWTClass       = Package + "oauth2.server.resource.authentication.JwtAuthenticationToken"
)

// Null is Java's null, and what a missing field reads as.
var Null view.Value

// A Reader finds its way through a security context. It goes by field names and
// ignores serialVersionUIDs, so that one reader serves every version.
type Reader struct {
	view.Reader
	Rules  []Rule
	fields [10]view.Field
}

// Field follows a path of field names or String keys from v. What is missing is [Null].
func (r *Reader) Field(v view.Value, path ...string) view.Value {
	for _, name := range path {
		v = r.member(v, name)
	}
	return v
}

func (r *Reader) member(v view.Value, name string) view.Value {
	switch r.Kind(v) {
	case view.Object:
		// Spring's own field is in the superclass, where an application's class has one of the same name.
		for _, field := range r.Fields(v, r.fields[:0]) {
			if field.Name == name {
				return field.Value
			}
		}
	case view.Map:
		items, _ := r.Items(v, nil)
		for entry := range slices.Chunk(items, 2) {
			if key, ok := r.String(entry[0]); ok && key == name {
				return entry[1]
			}
		}
	}
	return Null
}

// String returns v if it is a java.lang.String.
func (r *Reader) String(v view.Value) (string, bool) {
	if r.Kind(v) != view.Leaf {
		return "", false
	}
	s, err := r.Scalar(v, "")
	return s.Text, err == nil && s.Class == view.StringClass
}

// Decode stores v in what target points to.
func (r *Reader) Decode(v view.Value, target any) error {
	return mapping.Decode(r.Reader, v, target, mapping.Limits{MaxDepth: stream.DefaultMaxDepth})
}

// IsAny reports whether v is of one of the classes.
func (r *Reader) IsAny(v view.Value, classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return r.Is(v, class) })
}

// Token returns the authentication within context, or [Null] if it has none.
func (r *Reader) Token(context view.Value) (view.Value, error) {
	if context != Null && !r.Is(context, ContextClass) {
		return Null, errors.New("the attribute " + ContextAttribute + " is not a SecurityContextImpl")
	}
	return r.Field(context, "authentication"), nil
}
