package security_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

const (
	jsonPassword = "~authentication.UsernamePasswordAuthenticationToken"
	jsonOAuth2   = "~oauth2.client.authentication.OAuth2AuthenticationToken"
	jsonOIDCUser = `"principal":{"@class":"~oauth2.core.oidc.user.DefaultOidcUser","nameAttributeKey":"nick",
		"idToken":{"@class":"~oauth2.core.oidc.OidcIdToken","claims":{$MAP,"sub":"7","mail":"ann@shop.test"}},
		"userInfo":{"@class":"~oauth2.core.oidc.OidcUserInfo","claims":{$MAP,"nick":"ann","mail":"old@shop.test"}}}`
	jsonOAuth2User = `"principal":{"@class":"~oauth2.core.user.DefaultOAuth2User","nameAttributeKey":"nick",
		"attributes":{$MAP,"nick":"ann","mail":"ann@shop.test"}}`
)

var (
	ann       = springUser{Username: "ann"}
	annClaims = map[string]any{"sub": "7", "nick": "ann", "mail": "ann@shop.test"}
	annOAuth2 = oauth2User{Attributes: annClaims, NameAttributeKey: "nick"}
	asUser    = granted("ROLE_USER")
)

// knownTokens all stand for ann, with the role USER.
var knownTokens = map[string]struct {
	kind   security.Kind
	claims bool
	jdk    any
	json   []byte
}{
	"password": {security.Password, false, passwordToken{baseToken: asUser, Principal: ann},
		jsonContext(jsonPassword, `$ROLES,$ANN,"authenticated":true`)},
	"String principal": {security.Password, false, passwordToken{baseToken: asUser, Principal: "ann"},
		jsonContext(jsonPassword, `$ROLES,"principal":"ann","authenticated":true`)},
	"remember-me": {security.RememberMe, false, rememberMeToken{baseToken: asUser, Principal: ann},
		jsonContext("~authentication.RememberMeAuthenticationToken", `$ROLES,$ANN,"keyHash":5,"authenticated":true`)},
	"pre-authenticated": {security.PreAuthenticated, false, preAuthenticatedToken{baseToken: asUser, Principal: ann},
		jsonContext("~web.authentication.preauth.PreAuthenticatedAuthenticationToken", `$ROLES,$ANN,"authenticated":true`)},
	"LDAP": {security.LDAP, false, passwordToken{baseToken: asUser, Principal: ldapUser{Dn: "uid=ann", Username: "ann"}},
		jsonContext(jsonPassword, `$ROLES,"authenticated":true,"principal":{"@class":"~ldap.userdetails.InetOrgPerson","dn":"uid=ann","username":"ann"}`)},
	"OAuth2": {security.OAuth2, true, oauth2Token{baseToken: asUser, Principal: annOAuth2},
		jsonContext(jsonOAuth2, `$ROLES,`+jsonOAuth2User)},
	"OIDC": {security.OIDC, true, oauth2Token{baseToken: asUser, Principal: oidcUser{oauth2User: annOAuth2, IDToken: oidcIDToken{}}},
		jsonContext(jsonOAuth2, `$ROLES,`+jsonOIDCUser)},
	"SAML": {security.SAML, true, samlToken{baseToken: asUser, Principal: samlPrincipal{Name: "ann", Attributes: annClaims}},
		jsonContext("~saml2.provider.service.authentication.Saml2Authentication", `$ROLES,"principal":{"name":"ann",
			"@class":"~saml2.provider.service.authentication.DefaultSaml2AuthenticatedPrincipal","attributes":{$MAP,"nick":"ann","mail":"ann@shop.test"}}`)},
	"SAML in Security 7": {security.SAML, true,
		samlAssertionToken{samlToken: samlToken{baseToken: asUser, Principal: "ann"}, Assertion: samlAssertion{Attributes: annClaims}}, nil},
	"CAS": {security.CAS, true, casToken{baseToken: asUser, Principal: ann, Assertion: casAssertion{Principal: casPrincipal{Attributes: annClaims}}},
		jsonContext("~cas.authentication.CasAuthenticationToken", `$ROLES,$ANN,"keyHash":5,"authenticated":true,"assertion":{"@class":"org.apereo.cas.client.validation.AssertionImpl",
			"principal":{"@class":"org.apereo.cas.client.authentication.AttributePrincipalImpl","attributes":{$MAP,"nick":"ann","mail":"ann@shop.test"}}}`)},
	"JWT":                     {security.Other, true, jwtToken{baseToken: asUser, Name: "ann", Principal: jwt{Claims: annClaims}, Token: jwt{Claims: annClaims}}, nil},
	"JWT in Security 5.1":     {security.Other, false, jwtToken51{baseToken: asUser, Token: jwt{Claims: map[string]any{"sub": "ann"}}}, nil},
	"subclass of password":    {security.Password, false, smsToken{passwordToken: passwordToken{baseToken: asUser, Principal: ann}}, nil},
	"subclass of remember-me": {security.RememberMe, false, deviceToken{rememberMeToken: rememberMeToken{baseToken: asUser, Principal: ann}}, nil},
	"subclass of User":        {security.Password, false, passwordToken{baseToken: asUser, Principal: staffUser{springUser: ann}}, nil},
}

