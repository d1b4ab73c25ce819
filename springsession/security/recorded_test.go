package security_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Real logins on JVMs wrote the files testdata/<login>-<Spring Security version>.ser and .json.
// To rewrite them: go test -C compat-tests ./logins -update
func TestRecordedLoginsGiveJavasIdentity(t *testing.T) {
	const all = "5.1 5.7 6.5 7.2"
	for _, c := range []struct {
		login, versions   string
		kind              security.Kind
		name, authorities string
	}{
		{"password", all, security.Password, "ann", "ROLE_USER"},
		{"own", all, security.Password, "owen", "ROLE_ADMIN orders:read"},
		{"remember-me", all, security.RememberMe, "ann", "ROLE_USER"},
		{"pre-authenticated", all, security.PreAuthenticated, "pia", "ROLE_USER"},
		{"ldap", "5.1 5.7 6.5", security.LDAP, "lena", "ROLE_STAFF"},
		{"ldap", "7.2", security.LDAP, "lena", "FACTOR_PASSWORD ROLE_STAFF"},
		{"oidc", "5.1", security.OIDC, "olga", "ROLE_USER"},
		{"oidc", "5.7", security.OIDC, "olga", "ROLE_USER SCOPE_openid SCOPE_profile"},
		{"oidc", "6.5 7.2", security.OIDC, "olga", "OIDC_USER SCOPE_openid SCOPE_profile"},
		{"oauth2", "5.1", security.OAuth2, "4711", "ROLE_USER"},
		{"oauth2", "5.7", security.OAuth2, "4711", "ROLE_USER SCOPE_read"},
		{"oauth2", "6.5", security.OAuth2, "4711", "OAUTH2_USER SCOPE_read"},
		{"oauth2", "7.2", security.OAuth2, "4711", "FACTOR_AUTHORIZATION_CODE OAUTH2_USER SCOPE_read"},
	} {
		oauth2 := c.kind == security.OAuth2 || c.kind == security.OIDC
		for version := range strings.FieldsSeq(c.versions) {
			for _, format := range []string{".ser", ".json"} {
				if version+format == "5.1.json" && (oauth2 || c.kind == security.LDAP) {
					continue // 5.1 has no Jackson modules for them
				}
				t.Run(c.login+"-"+version+format, func(t *testing.T) {
					user := recordedUser(t, c.login, version+format, oauth2)
					authorities := strings.Join(slices.Sorted(slices.Values(user.Authorities)), " ")
					if user.Kind != c.kind || user.Name != c.name || authorities != c.authorities {
						t.Errorf("got %s login of %q with %q, want %s, %q, %q", user.Kind, user.Name, authorities, c.kind, c.name, c.authorities)
					}
					if oauth2 {
						checkRecordedGrant(t, user)
					}
				})
			}
		}
	}
}

func checkRecordedGrant(t *testing.T, user *security.User) {
	t.Helper()
	var claims struct {
		Email  string
		Groups []string
	}
	if err := user.Claims(&claims); err != nil || claims.Email != "olga@example.org" || !slices.Equal(claims.Groups, []string{"staff", "ops"}) {
		t.Errorf("claims: %+v, %v", claims, err)
	}
	token, err := user.AccessToken("")
	if err != nil || token.Value != "access-for-olga" || token.ExpiresAt.Sub(token.IssuedAt) != time.Hour {
		t.Errorf("access token: %+v, %v", token, err)
	}
}

// recordedUser puts a recorded login into a session and asks who it is.
func recordedUser(t *testing.T, login, suffix string, withClients bool) *security.User {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	type loginUser struct{ User struct{ UserName string } }
	server := redistest.Start(t)
	opts := &redisrepo.Options{Namespace: server.Namespace, Names: []springsession.NameRule{
		springsession.NameOf("fixture.logins.LoginUser", func(u loginUser) string { return u.User.UserName }),
		springsession.NameOf("fixture.logins.LoginUser$Role", func(constant string) string { return "ROLE_" + constant }),
		springsession.NameOf("fixture.logins.LoginUser$Permission", func(p struct{ Resource, Action string }) string { return p.Resource + ":" + p.Action }),
	}}
	if suffix == "7.2.json" {
		opts.Serializer = jackson.Security3(nil)
	} else if filepath.Ext(suffix) == ".json" {
		opts.Serializer = jackson.Security2(nil)
	}
	opts.NoBackground = true
	repo, err := redisrepo.New(server.Client, redisrepo.Indexed, opts)
	check(err)
	sessions, err := springsession.NewManager(repo, nil)
	check(err)
	auth, err := security.New(sessions, security.Options{})
	check(err)
	s, err := sessions.Create(t.Context())
	check(err)

	files := map[string]string{"SPRING_SECURITY_CONTEXT": login}
	if withClients {
		files["org.springframework.security.oauth2.client.web.HttpSessionOAuth2AuthorizedClientRepository.AUTHORIZED_CLIENTS"] = login + ".clients"
	}
	for attribute, file := range files {
		data, err := os.ReadFile(filepath.Join("testdata", file+"-"+suffix))
		check(err)
		check(s.SetRaw(attribute, data))
	}
	user, err := auth.UserOf(s)
	check(err)
	return user
}
