package security_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

func samples(t *testing.T, pattern string) []string {
	files, _ := filepath.Glob("../../../shared/corpus/spring-security/*/" + pattern + ".serialized")
	if len(files) == 0 {
		t.Skip("Spring Security's serialized samples are not in ../shared/corpus beside the checkout")
	}
	return files
}

// The samples hold no SAML token, but they do hold its parts.
func TestSpringSecuritysOwnSAMLParts(t *testing.T) {
	s := newSite(t, setup{})
	var name struct{ Name string }
	var want struct{ Attributes map[string]any }
	var claims map[string]any
	principal, err := os.ReadFile(samples(t, "*.DefaultSaml2AuthenticatedPrincipal")[0])
	s.must(errors.Join(err, javaser.Unmarshal(principal, &name)))
	user := s.userOf(s.holding(contextOf(samlToken{baseToken: asUser, Principal: java.Raw(principal)})))
	s.equal("the user", []any{user.Name, user.Kind}, []any{name.Name, security.SAML})

	assertion, err := os.ReadFile(samples(t, "*.Saml2ResponseAssertion")[0])
	s.must(errors.Join(err, javaser.Unmarshal(assertion, &want)))
	token := samlAssertionToken{samlToken: samlToken{baseToken: asUser, Principal: "ann"}, Assertion: java.Raw(assertion)}
	s.must(s.userOf(s.holding(contextOf(token))).Claims(&claims))
	s.equal("the claims", claims, want.Attributes)
}

func TestSpringSecuritysOwnSamples(t *testing.T) {
	files := samples(t, "*")
	logins := map[string]string{
		"RememberMeAuthenticationToken":       "remember-me user ROLE_USER",
		"PreAuthenticatedAuthenticationToken": "pre-authenticated user ROLE_USER",
		"CasAuthenticationToken":              "cas user ROLE_USER",
		"OAuth2AuthenticationToken":           "oauth2 user OAUTH2_USER,SCOPE_read,SCOPE_write",
		"JwtAuthenticationToken":              "other mock-test-subject ",
		"JaasAuthenticationToken":             "password user ",
		"WebAuthnAuthentication":              "other user ROLE_USER",
		"OneTimeTokenAuthentication":          "other username ROLE_USER",
		"OneTimeTokenAuthenticationToken":     "other username ",
	}
	s, seen := newSite(t, setup{}), map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		s.must(err)
		var isToken bool
		var flag struct{ Authenticated bool }
		s.must(javaser.Unmarshal(data, view.Visitor(func(r view.Reader, v view.Value) error {
			isToken = r.Is(v, login.Package+"authentication.AbstractAuthenticationToken")
			return nil
		})))
		if !isToken {
			continue
		}
		s.must(javaser.Unmarshal(data, &flag))
		class := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(file, ".serialized")), ".")
		user, err := s.auth.UserOf(s.holding(contextOf(java.Raw(data))))
		switch {
		case !flag.Authenticated || class == "AnonymousAuthenticationToken":
			s.equal(file, err, security.ErrNotLoggedIn)
		case logins[class] == "":
			s.equal(file+" asks for a rule", errors.Is(err, springsession.ErrNoNameRule), true)
		default:
			s.must(err)
			s.equal(file, string(user.Kind)+" "+user.Name+" "+strings.Join(user.Authorities, ","), logins[class])
			seen[class] = true
		}
	}
	s.equal("kinds of login seen", len(seen), len(logins))
}
