package security

import (
	"errors"
	"fmt"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/springsession"
)

const (
	tokenClass     = login.Package + "authentication.AbstractAuthenticationToken"
	anonymousClass = login.Package + "authentication.AnonymousAuthenticationToken"
	oauth2Class    = login.Package + "oauth2.client.authentication.OAuth2AuthenticationToken"
	samlPackage    = login.Package + "saml2.provider.service.authentication."
)

var tokenKinds = []struct {
	class string
	kind  Kind
	// implied is set if the class's JSON form leaves out the flag "authenticated".
	implied bool
}{
	{login.PasswordClass, Password, false},
	{login.Package + "authentication.RememberMeAuthenticationToken", RememberMe, false},
	{login.PreAuthenticatedClass, PreAuthenticated, false},
	{oauth2Class, OAuth2, true},
	{samlPackage + "Saml2Authentication", SAML, true},
	{samlPackage + "Saml2AssertionAuthentication", SAML, true},
	{login.Package + "cas.authentication.CasAuthenticationToken", CAS, false},
}

// errUnreadable is an ErrNotLoggedIn that guards also log.
var errUnreadable = fmt.Errorf("%w: the security context is unreadable", ErrNotLoggedIn)

// withToken calls use with the session's authentication.
func (a *Auth) withToken(s *springsession.Session, use func(*login.Reader, view.Value) error) error {
	var useErr error
	err := s.Get(login.ContextAttribute, view.Visitor(func(reader view.Reader, context view.Value) error {
		r := &login.Reader{Reader: reader, Rules: a.names}
		token, err := r.Token(context)
		if useErr = ErrNotLoggedIn; token != login.Null {
			useErr = use(r, token)
		}
		return err
	}))
	switch {
	case errors.Is(err, springsession.ErrNoAttribute), errors.Is(err, springsession.ErrEnded):
		return ErrNotLoggedIn
	case err != nil:
		return fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return useErr
}

func (a *Auth) readContext(s *springsession.Session) (*User, error) {
	user := &User{}
	return user, a.withToken(s, func(r *login.Reader, token view.Value) (err error) {
		if user.Kind, err = kindOf(r, token); err != nil {
			return err
		}
		if user.Name, err = r.Name(token); err != nil {
			return err
		}
		if user.Name == "" { // or all such users would be taken for one
			return fmt.Errorf("%w: its user has no name", errUnreadable)
		}
		_, user.Authorities, err = authoritiesOf(r, token)
		return err
	})
}

// kindOf returns the kind of login that token is, or an error if it is none.
func kindOf(r *login.Reader, token view.Value) (Kind, error) {
	if r.Is(token, anonymousClass) {
		return "", ErrNotLoggedIn // although its flag "authenticated" is set
	}
	if r.Kind(token) != view.Object || r.HasHierarchy() && !r.Is(token, tokenClass) {
		return "", fmt.Errorf("%w: %q does not extend AbstractAuthenticationToken", errUnreadable, r.Class(token))
	}
	kind, authenticated := Other, false
	for _, known := range tokenKinds {
		if r.Is(token, known.class) {
			kind, authenticated = known.kind, known.implied && !r.HasHierarchy()
			break
		}
	}
	if flag := r.Field(token, "authenticated"); flag != login.Null {
		s, err := r.Scalar(flag, view.BooleanClass)
		authenticated = err == nil && s.Type == view.Bool && s.Int != 0
	} else if kind == Other && !r.HasHierarchy() {
		return flaglessKind(r, token)
	}
	if !authenticated {
		return "", ErrNotLoggedIn
	}

	switch principal := r.Field(token, "principal"); {
	case kind == Password && !r.Is(principal, login.UserClass) && r.Field(principal, "dn") != login.Null:
		return LDAP, nil
	case kind == OAuth2 && r.Field(principal, "idToken") != login.Null:
		return OIDC, nil
	case kind == Other && !r.HasHierarchy() && r.Field(token, "keyHash") != login.Null:
		// JSON does not say whether this extends the anonymous token or the remember-me one.
		if r.RuleFor(token) == nil {
			return "", fmt.Errorf("%w: %q may be an anonymous token; if it is not, give it a name rule", errUnreadable, r.Class(token))
		}
		return RememberMe, nil
	}
	return kind, nil
}

// flaglessKind is for a token of an unknown class whose JSON has no flag "authenticated".
// A subclass of the OAuth2 or SAML token inherits that form, and its rule vouches for it.
func flaglessKind(r *login.Reader, token view.Value) (Kind, error) {
	switch {
	case r.RuleFor(token) == nil:
	case r.Field(token, "saml2Response") != login.Null:
		return SAML, nil
	case r.Field(token, "principal", "idToken") != login.Null:
		return OIDC, nil
	case r.Field(token, "authorizedClientRegistrationId") != login.Null:
		return OAuth2, nil
	}
	return "", fmt.Errorf("%w: %q does not say whether it is authenticated; if it extends the OAuth2 or SAML token, give it a name rule",
		errUnreadable, r.Class(token))
}

func authoritiesOf(r *login.Reader, token view.Value) (objects []view.Value, names []string, err error) {
	list := r.Field(token, "authorities")
	if list == login.Null {
		return nil, nil, nil
	}
	if r.Kind(list) != view.List {
		return nil, nil, fmt.Errorf("%w: its authorities are not a collection", errUnreadable)
	}
	if objects, err = r.Items(list, nil); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	names = make([]string, len(objects))
	for i, object := range objects {
		if names[i], err = r.Authority(object); err != nil {
			return nil, nil, err
		}
	}
	return objects, names, nil
}
