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
	Package               = "org.springframework.security."
	ContextClass          = Package + "core.context.SecurityContextImpl"
	PasswordClass         = Package + "authentication.UsernamePasswordAuthenticationToken"
	PreAuthenticatedClass = Package + "web.authentication.preauth.PreAuthenticatedAuthenticationToken"
	UserClass             = Package + "core.userdetails.User"
	AuthorityClass        = Package + "core.authority.SimpleGrantedAuthority"
	FactorClass           = Package + "core.authority.FactorGrantedAuthority"
	JWTClass              = Package + "oauth2.server.resource.authentication.JwtAuthenticationToken"
)

// Null is Java's null, and what a missing field reads as.
var Null view.Value

// A Reader finds its way through a security context. It goes by field names and
// ignores serialVersionUIDs, so that one reader serves every version.
type Reader struct {
	view.Reader
	Rules  []Rule
	fields []view.Field // scratch
}

// Field follows a path of field names or String keys from v. What is missing is [Null].
func (r *Reader) Field(v view.Value, path ...string) view.Value {
	for _, name := range path {
		v, _ = r.member(v, name)
	}
	return v
}

// member also tells a null field from a missing one. Where an application's class
// has a field of the same name as Spring's superclass, it finds Spring's.
func (r *Reader) member(v view.Value, name string) (_ view.Value, found bool) {
	switch r.Kind(v) {
	case view.Object:
		if object, ok := v.Node.(*stream.Object); ok {
			return streamField(object, name)
		}
		r.fields = r.Fields(v, slices.Grow(r.fields[:0], 8))
		for i := range r.fields {
			if r.fields[i].Name == name {
				return r.fields[i].Value, true
			}
		}
	case view.Map:
		items, _ := r.Items(v, nil)
		for entry := range slices.Chunk(items, 2) {
			if key, ok := r.String(entry[0]); ok && key == name && len(entry) == 2 {
				return entry[1], true
			}
		}
	}
	return Null, false
}

// streamField finds one field of a JDK object without describing them all, as Fields would.
func streamField(object *stream.Object, name string) (_ view.Value, found bool) {
	for i := range object.Levels {
		level := &object.Levels[i]
		for j := range level.Values {
			switch field := &level.Class.Fields[j]; {
			case field.Name != name:
			case field.Signature == nil:
				return view.Value{Code: field.Type, Bits: level.Values[j].Bits}, true
			default:
				return view.Value{Node: level.Values[j].Node}, true
			}
		}
	}
	return Null, false
}

// Is is a quicker [view.Reader.Is] for the classes of Spring and its libraries, whose
// names stand in a JDK stream as they are.
func (r *Reader) Is(v view.Value, class string) bool {
	object, ok := v.Node.(*stream.Object)
	if !ok {
		return r.Reader.Is(v, class)
	}
	for c := object.Class; c != nil; c = c.Super {
		if c.Name == class {
			return true
		}
	}
	return false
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