func jsonSetup(rules ...springsession.NameRule) setup {
	return setup{repo: redisrepo.Options{Serializer: jackson.Security2(nil), Names: rules}}
}

func TestEveryKindOfTokenGivesItsUser(t *testing.T) {
	for name, c := range knownTokens {
		check := func(s *site, context []byte) {
			user := s.userOf(s.holding(context))
			s.equal("the user", []any{user.Name, user.Kind, user.Authorities, user.Roles()},
				[]any{"ann", c.kind, []string{"ROLE_USER"}, []string{"USER"}})
			var claims struct{ Nick, Mail string }
			if err := user.Claims(&claims); c.claims {
				s.must(err)
				s.equal("the claims", claims.Nick+" "+claims.Mail, "ann ann@shop.test")
			} else {
				s.wantError(err, nil, "no claims")
			}
		}
		t.Run(name+"/JDK", func(t *testing.T) {
			s := newSite(t, setup{})
			for _, uid := range []uint64{420, 500, 510, 570, 580, 600, 610, 620} {
				check(s, bytes.ReplaceAll(s.encode(contextOf(c.jdk)), binary.BigEndian.AppendUint64(nil, 620), binary.BigEndian.AppendUint64(nil, uid)))
			}
		})
		if c.json != nil {
			t.Run(name+"/Jackson 2", func(t *testing.T) { check(newSite(t, jsonSetup()), c.json) })
			t.Run(name+"/Jackson 3", func(t *testing.T) {
				check(newSite(t, setup{repo: redisrepo.Options{Serializer: jackson.Security3(nil)}}), c.json)
			})
		}
	}
}

func TestNumericNamesAndFactors(t *testing.T) {
	s := newSite(t, setup{})
	for want, id := range map[string]any{"42": int32(42), "9007199254740993": int64(9007199254740993)} {
		user := s.userOf(s.holding(contextOf(oauth2Token{
			baseToken: granted("ROLE_USER", "SCOPE_read", factorAuthority{Authority: "FACTOR_OTT"}),
			Principal: oauth2User{Attributes: map[string]any{"id": id}, NameAttributeKey: "id"},
		})))
		s.equal("the user", []any{user.Name, user.Authorities, user.Roles()},
			[]any{want, []string{"ROLE_USER", "SCOPE_read", "FACTOR_OTT"}, []string{"USER"}})
	}
}

