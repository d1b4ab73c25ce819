package logins

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

type loginUser struct {
	_    java.Class `java:"fixture.logins.LoginUser,uid=1"`
	User sysUser
}

type sysUser struct {
	_        java.Class `java:"fixture.logins.LoginUser$SysUser,uid=2"`
	UserID   int64      `java:"userId"`
	UserName string
}

var (
	ownClasses = []string{"fixture.logins.LoginUser", "fixture.logins.LoginUser$Role", "fixture.logins.LoginUser$Permission"}
	ownRules   = []springsession.NameRule{
		springsession.NameOf(ownClasses[0], func(u loginUser) string { return u.User.UserName }),
		springsession.NameOf(ownClasses[1], func(constant string) string { return "ROLE_" + constant }),
		springsession.NameOf(ownClasses[2], func(p struct{ Resource, Action string }) string { return p.Resource + ":" + p.Action }),
	}
)

func (f *fleet) ownClasses(t *testing.T) {
	s, b := f.service(t, security.Options{}, ownRules...), newBrowser(t)
	b.logInOnJava(f, "owen")
	f.record(t, b.session(s), contextAttribute, "own")

	for known, class := range ownClasses {
		partial := f.service(t, security.Options{}, ownRules[:known]...)
		_, err := partial.UserOf(b.session(partial))
		if !errors.Is(err, springsession.ErrNoNameRule) || !strings.Contains(err.Error(), `"`+class+`"`) {
			t.Errorf("without a rule for %s: %v", class, err)
		}
		want(t, "the guard's status without that rule", b.get(partial.url+"/any/").status, http.StatusInternalServerError)
	}
	if err := b.session(f.service(t, security.Options{})).ChangeID(); !errors.Is(err, springsession.ErrNoNameRule) {
		t.Errorf("changing the ID without a rule: %v", err)
	}

	check := func(authorities ...string) {
		t.Helper()
		user := b.wantUser(s, security.Password, "owen", authorities...)
		var principal loginUser
		must(t, user.Principal(&principal))
		want(t, "the principal", principal.User, sysUser{UserID: 7, UserName: "owen"})
		want(t, "the role guard's answer", b.get(s.url+"/admin").body, "Go")
		if !f.jackson3() {
			b.wantAgreement(f, user)
			want(t, "Java's cast", b.get(f.java+"/own").body, "7 owen")
		}
	}
	check("ROLE_ADMIN", "orders:read")
	b.changeID(s, "owen")
	must(t, s.SetAuthorities(t.Context(), b.session(s), []string{"orders:write", "orders:read", "ROLE_ADMIN"}))
	check("ROLE_ADMIN", "orders:read", "orders:write")
}

func (f *fleet) ownPrincipalFromGo(t *testing.T) {
	s, b := f.service(t, security.Options{}, ownRules...), newBrowser(t)
	login := security.Login{Name: "gus", Authorities: []string{"ROLE_USER"}, Principal: loginUser{User: sysUser{UserID: 8, UserName: "gus"}}}
	if f.jackson3() {
		b.inGo(s, func(w http.ResponseWriter, r *http.Request) error {
			if err := s.Login(w, r, login); err == nil || !strings.Contains(err.Error(), ownClasses[0]) {
				t.Errorf("logging in with a class that Java does not allow: %v", err)
			}
			return nil
		})
		return
	}
	b.logInOnGo(s, login)
	want(t, "Java's cast", b.get(f.java+"/own").body, "8 gus")
	b.wantAgreement(f, b.wantUser(s, security.Password, "gus", "ROLE_USER"))
	b.changeID(s, "gus")
}
