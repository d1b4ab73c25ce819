package compat

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/compare"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
)

type cookieOptions = springsession.CookieOptions

// cookieCases pair our options with the settings of Spring's DefaultCookieSerializer.
var cookieCases = []struct {
	options cookieOptions
	spring  []string
}{
	{cookieOptions{}, nil},
	{cookieOptions{Name: "sid", Path: "/shop/"}, []string{"cookie-name=sid", "cookie-path=/shop/"}},
	{cookieOptions{Path: springsession.Omit}, []string{"cookie-path="}},
	{cookieOptions{MaxAge: 90 * time.Minute}, []string{"cookie-max-age=5400"}},
	{cookieOptions{MaxAge: untilAFirstOfTheMonth}, []string{"cookie-max-age=" + strconv.Itoa(int(untilAFirstOfTheMonth.Seconds()))}},
	{cookieOptions{Domain: "example.com"}, []string{"domain-name=example.com"}},
	{cookieOptions{DomainPattern: `^.+?\.(\w+\.[a-z]+)$`}, []string{`domain-name-pattern=^.+?\.(\w+\.[a-z]+)$`}},
	{cookieOptions{DomainPattern: `(example\.com)`}, []string{`domain-name-pattern=(example\.com)`}},
	{cookieOptions{Secure: springsession.SecureAlways, SameSite: "None"}, []string{"use-secure-cookie=true", "same-site=None"}},
	{cookieOptions{Secure: springsession.SecureNever, SameSite: "Strict"}, []string{"use-secure-cookie=false", "same-site=Strict"}},
	{cookieOptions{InsecureNoHTTPOnly: true, SameSite: springsession.Omit}, []string{"use-http-only-cookie=false", "same-site="}},
	{cookieOptions{Raw: true}, []string{"use-base64-encoding=false"}},
	{cookieOptions{JVMRoute: "n1"}, []string{"jvm-route=n1"}},
	{cookieOptions{JVMRoute: "n1", Raw: true}, []string{"jvm-route=n1", "use-base64-encoding=false"}},
	{everyCookieOption, everyCookieSetting},
}

// untilAFirstOfTheMonth gives an Expires date whose day has one digit, which Spring does not pad.
var untilAFirstOfTheMonth = func() time.Duration {
	now := time.Now().UTC()
	return time.Date(now.Year(), now.Month()+2, 1, 12, 0, 0, 0, time.UTC).Sub(now).Truncate(time.Second)
}()

var (
	everyCookieOption = cookieOptions{
		Name: "sid", Path: "/a", Domain: "example.com", MaxAge: time.Hour, JVMRoute: "n1",
		Secure: springsession.SecureAlways, SameSite: "None", Partitioned: true,
	}
	everyCookieSetting = []string{
		"cookie-name=sid", "cookie-path=/a", "domain-name=example.com", "cookie-max-age=3600", "jvm-route=n1",
		"use-secure-cookie=true", "same-site=None", "partitioned=true",
	}
)

func TestCookieTextEqualsSprings(t *testing.T) {
	// Padded and unpadded Base64, spare bits, bad padding, a raw id, this node's route and another's.
	const sent = "SESSION=YQ==; SESSION=Yg; SESSION=Yx==; SESSION=ZA=; SESSION=e-f; session=Zw==; " +
		"SESSION=aC5uMQ==; SESSION=aS5uMg==; SESSION=j.n1; sid=ay5uMQ=="
	for _, s := range []settings{indexed21, indexed27, indexed35, plain42} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			app := newTwins(t, s).app
			for _, c := range cookieCases {
				if c.options.Partitioned && s.bootTwo() {
					continue // Spring Session has it from 3.4
				}
				resolver, err := springsession.NewCookieResolver(&c.options)
				if err != nil {
					t.Fatal(err)
				}
				for _, id := range []string{"0f8fad5b-d9cb-469f-a165-70867728950e", "a>>?~", ""} {
					query := url.Values{"id": {id}}
					for _, setting := range c.spring {
						name, value, _ := strings.Cut(setting, "=")
						query.Set("twin.cookie."+name, value)
					}
					r := httptest.NewRequestWithContext(t.Context(), "GET", app.URL()+"/cookie?"+query.Encode(), nil)
					r.RequestURI, r.Host = "", "Shop.Example.com:8080"
					r.Header.Set("Cookie", sent)
					answer := send(t, r)
					checkCookie(t, resolver, r, id, answer.Header.Get("Set-Cookie"))
					if got := strings.Join(resolver.Resolve(r), "\n"); got != answer.Body {
						t.Errorf("%q: Go reads the ids %q, Spring %q", c.spring, got, answer.Body)
					}
				}
			}
		})
	}
}

func TestCookieSettingsApplyToSessions(t *testing.T) {
	t.Parallel()
	java := harness.Java{Boot: harness.Boot35}
	for _, setting := range everyCookieSetting {
		java.Args = append(java.Args, "--twin.cookie."+setting)
	}
	resolver, err := springsession.NewCookieResolver(&everyCookieOption)
	if err != nil {
		t.Fatal(err)
	}
	r := httptest.NewRequestWithContext(t.Context(), "PUT", harness.SharedApp(t, java).URL()+"/attr/a", nil)
	r.RequestURI = ""
	answer := send(t, r)
	checkCookie(t, resolver, r, answer.Body, answer.Header.Get("Set-Cookie"))
}

func send(t *testing.T, r *http.Request) compare.Answer {
	t.Helper()
	answer, err := compare.Send(r)
	if err != nil || answer.Status != http.StatusOK {
		t.Fatalf("%v: status %d, %v", r.URL, answer.Status, err)
	}
	return answer
}

var expires = regexp.MustCompile(`Expires=([^;]*)`)

// checkCookie compares Go's cookie for id, or its expiry cookie, with the one Spring has just written.
func checkCookie(t *testing.T, resolver springsession.IDResolver, r *http.Request, id, spring string) {
	t.Helper()
	w := httptest.NewRecorder()
	if id == "" {
		resolver.Expire(w, r)
	} else {
		resolver.Announce(w, r, id)
	}
	accepted := []string{spring}
	if date := expires.FindStringSubmatch(spring); date != nil && id != "" {
		// Go read its clock a moment later.
		const layout = "Mon, 2 Jan 2006 15:04:05 GMT"
		at, err := time.Parse(layout, date[1])
		if err != nil || at.Format(layout) != date[1] {
			t.Fatalf("Spring wrote the date %q: %v", date[1], err)
		}
		for late := range 3 {
			accepted = append(accepted, strings.Replace(spring, date[1], at.Add(time.Duration(late)*time.Second).Format(layout), 1))
		}
	}
	if got := w.Header().Get("Set-Cookie"); !slices.Contains(accepted, got) {
		t.Errorf("\nGo writes     %s\nSpring writes %s", got, spring)
	}
}