func TestWhatIsNotALogin(t *testing.T) {
	anonymous := anonymousToken{baseToken: asUser, Principal: "anonymousUser"}
	whole := newSite(t, setup{}).encode(passwordLogin(ann))
	for name, c := range map[string]struct {
		json    bool
		context any
		logged  bool
	}{
		"no authentication":               {context: contextOf(nil)},
		"anonymous":                       {context: contextOf(anonymous)},
		"subclass of anonymous":           {context: contextOf(guestToken{anonymousToken: anonymous})},
		"unauthenticated":                 {context: contextOf(passwordToken{Principal: ann, Credentials: "hunter2"})},
		"unauthenticated OAuth2":          {context: contextOf(oauth2Token{Principal: annOAuth2})},
		"no name":                         {context: passwordLogin(nil), logged: true},
		"JWT without a name":              {context: contextOf(jwtToken{baseToken: asUser, Token: jwt{Claims: annClaims}}), logged: true},
		"a String":                        {context: "hunter2", logged: true},
		"a bare token":                    {context: passwordToken{baseToken: asUser, Principal: ann}, logged: true},
		"a String for a token":            {context: contextOf("hunter2"), logged: true},
		"a user for a token":              {context: contextOf(ann), logged: true},
		"cut short":                       {context: whole[:len(whole)-3], logged: true},
		"not a stream":                    {context: []byte("hunter2"), logged: true},
		"JSON anonymous":                  {true, jsonContext("~authentication.AnonymousAuthenticationToken", `$ROLES,$ANN,"keyHash":5,"authenticated":true`), false},
		"JSON perhaps anonymous":          {true, jsonContext("com.shop.GuestToken", `$ROLES,$ANN,"keyHash":5,"authenticated":true`), true},
		"JSON unauthenticated":            {true, jsonContext(jsonPassword, `$ROLES,$ANN,"authenticated":false`), false},
		"JSON unauthenticated OAuth2":     {true, jsonContext(jsonOAuth2, `$ROLES,$ANN,"authenticated":false`), false},
		"JSON without the flag":           {true, jsonContext(jsonPassword, `$ROLES,$ANN`), false},
		"JSON with an odd flag":           {true, jsonContext(jsonPassword, `$ROLES,$ANN,"authenticated":{"a":[1]}`), false},
		"JSON own token without the flag": {true, jsonContext("com.shop.Sso", `$ROLES,$ANN,"authorizedClientRegistrationId":"a"`), true},
		"JSON odd authorities":            {true, jsonContext(jsonPassword, `$ANN,"authenticated":true,"authorities":"hunter2"`), true},
		"JSON without classes":            {true, []byte(`{"authentication":{"authenticated":true,"principal":"hunter2"}}`), true},
		"JSON cut short":                  {true, []byte(`{"hunter2":`), true},
	} {
		t.Run(name, func(t *testing.T) {
			with := setup{}
			if c.json {
				with = jsonSetup()
			}
			s := newSite(t, with)
			id := s.seed(contextName, c.context)
			user, err := s.auth.UserOf(s.open(id))
			s.wantError(err, security.ErrNotLoggedIn)
			s.equal("the user", user, (*security.User)(nil))
			w := s.through(s.auth.Authenticated(), request("GET", id))
			s.equal("the status", w.Code, http.StatusUnauthorized)
			s.equal("logged", s.log.Len() > 0, c.logged)
			if said := err.Error() + s.log.String() + w.Body.String(); strings.Contains(said, "hunter2") || strings.Contains(said, id) {
				t.Errorf("a secret is in %q", said)
			}
		})
	}
}

func TestOwnClassesNeedARule(t *testing.T) {
	own := shopUser{Username: "decoy", Email: "ann", Password: "hunter2"}
	byEmail := springsession.NameOf("com.shop.LoginUser", func(u shopUser) string { return u.Email })
	byConstant := springsession.NameOf("com.shop.Role", func(constant string) string { return "ROLE_" + constant })
	byCode := springsession.NameOf("com.shop.Permission", func(p shopPermission) string { return "ROLE_" + p.Code })
	for name, c := range map[string]struct {
		class   string
		rule    springsession.NameRule
		context any
	}{
		"principal": {"com.shop.LoginUser", byEmail, passwordLogin(own, "ROLE_USER")},
		"enum":      {"com.shop.Role", byConstant, passwordLogin(ann, java.Enum{Class: "com.shop.Role", Name: "USER"})},
		"entity":    {"com.shop.Permission", byCode, passwordLogin(ann, shopPermission{Code: "USER"})},
		"token": {"com.shop.KeyToken", springsession.NameOf("com.shop.KeyToken", func(k struct{ Owner string }) string { return k.Owner }),
			contextOf(keyToken{baseToken: asUser, Owner: "ann"})},
		"subclass that keeps its principal elsewhere": {"com.shop.SmsToken",
			springsession.NameOf("com.shop.SmsToken", func(k struct{ Phone string }) string { return k.Phone }),
			contextOf(smsToken{passwordToken: passwordToken{baseToken: asUser}, Phone: "ann"})},
		"JSON principal": {"com.shop.LoginUser", byEmail, jsonContext(jsonPassword,
			`$ROLES,"authenticated":true,"principal":{"@class":"com.shop.LoginUser","username":"decoy","email":"ann","password":"hunter2"}`)},
		"JSON enum": {"com.shop.Role", byConstant, jsonContext(jsonPassword,
			`$ANN,"authenticated":true,"authorities":["java.util.ArrayList",[["com.shop.Role","USER"]]]`)},
		"JSON entity": {"com.shop.Permission", byCode, jsonContext(jsonPassword,
			`$ANN,"authenticated":true,"authorities":["java.util.ArrayList",[{"@class":"com.shop.Permission","code":"USER"}]]`)},
	} {
		t.Run(name, func(t *testing.T) {
			with := setup{}
			if _, isJSON := c.context.([]byte); isJSON {
				with = jsonSetup()
			}
			s := newSite(t, with)
			id := s.seed(contextName, c.context)
			_, err := s.auth.UserOf(s.open(id))
			s.wantError(err, springsession.ErrNoNameRule, c.class, "springsession.NameOf")
			s.equal("the status", s.through(s.auth.Authenticated(), request("GET", id)).Code, http.StatusInternalServerError)
			if said := s.log.String(); !strings.Contains(said, c.class) || strings.Contains(said, "hunter2") || strings.Contains(said, id) {
				t.Errorf("the log is %q", said)
			}

			with.repo.Names = []springsession.NameRule{c.rule}
			s = newSite(t, with)
			user := s.userOf(s.holding(c.context))
			s.equal("the user", []any{user.Name, user.Roles()}, []any{"ann", []string{"USER"}})
		})
	}
}

