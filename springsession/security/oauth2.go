package security

import (
	"errors"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// ErrNoAccessToken means that the session holds no access token for the user. By
// default Spring keeps tokens elsewhere; they are in the session only if the Java
// application has an HttpSessionOAuth2AuthorizedClientRepository bean.
var ErrNoAccessToken = errors.New("security: the session holds no access token")

var authorizedClientAttributes = []string{
	login.Package + "oauth2.client.web.HttpSessionOAuth2AuthorizedClientRepository.AUTHORIZED_CLIENTS",
	login.Package + "oauth2.client.web.server.WebSessionServerOAuth2AuthorizedClientRepository.AUTHORIZED_CLIENTS",
}

// An AccessToken is an OAuth2 access token. Go does not refresh it.
type AccessToken struct {
	Value     string `java:"tokenValue"`
	Scopes    []string
	IssuedAt  time.Time
	ExpiresAt time.Time
}

// AccessToken returns the user's token for a client registration or, given "", for
// the one that they logged in with. It returns [ErrNoAccessToken] if there is none.
func (u *User) AccessToken(registration string) (*AccessToken, error) {
	err := u.withToken(func(r *login.Reader, token view.Value) error {
		if registration == "" {
			registration, _ = r.String(r.Field(token, "authorizedClientRegistrationId"))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, attribute := range authorizedClientAttributes {
		clients, err := springsession.Get[map[string]struct {
			PrincipalName string
			AccessToken   *AccessToken
		}](u.session, attribute)
		if err != nil && !errors.Is(err, springsession.ErrNoAttribute) {
			return nil, err
		}
		// Attributes outlive a login, so the token may be an earlier user's.
		if client := clients[registration]; client.AccessToken != nil && client.PrincipalName == u.Name {
			return client.AccessToken, nil
		}
	}
	return nil, ErrNoAccessToken
}
