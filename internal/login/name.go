package login

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A Rule gives the name of the objects of one class.
type Rule struct {
	class string
	name  func(r *Reader, v view.Value) (string, error)
}

// NewRule returns the rule that decodes objects of class into a T and asks name.
func NewRule[T any](class string, name func(T) string) Rule {
	return Rule{class, func(r *Reader, v view.Value) (string, error) {
		var decoded T
		if err := r.Decode(v, &decoded); err != nil {
			return "", fmt.Errorf("the name rule for %s: %w", class, err)
		}
		// A misspelt field would otherwise give all users one name.
		if text := name(decoded); text != "" {
			return text, nil
		}
		return "", fmt.Errorf("the name rule for %s gave an empty name", class)
	}}
}

// ErrNoRule is wrapped by the errors for a class whose name only its Java code knows.
var ErrNoRule = errors.New("springsession: no name rule")

// A NoRuleError is an [ErrNoRule] that says which class needs the rule.
type NoRuleError struct{ Class, role string }

func noRule(class, role string) error { return &NoRuleError{class, role} }

func (e *NoRuleError) Error() string {
	return fmt.Sprintf("%v for the %s class %q: add springsession.NameOf(%[3]q, func(v YourType) string { … }) "+
		"to redisrepo.Options.Names, giving the text that its Java code gives", ErrNoRule, e.role, e.Class)
}

func (e *NoRuleError) Unwrap() error { return ErrNoRule }

// RuleFor returns the rule for v's own class or else for its nearest superclass,
// whose method Java would call. It returns nil if there is none.
func (r *Reader) RuleFor(v view.Value) *Rule {
	if len(r.Rules) == 0 {
		return nil
	}
	rule := r.ruleOf(r.Class(v))
	if object, ok := v.Node.(*stream.Object); ok {
		for c := object.Class; c != nil && rule == nil; c = c.Super {
			rule = r.ruleOf(c.Name)
		}
	}
	return rule
}

func (r *Reader) ruleOf(class string) *Rule {
	for i := range r.Rules {
		if rule := &r.Rules[i]; rule.class == class && rule.name != nil {
			return rule
		}
	}
	return nil
}

// nameFields says where Spring Security's own principals keep their names.
// Subclasses are listed because JSON does not show inheritance.
var nameFields = []struct{ class, field string }{
	{UserClass, "username"},
	{Package + "ldap.userdetails.LdapUserDetailsImpl", "username"},
	{Package + "ldap.userdetails.Person", "username"},
	{Package + "ldap.userdetails.InetOrgPerson", "username"},
	{Package + "saml2.provider.service.authentication.DefaultSaml2AuthenticatedPrincipal", "name"},
	{Package + "oauth2.core.DefaultOAuth2AuthenticatedPrincipal", "name"},
	{Package + "web.webauthn.api.ImmutablePublicKeyCredentialUserEntity", "name"},
	{"org.apereo.cas.client.authentication.SimplePrincipal", "name"},
	{"org.jasig.cas.client.authentication.SimplePrincipal", "name"},
}

// Name returns what the token's getName method would.
func (r *Reader) Name(token view.Value) (string, error) {
	if rule := r.RuleFor(token); rule != nil {
		return rule.name(r, token)
	}
	if r.Is(token, JWTClass) {
		name, found := r.member(token, "name")
		if !found { // before Security 5.2
			name = r.Field(token, "token", "claims", "sub")
		}
		return r.text(name)
	}
	principal := r.Field(token, "principal")
	if principal == Null && r.Class(token) != PasswordClass && r.Class(token) != PreAuthenticatedClass {
		return "", noRule(r.Class(token), "authentication") // it may keep its principal elsewhere
	}
	if r.Is(principal, Package+"oauth2.server.resource.introspection.OAuth2IntrospectionAuthenticatedPrincipal") {
		principal = r.Field(principal, "delegate")
	}
	if rule := r.RuleFor(principal); rule != nil {
		return rule.name(r, principal)
	}
	if r.Kind(principal) != view.Object {
		return r.text(principal)
	}
	for _, known := range nameFields {
		if r.Is(principal, known.class) {
			return r.text(r.Field(principal, known.field))
		}
	}
	if r.IsAny(principal, Package+"oauth2.core.user.DefaultOAuth2User", Package+"oauth2.core.oidc.user.DefaultOidcUser") {
		key, _ := r.String(r.Field(principal, "nameAttributeKey"))
		// The JSON of an OpenID Connect user leaves out the attributes, which Java merges anew.
		name := cmp.Or(r.Field(principal, "attributes", key),
			r.Field(principal, "idToken", "claims", key), r.Field(principal, "userInfo", "claims", key))
		if name != Null {
			return r.text(name)
		}
	}
	return "", noRule(r.Class(principal), "principal")
}

// text returns what toString would, for the classes where that is certain.
func (r *Reader) text(v view.Value) (string, error) {
	switch r.Kind(v) {
	case view.Null:
		return "", nil
	case view.Leaf:
		s, err := r.Scalar(v, "")
		if err != nil || s.Class == view.StringClass {
			return s.Text, err
		}
		if slices.Contains([]string{view.IntegerClass, view.LongClass, view.ShortClass, "java.math.BigInteger", "java.util.UUID"}, s.Class) {
			return s.String(), nil
		}
	}
	return "", noRule(r.Class(v), "principal")
}

// Authority returns what the getAuthority method of v would.
func (r *Reader) Authority(v view.Value) (string, error) {
	if rule := r.RuleFor(v); rule != nil {
		return rule.name(r, v)
	}
	field := "authority"
	switch {
	case r.IsAny(v, AuthorityClass, Package+"web.authentication.switchuser.SwitchUserGrantedAuthority",
		Package+"authentication.jaas.JaasGrantedAuthority", Package+"ldap.userdetails.LdapAuthority"):
		if r.HasHierarchy() || r.Field(v, field) == Null {
			field = "role"
		}
	case !r.IsAny(v, FactorClass, Package+"oauth2.core.user.OAuth2UserAuthority", Package+"oauth2.core.oidc.user.OidcUserAuthority"):
		return "", noRule(r.Class(v), "authority")
	}
	if text, _ := r.String(r.Field(v, field)); text != "" {
		return text, nil
	}
	return "", fmt.Errorf("an authority of class %q has no text", r.Class(v))
}
