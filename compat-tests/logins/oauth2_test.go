package logins

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

const clientsAttribute = "org.springframework.security.oauth2.client.web.HttpSessionOAuth2AuthorizedClientRepository.AUTHORIZED_CLIENTS"

func (f *fleet) oauth2(t *testing.T) {
	s := f.service(t, security.Options{})
	for _, c := range []struct {
		registration, name, scopes string
		kind                       security.Kind
	}{
		{"oidc", "olga", "openid,profile", security.OIDC},
		{"plain", "4711", "read", security.OAuth2}, // the name is an Integer
	} {
		t.Run(c.registration, func(t *testing.T) {
			b := newBrowser(t)
			b.get(f.java + "/oauth2/authorization/" + c.registration)
			f.record(t, b.session(s), contextAttribute, string(c.kind))
			f.record(t, b.session(s), clientsAttribute, string(c.kind)+".clients")

			authorities := []string{strings.ToUpper(string(c.kind)) + "_USER"}
			if f.boot == harness.Boot21 || f.boot == harness.Boot27 {
				authorities = []string{"ROLE_USER"}
			}
			for scope := range strings.SplitSeq(c.scopes, ",") {
				if f.boot != harness.Boot21 {
					authorities = append(authorities, "SCOPE_"+scope)
				}
			}
			check := func() {
				t.Helper()
				user := b.wantUser(s, c.kind, c.name, authorities...)
				wantClaims(t, user)
				wantAccessToken(t, user, c.registration, c.scopes)
				if !f.jackson3() || c.kind != security.OIDC {
					b.wantAgreement(f, user)
					want(t, "Java's claim and token", b.get(f.java+"/oauth/"+c.registration).body, "olga@example.org "+accessToken)
				}
			}
			check()
			b.changeID(s, c.name)

			authorities = []string{authorities[0], "ROLE_ADMIN"}
			must(t, s.SetAuthorities(t.Context(), b.session(s), authorities))
			check()
			b.changeID(s, c.name)
		})
	}
}

func wantClaims(t *testing.T, user *security.User) {
	t.Helper()
	var claims struct {
		ID       int
		Email    string
		Verified bool `java:"email_verified"`
		Groups   [2]string
		Address  struct{ Country string }
		Issuer   string    `java:"iss"`
		Expires  time.Time `java:"exp"`
	}
	must(t, user.Claims(&claims))
	if claims.ID != 4711 || claims.Email != "olga@example.org" || !claims.Verified || claims.Groups != [2]string{"staff", "ops"} || claims.Address.Country != "NO" {
		t.Errorf("the claims are %+v", claims)
	}
	if user.Kind == security.OIDC {
		want(t, "a loopback issuer", strings.HasPrefix(claims.Issuer, "http://127.0.0.1:"), true)
		want(t, "the ID token's life", time.Until(claims.Expires).Round(time.Hour), time.Hour)
	}
	var all map[string]any
	must(t, user.Claims(&all))
	want(t, "the claim sub", all["sub"], any("u-4711"))
}

func wantAccessToken(t *testing.T, user *security.User, registration, scopes string) {
	t.Helper()
	for _, name := range []string{"", registration} {
		token, err := user.AccessToken(name)
		must(t, err)
		want(t, "the token", describe(token.Value, token.Scopes), accessToken+" "+scopes)
		want(t, "its life", token.ExpiresAt.Sub(token.IssuedAt), time.Hour)
		want(t, "its age", time.Since(token.IssuedAt).Round(time.Hour), 0)
	}
	if _, err := user.AccessToken("other"); !errors.Is(err, security.ErrNoAccessToken) {
		t.Errorf("the token of another registration: %v", err)
	}
}
