package security_test

import (
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// Spring Security's classes as JDK streams hold them, and some of an application's own.
type (
	securityContext struct {
		_              java.Class `java:"org.springframework.security.core.context.SecurityContextImpl,uid=620"`
		Authentication any
	}
	baseToken struct {
		_             java.Class `java:"org.springframework.security.authentication.AbstractAuthenticationToken,uid=-3194696462184782834"`
		Authenticated bool
		Authorities   []any
	}
	passwordToken struct {
		_ java.Class `java:"org.springframework.security.authentication.UsernamePasswordAuthenticationToken,uid=620"`
		baseToken
		Credentials, Principal any
	}
	rememberMeToken struct {
		_ java.Class `java:"org.springframework.security.authentication.RememberMeAuthenticationToken,uid=620"`
		baseToken
		KeyHash   int32
		Principal any
	}
	anonymousToken struct {
		_ java.Class `java:"org.springframework.security.authentication.AnonymousAuthenticationToken,uid=1"`
		baseToken
		KeyHash   int32
		Principal any
	}
	preAuthenticatedToken struct {
		_ java.Class `java:"org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken,uid=620"`
		baseToken
		Principal any
	}
	oauth2Token struct {
		_ java.Class `java:"org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken,uid=620"`
		baseToken
		Registration string `java:"authorizedClientRegistrationId"`
		Principal    any
	}
	samlToken struct {
		_ java.Class `java:"org.springframework.security.saml2.provider.service.authentication.Saml2Authentication,uid=405897702378720477"`
		baseToken
		Principal any
	}
	samlAssertionToken struct {
		_ java.Class `java:"org.springframework.security.saml2.provider.service.authentication.Saml2AssertionAuthentication,uid=-4194323643788693205"`
		samlToken
		Assertion any
	}
	samlAssertion struct {
		_          java.Class `java:"org.springframework.security.saml2.provider.service.authentication.Saml2ResponseAssertion,uid=1"`
		Attributes map[string]any
	}
	casToken struct {
		_ java.Class `java:"org.springframework.security.cas.authentication.CasAuthenticationToken,uid=620"`
		baseToken
		KeyHash              int32
		Assertion, Principal any
	}
	jwtToken struct {
		_ java.Class `java:"org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken,uid=620"`
		baseToken
		Name, Principal, Token any
	}
	jwtToken51 struct {
		_ java.Class `java:"org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken,uid=510"`
		baseToken
		Token any
	}
	jwt struct {
		_      java.Class `java:"org.springframework.security.oauth2.jwt.Jwt,uid=4872843562494199108"`
		Claims map[string]any
	}
	simpleAuthority struct {
		_    java.Class `java:"org.springframework.security.core.authority.SimpleGrantedAuthority,uid=620"`
		Role string
	}
	factorAuthority struct {
		_         java.Class `java:"org.springframework.security.core.authority.FactorGrantedAuthority,uid=1998010439847123984"`
		Authority string
	}
	springUser struct {
		_        java.Class `java:"org.springframework.security.core.userdetails.User,uid=620"`
		Username string
		Password any
	}
	ldapUser struct {
		_            java.Class `java:"org.springframework.security.ldap.userdetails.LdapUserDetailsImpl,uid=620"`
		Dn, Username string
	}
	oauth2User struct {
		_                java.Class `java:"org.springframework.security.oauth2.core.user.DefaultOAuth2User,uid=620"`
		Attributes       map[string]any
		NameAttributeKey string
	}
	oidcUser struct {
		_ java.Class `java:"org.springframework.security.oauth2.core.oidc.user.DefaultOidcUser,uid=-2378469202439157250"`
		oauth2User
		IDToken any `java:"idToken"`
	}
	oidcIDToken struct {
		_      java.Class `java:"org.springframework.security.oauth2.core.oidc.OidcIdToken,uid=-1840734870428968020"`
		Claims map[string]any
	}
	samlPrincipal struct {
		_          java.Class `java:"org.springframework.security.saml2.provider.service.authentication.DefaultSaml2AuthenticatedPrincipal,uid=-7601324133433139825"`
		Attributes map[string]any
		Name       string
	}
	casAssertion struct {
		_         java.Class `java:"org.apereo.cas.client.validation.AssertionImpl,uid=1"`
		Principal any
	}
	casPrincipal struct {
		_          java.Class `java:"org.apereo.cas.client.authentication.AttributePrincipalImpl,uid=1"`
		Attributes map[string]any
	}
	storedCSRF struct {
		_                                java.Class `java:"org.springframework.security.web.csrf.DefaultCsrfToken,uid=6552658053267913685"`
		HeaderName, ParameterName, Token string
	}
	smsToken struct {
		_ java.Class `java:"com.shop.SmsToken,uid=1"`
		passwordToken
		Phone string
	}
	deviceToken struct {
		_ java.Class `java:"com.shop.DeviceToken,uid=1"`
		rememberMeToken
	}
	guestToken struct {
		_ java.Class `java:"com.shop.GuestToken,uid=1"`
		anonymousToken
	}
	keyToken struct {
		_ java.Class `java:"com.shop.KeyToken,uid=1"`
		baseToken
		Owner string
	}
	staffUser struct {
		_ java.Class `java:"com.shop.Staff,uid=1"`
		springUser
		Badge string
	}
	managerUser struct {
		_ java.Class `java:"com.shop.Manager,uid=1"`
		staffUser
	}
	shopUser struct {
		_                         java.Class `java:"com.shop.LoginUser,uid=1"`
		Username, Email, Password string
	}
	shopPermission struct {
		_    java.Class `java:"com.shop.Permission,uid=1"`
		Code string
	}
)

func granted(authorities ...any) baseToken {
	for i, a := range authorities {
		if text, ok := a.(string); ok {
			authorities[i] = simpleAuthority{Role: text}
		}
	}
	return baseToken{Authenticated: true, Authorities: authorities}
}

func contextOf(token any) securityContext { return securityContext{Authentication: token} }

func passwordLogin(principal any, authorities ...any) securityContext {
	return contextOf(passwordToken{baseToken: granted(authorities...), Principal: principal})
}

// jsonOf expands ~ to Security's package, and $ROLES and $ANN to those properties of a token.
func jsonOf(text string) []byte {
	text = strings.NewReplacer(
		"$ROLES", `"authorities":["java.util.Collections$UnmodifiableRandomAccessList",[{"@class":"~core.authority.SimpleGrantedAuthority","authority":"ROLE_USER"}]]`,
		"$ANN", `"principal":{"@class":"~core.userdetails.User","password":null,"username":"ann"}`,
		"$MAP", `"@class":"java.util.Collections$UnmodifiableMap"`,
	).Replace(text)
	return []byte(strings.ReplaceAll(text, "~", "org.springframework.security."))
}

func jsonContext(class, properties string) []byte {
	return jsonOf(`{"@class":"~core.context.SecurityContextImpl","authentication":{"@class":"` + class + `",` + properties + `}}`)
}
