package logins

import (
	"net/http"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession/security"
)

var ann = security.Login{Name: "ann", Authorities: []string{"ROLE_USER"}}

func (f *fleet) otherKinds(t *testing.T) {
	s := f.service(t, security.Options{})
	for _, c := range []struct {
		kind       security.Kind
		name, role string
	}{
		{security.Password, "ann", "ROLE_USER"},
		{security.LDAP, "lena", "ROLE_STAFF"},
		{security.PreAuthenticated, "pia", "ROLE_USER"},
	} {
		if !f.has(string(c.kind)) {
			continue
		}
		t.Run(string(c.kind), func(t *testing.T) {
			b := newBrowser(t)
			if c.kind == security.PreAuthenticated {
				b.header["SM_USER"] = []string{c.name}
				b.get(f.java + "/me")
				delete(b.header, "SM_USER")
			} else {
				b.logInOnJava(f, c.name)
			}
			f.record(t, b.session(s), contextAttribute, string(c.kind))
			b.wantAgreement(f, b.wantUser(s, c.kind, c.name, c.role))
			want(t, "the answer of Go's full guard", b.get(s.url+"/full").body, "Go")
			b.changeID(s, c.name)
			for _, authorities := range [][]string{{"ROLE_ADMIN", c.role}, {}, {c.role}} {
				must(t, s.SetAuthorities(t.Context(), b.session(s), authorities))
				b.wantAgreement(f, b.wantUser(s, c.kind, c.name, authorities...))
			}
		})
	}
}

func (f *fleet) rememberMe(t *testing.T) {
	s, b := f.service(t, security.Options{}), newBrowser(t)
	b.logInOnJava(f, "ann", "remember-me")
	must(t, b.session(s).Invalidate(t.Context()))
	want(t, "whom Java remembers", b.get(f.java+"/me").body, "ann ROLE_USER")
	f.record(t, b.session(s), contextAttribute, string(security.RememberMe))

	b.wantUser(s, security.RememberMe, "ann", "ROLE_USER")
	want(t, "the answer of Go's guard", b.get(s.url+"/any/").body, "Go")
	want(t, "the status of Go's full guard", b.get(s.url+"/full").status, http.StatusUnauthorized)
	must(t, s.SetAuthorities(t.Context(), b.session(s), []string{"ROLE_ADMIN"}))
	b.wantAgreement(f, b.wantUser(s, security.RememberMe, "ann", "ROLE_ADMIN"))
	want(t, "where Java's full rule leads", b.get(f.java+"/full").url, f.java+"/login")

	b.inGo(s, s.Logout)
	want(t, "where Java leads after Go's logout", b.get(f.java+"/me").url, f.java+"/login")
}

// longSession compares Login.Remember with SpringSessionRememberMeServices.
func (f *fleet) longSession(t *testing.T) {
	s, onJava, onGo := f.service(t, security.Options{}), newBrowser(t), newBrowser(t)
	onJava.post(f.java+"/long/login", onJava.loginForm(f, "ann", "remember-me"))
	login := ann
	login.Remember = true
	onGo.logInOnGo(s, login)
	onGo.wantAgreement(f, onGo.wantUser(s, security.Password, "ann", "ROLE_USER"))

	want(t, "Java's timeout", onJava.session(s).Timeout(), 30*24*time.Hour)
	want(t, "Go's timeout", onGo.session(s).Timeout(), onJava.session(s).Timeout())
	fromJava, fromGo := *onJava.received["SESSION"], *onGo.received["SESSION"]
	want(t, "the gap between the cookies' ends", fromGo.Expires.Sub(fromJava.Expires).Round(time.Hour), 0)
	fromGo.Value, fromGo.Expires = fromJava.Value, fromJava.Expires
	want(t, "Go's cookie", fromGo.String(), fromJava.String())
}

func (f *fleet) factors(t *testing.T) {
	s, b := f.service(t, security.Options{}), newBrowser(t)
	login := ann
	b.logInOnGo(s, login)
	want(t, "the status without a factor", b.get(f.java+"/factor").status, http.StatusForbidden)
	login.Factors = []string{"FACTOR_PASSWORD"}
	b.logInOnGo(s, login)
	want(t, "the answer with one", b.get(f.java+"/factor").body, "ann FACTOR_PASSWORD,ROLE_USER")
	must(t, s.SetAuthorities(t.Context(), b.session(s), []string{"FACTOR_PASSWORD", "ROLE_ADMIN"}))
	want(t, "the answer after a change of roles", b.get(f.java+"/factor").body, "ann FACTOR_PASSWORD,ROLE_ADMIN")
}
