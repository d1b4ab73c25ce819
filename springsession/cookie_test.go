package springsession_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

type cookieOptions = springsession.CookieOptions

func TestCookieText(t *testing.T) {
	date := regexp.MustCompile(`\w{3}, [1-9]\d? \w{3} 2\d{3} \d\d:\d\d:\d\d GMT`)
	const pattern = `.+?\.(\w+\.[^.]+)`
	for name, tc := range map[string]struct {
		opts   cookieOptions
		url    string
		header string // X-Forwarded-Proto
		want   string
	}{
		"defaults":           {cookieOptions{}, "http://a", "https", "SESSION=aWQ=; Path=/; HttpOnly; SameSite=Lax"},
		"TLS":                {cookieOptions{}, "https://a", "", "SESSION=aWQ=; Path=/; Secure; HttpOnly; SameSite=Lax"},
		"never secure":       {cookieOptions{Secure: springsession.SecureNever}, "https://a", "", "SESSION=aWQ=; Path=/; HttpOnly; SameSite=Lax"},
		"behind a proxy":     {cookieOptions{Secure: springsession.SecureIfForwarded}, "http://a", "HTTPS, http", "SESSION=aWQ=; Path=/; Secure; HttpOnly; SameSite=Lax"},
		"pattern":            {cookieOptions{DomainPattern: pattern}, "http://www.Shop.example:8080", "", "SESSION=aWQ=; Domain=Shop.example; Path=/; HttpOnly; SameSite=Lax"},
		"pattern, odd host":  {cookieOptions{DomainPattern: pattern}, "http://www.shop.example;Secure", "", "SESSION=aWQ=; Path=/; HttpOnly; SameSite=Lax"},
		"nothing but the ID": {cookieOptions{Raw: true, Path: springsession.Omit, SameSite: springsession.Omit, InsecureNoHTTPOnly: true}, "http://a", "", "SESSION=id"},
		"everything": {
			cookieOptions{Name: "S", Path: "/app", Domain: "shop.example", MaxAge: time.Hour, Secure: springsession.SecureAlways, SameSite: "None", Partitioned: true, JVMRoute: "n1"},
			"http://a", "", "S=aWQubjE=; Max-Age=3600; Expires=DATE; Domain=shop.example; Path=/app; Secure; HttpOnly; SameSite=None; Partitioned",
		},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, tc.url+"/", nil)
		r.Header.Set("X-Forwarded-Proto", tc.header)
		must(springsession.NewCookieResolver(&tc.opts)).Announce(w, r, "id")
		if got := date.ReplaceAllString(w.Header().Get("Set-Cookie"), "DATE"); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, tc.want)
		}
	}
}

func TestReadingCookies(t *testing.T) {
	resolver := must(springsession.NewCookieResolver(&cookieOptions{JVMRoute: "n1"}))
	for header, want := range map[string][]string{
		`SESSION=YQ==; SESSION=Yg; SESSION=YR==; SESSION="Yw=="`:    {"a", "b", "a", "c"},
		`SESSION=YQ=; SESSION=YQ%3D%3D; SESSION=-_-_; session=YQ==`: nil,
		`other={"broken; ` + cookieFor("id.n1", "id.n2"):            {"id", "id.n2"},
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.Header.Set("Cookie", header)
		if got := resolver.Resolve(r); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", header, got, want)
		}
	}
}

func TestResolversRefuseSettingsThatWouldBreakTheHeader(t *testing.T) {
	for _, opts := range []cookieOptions{
		{Name: "a b"}, {Path: "/;Domain=x"}, {Domain: ".shop.example"}, {Domain: "a", DomainPattern: "(a)"},
		{DomainPattern: "no group"}, {DomainPattern: "("}, {MaxAge: 3600}, {SameSite: "Lax\r\n"}, {JVMRoute: "a;b"}, {Secure: 9},
	} {
		if _, err := springsession.NewCookieResolver(&opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	if _, err := springsession.NewHeaderResolver("X: y"); err == nil {
		t.Error("a header name with a colon was accepted")
	}
}

func TestCombinedResolverUsesEveryMember(t *testing.T) {
	resolver := springsession.CombineResolvers(must(springsession.NewHeaderResolver("")), must(springsession.NewCookieResolver(nil)))
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header = http.Header{"Cookie": {cookieFor("b")}, "X-Auth-Token": {"a", "ignored"}}
	announced, expired := httptest.NewRecorder(), httptest.NewRecorder()
	resolver.Announce(announced, r, "c")
	resolver.Expire(expired, r)
	if got := resolver.Resolve(r); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("IDs = %q", got)
	}
	if h := announced.Header(); h.Get("X-Auth-Token") != "c" || h.Get("Set-Cookie") != cookieFor("c")+cookieAttributes {
		t.Errorf("announced %v", h)
	}
	if h := expired.Header(); !slices.Equal(h["X-Auth-Token"], []string{""}) || h.Get("Set-Cookie") != expiredCookie {
		t.Errorf("expired %v", h)
	}
}
