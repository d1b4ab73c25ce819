package security

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// evictedAttribute marks a session that concurrent-session control has ended. It
// keeps its context and its index entry until its client comes back.
const evictedAttribute = "org.springframework.session.security.SpringSessionBackedSessionInformation.EXPIRED"

// A Kind is the way in which a user logged in.
type Kind string

// The kinds of login.
const (
	Password         Kind = "password"
	LDAP             Kind = "ldap"
	RememberMe       Kind = "remember-me" // by Spring Security's cookie; not fully authenticated
	PreAuthenticated Kind = "pre-authenticated"
	OAuth2           Kind = "oauth2"
	OIDC             Kind = "oidc"
	SAML             Kind = "saml"
	CAS              Kind = "cas"
	Other            Kind = "other"
)

// A User is whoever is logged in.
type User struct {
	// Name is what Authentication.getName returns in Java.
	Name string
	// Authorities are the authentication's, such as "ROLE_ADMIN" and "SCOPE_read".
	Authorities []string
	Kind        Kind

	auth      *Auth
	session   *springsession.Session
	attribute string // that holds the principal; empty for Spring Security's context
}

// User returns who is logged in on the request that ctx belongs to, in one round
// trip to Redis or, if the session has been loaded, none.
//
// It returns [ErrNotLoggedIn] if nobody is. Any other error means that this is
// unknown: Redis failed, or the login holds a class without a [springsession.NameRule].
func (a *Auth) User(ctx context.Context) (*User, error) {
	s, err := springsession.FromContext(ctx)
	if errors.Is(err, springsession.ErrNoSession) {
		return nil, ErrNotLoggedIn
	} else if err != nil {
		return nil, err
	}
	return a.UserOf(s)
}

// UserOf is like [Auth.User] for a session at hand, such as one from [springsession.Manager.Open].
func (a *Auth) UserOf(s *springsession.Session) (*User, error) {
	if evicted(s) {
		return nil, ErrEvicted
	}
	identify := a.opts.Identify
	if identify == nil {
		identify = a.readContext
	}
	found, err := identify(s)
	switch {
	case errors.Is(err, springsession.ErrNoAttribute), errors.Is(err, springsession.ErrEnded), err == nil && found == nil:
		return nil, ErrNotLoggedIn
	case err != nil:
		return nil, err
	}
	if a.opts.Identify != nil {
		if found.Name == "" {
			return nil, ErrNotLoggedIn
		}
		found = new(*found) // the caller may share it
	}
	if found.auth, found.session = a, s; found.Kind == "" {
		found.Kind = Other
	}
	return found, nil
}

func evicted(s *springsession.Session) bool {
	if !s.Has(evictedAttribute) {
		return false
	}
	marked, err := springsession.Get[bool](s, evictedAttribute)
	return marked || err != nil
}

// FromAttribute returns an [Options.Identify] for an application that keeps its user
// in an attribute of its own. The attribute is decoded into a T and given to
// identify. A session without it, or a result without a Name, is not logged in.
func FromAttribute[T any](name string, identify func(T) User) func(*springsession.Session) (*User, error) {
	return func(s *springsession.Session) (*User, error) {
		value, err := springsession.Get[T](s, name)
		if err != nil {
			return nil, err
		}
		user := identify(value)
		user.attribute = name
		return &user, nil
	}
}

// HasAuthority reports whether the user has exactly that authority.
func (u *User) HasAuthority(authority string) bool { return slices.Contains(u.Authorities, authority) }

// HasRole reports whether the user has the role, given with or without its prefix.
func (u *User) HasRole(role string) bool {
	prefix := u.rolePrefix()
	return u.HasAuthority(prefix + strings.TrimPrefix(role, prefix))
}

// Roles returns the authorities that are roles, without their prefix.
func (u *User) Roles() []string {
	var roles []string
	for _, authority := range u.Authorities {
		if role, ok := strings.CutPrefix(authority, u.rolePrefix()); ok {
			roles = append(roles, role)
		}
	}
	return roles
}

func (u *User) rolePrefix() string {
	if u.auth == nil {
		return "ROLE_"
	}
	return u.auth.opts.RolePrefix
}

// Principal decodes the Java principal or, under [FromAttribute], that attribute
// into what v points to.
func (u *User) Principal(v any) error {
	if u.attribute != "" && u.session != nil {
		return u.session.Get(u.attribute, v)
	}
	return u.withToken(func(r *login.Reader, token view.Value) error {
		return r.Decode(r.Field(token, "principal"), v)
	})
}

// Claims decodes what the identity provider said of the user (OAuth2, OpenID
// Connect, SAML or CAS attributes) into the struct or map that v points to.
func (u *User) Claims(v any) error {
	return u.withToken(func(r *login.Reader, token view.Value) error {
		for _, path := range [][]string{
			{"assertion", "principal", "attributes"}, // CAS
			{"principal", "attributes"},
			{"principal", "claims"},     // a JWT
			{"assertion", "attributes"}, // SAML from Security 7
		} {
			if claims := r.Field(token, path...); claims != login.Null {
				return r.Decode(claims, v)
			}
		}
		if idToken := r.Field(token, "principal", "idToken", "claims"); idToken != login.Null {
			return decodeMerged(r, v, r.Field(token, "principal", "userInfo", "claims"), idToken)
		}
		return fmt.Errorf("security: a login of kind %s has no claims", u.Kind)
	})
}

// decodeMerged decodes the claims of an OpenID Connect user from JSON, which holds
// only their two sources. As in Java, the ID token's win.
func decodeMerged(r *login.Reader, v any, userInfo, idToken view.Value) error {
	f, ok := r.Reader.(view.Format)
	if !ok || r.Kind(userInfo) != view.Map || r.Kind(idToken) != view.Map {
		return r.Decode(idToken, v)
	}
	var merged []view.Value
	seen := map[string]bool{}
	for _, source := range []view.Value{idToken, userInfo} {
		items, err := r.Items(source, nil)
		if err != nil {
			return err
		}
		for entry := range slices.Chunk(items, 2) {
			if key, _ := r.String(entry[0]); !seen[key] {
				seen[key], merged = true, append(merged, entry...)
			}
		}
	}
	claims, err := f.NewMap(merged, false, view.Slot{Like: idToken})
	if err != nil {
		return err
	}
	return r.Decode(claims, v)
}

func (u *User) withToken(use func(*login.Reader, view.Value) error) error {
	if u.session == nil {
		return ErrNotLoggedIn
	}
	return u.auth.withToken(u.session, use)
}
