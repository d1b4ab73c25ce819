package springsession

import "github.com/springsessiongo/spring-session-go/internal/login"

// A NameRule gives the name of a Spring Security principal, authority or token of
// the application's own class. Java gets that text from a method, and stored data
// holds no methods. The rules are a setting of the repository, since its user index
// needs them, and package security takes them from there.
type NameRule = login.Rule

// NameOf returns the rule for a class and, with JDK serialization, its subclasses.
// An object is decoded into a T, an enum constant into a string. name must return
// what getUsername, getName or getAuthority does in Java, and never "".
func NameOf[T any](class string, name func(T) string) NameRule {
	return login.NewRule(class, name)
}

// ErrNoNameRule is wrapped by the error for a class that needs a [NameRule]. That
// error names the class.
var ErrNoNameRule = login.ErrNoRule