func TestTheRuleOfTheNearestSuperclassWins(t *testing.T) {
	s := newSite(t, setup{repo: redisrepo.Options{Names: []springsession.NameRule{
		springsession.NameOf("org.springframework.security.core.userdetails.User", func(struct{}) string { return "far" }),
		springsession.NameOf("com.shop.Staff", func(u struct{ Badge string }) string { return u.Badge }),
	}}})
	user := s.userOf(s.holding(passwordLogin(managerUser{staffUser: staffUser{springUser: ann, Badge: "b7"}})))
	s.equal("the name", user.Name, "b7")
	var principal struct{ Username, Badge string }
	s.must(user.Principal(&principal))
	s.equal("the principal", principal.Username+" "+principal.Badge, "ann b7")
}

func TestARuleVouchesForASubclassInJSON(t *testing.T) {
	s := newSite(t, jsonSetup(springsession.NameOf("com.shop.Token", func(struct{}) string { return "ann" })))
	for kind, properties := range map[security.Kind]string{
		security.OAuth2:     `"authorizedClientRegistrationId":"a",` + jsonOAuth2User,
		security.OIDC:       `"authorizedClientRegistrationId":"a",` + jsonOIDCUser,
		security.SAML:       `"saml2Response":"<a/>"`,
		security.RememberMe: `"keyHash":5,"authenticated":true`,
	} {
		s.equal("the kind", s.userOf(s.holding(jsonContext("com.shop.Token", properties))).Kind, kind)
	}
	_, err := s.auth.UserOf(s.holding(jsonContext("com.shop.Token", `$ANN`)))
	s.wantError(err, security.ErrNotLoggedIn)
}

func TestAFaultyRuleIsAnErrorWithoutTheValue(t *testing.T) {
	for _, rule := range []springsession.NameRule{
		springsession.NameOf("com.shop.LoginUser", func(u struct{ Misspelt string }) string { return u.Misspelt }),
		springsession.NameOf("com.shop.LoginUser", func(struct{ Password int }) string { return "ann" }),
	} {
		s := newSite(t, setup{repo: redisrepo.Options{Names: []springsession.NameRule{rule}}})
		_, err := s.auth.UserOf(s.holding(passwordLogin(shopUser{Password: "hunter2"})))
		s.wantError(err, nil, "com.shop.LoginUser")
		s.equal("the status", security.StatusCode(err), http.StatusInternalServerError)
		s.equal("a leak", strings.Contains(err.Error(), "hunter2"), false)
	}
}

func TestAccessToken(t *testing.T) {
	const clients = "org.springframework.security.oauth2.client.web.HttpSessionOAuth2AuthorizedClientRepository.AUTHORIZED_CLIENTS"
	s := newSite(t, jsonSetup())
	session := s.holding(jsonContext(jsonOAuth2, `"authorizedClientRegistrationId":"idp",`+jsonOAuth2User))
	user := s.userOf(session)
	_, err := user.AccessToken("")
	s.wantError(err, security.ErrNoAccessToken)
	client := func(name string) string {
		return `{"@class":"~oauth2.client.OAuth2AuthorizedClient","principalName":"` + name + `","accessToken":{"@class":"~oauth2.core.OAuth2AccessToken",
			"tokenType":{"value":"Bearer"},"tokenValue":"t0k","expiresAt":1700000000.500000000,"scopes":["java.util.Collections$UnmodifiableSet",["read"]]}}`
	}
	s.must(session.SetRaw(clients, jsonOf(`{"@class":"java.util.HashMap","idp":`+client("ann")+`,"other":`+client("bob")+`}`)))
	token, err := user.AccessToken("")
	s.must(err)
	s.equal("the token", []any{token.Value, token.Scopes, token.ExpiresAt.Equal(time.UnixMilli(1700000000500))}, []any{"t0k", []string{"read"}, true})
	_, err = user.AccessToken("other") // an earlier user's
	s.wantError(err, security.ErrNoAccessToken)
}

func TestFromAttribute(t *testing.T) {
	s := newSite(t, setup{Options: security.Options{Identify: security.FromAttribute("user", func(u shopUser) security.User {
		return security.User{Name: u.Email, Authorities: []string{"ROLE_" + u.Username}}
	})}})
	member := shopUser{Email: "ann", Username: "ADMIN"}
	for name, c := range map[string]struct {
		id   string
		want int
	}{
		"admin":            {s.seed("user", member), 200},
		"other role":       {s.seed("user", shopUser{Email: "bob"}), 403},
		"no name":          {s.seed("user", shopUser{Username: "ADMIN"}), 401},
		"only Security's":  {s.seed(contextName, passwordLogin(ann, "ROLE_ADMIN")), 401},
		"evicted":          {s.seed("user", member, evictedName, true), 401},
		"of another class": {s.seed("user", int64(5)), 500},
	} {
		s.equal(name, s.through(s.auth.Role("ADMIN"), request("GET", c.id)).Code, c.want)
	}
	var principal shopUser
	s.must(s.userOf(s.open(s.seed("user", member))).Principal(&principal))
	s.equal("the principal", principal, member)
}

func TestIdentify(t *testing.T) {
	shared, failure := &security.User{Name: "ann"}, errors.New("the directory is down")
	var found *security.User
	var err error
	s := newSite(t, setup{Options: security.Options{Identify: func(*springsession.Session) (*security.User, error) { return found, err }}})
	status := func() int { return s.through(s.auth.Authenticated(), request("GET", s.seed())).Code }
	s.equal("nobody", status(), 401)
	found = shared
	s.equal("ann", status(), 200)
	s.equal("the caller's user", *shared, security.User{Name: "ann"})
	err = failure
	s.equal("a user beside an error", status(), 500)
}

func realLogin(tb testing.TB) []byte {
	data, err := os.ReadFile("../../javaser/stream/testdata/login.ser")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func FuzzUserOf(f *testing.F) {
	sites := []*site{newSite(f, setup{}), newSite(f, jsonSetup())}
	f.Add(realLogin(f))
	for _, c := range knownTokens {
		f.Add(sites[0].encode(contextOf(c.jdk)))
		f.Add(c.json)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, s := range sites {
			session, err := s.sessions.Create(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if session.SetRaw(contextName, data) != nil {
				continue
			}
			user, err := s.auth.UserOf(session)
			if (user == nil) == (err == nil) || user != nil && (user.Name == "" || user.HasAuthority("")) {
				t.Fatalf("user %+v, error %v", user, err)
			}
			if user != nil {
				var v any
				_, _ = user.Principal(&v), user.Claims(&v) // must not panic
			}
		}
	})
}

func BenchmarkNameAndRoles(b *testing.B) {
	run := func(name string, with setup, context []byte) {
		b.Run(name, func(b *testing.B) {
			s := newSite(b, with)
			session := s.holding(context)
			b.ReportAllocs()
			for b.Loop() {
				if user, err := s.auth.UserOf(session); err != nil || len(user.Roles()) == 0 {
					b.Fatal(user, err)
				}
			}
		})
	}
	run("JDK", setup{}, realLogin(b))
	run("JSON", jsonSetup(), knownTokens["password"].json)
}
