package springsession

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/forwarded"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

// NewCookieResolver returns a resolver that reads and writes Spring Session's
// cookie, character for character. opts may be nil.
func NewCookieResolver(opts *CookieOptions) (IDResolver, error) {
	c := &cookieResolver{CookieOptions: *cmp.Or(opts, &CookieOptions{})}
	c.Name = cmp.Or(c.Name, "SESSION")
	c.Path = cmp.Or(c.Path, "/")
	c.SameSite = cmp.Or(c.SameSite, "Lax")
	c.Raw = c.Raw || c.WebFlux
	if c.JVMRoute != "" {
		c.suffix = "." + c.JVMRoute
	}
	err := c.check()
	if err == nil && c.DomainPattern != "" {
		c.domainPattern, err = compileDomainPattern(c.DomainPattern)
	}
	if err != nil {
		return nil, fmt.Errorf("springsession: cookie: %w", err)
	}
	return c, nil
}

type cookieResolver struct {
	CookieOptions
	suffix        string
	domainPattern *regexp.Regexp
}

func (c *cookieResolver) Resolve(r *http.Request) []string {
	var ids []string
	for _, cookie := range r.CookiesNamed(c.Name) {
		if id, ok := c.decode(cookie.Value); ok {
			ids = append(ids, strings.TrimSuffix(id, c.suffix))
		}
	}
	return ids
}

// decode follows Java's Base64 decoder, for which padding is optional but never partial.
func (c *cookieResolver) decode(value string) (string, bool) {
	if c.Raw {
		return value, true
	}
	encoding := base64.StdEncoding
	if len(value)%4 != 0 {
		encoding = base64.RawStdEncoding
	}
	id, err := encoding.DecodeString(value)
	return string(id), err == nil
}

func (c *cookieResolver) encode(id string) string {
	if c.Raw {
		return id + c.suffix
	}
	return base64.StdEncoding.EncodeToString([]byte(id + c.suffix))
}

func (c *cookieResolver) Announce(w http.ResponseWriter, r *http.Request, id string) {
	maxAge := cmp.Or(c.MaxAge, -1)
	if e, _, err := exchangeOf(r.Context()); err == nil && e.remember.Load() {
		maxAge = math.MaxInt32 * time.Second
	}
	// A Java node's generator may have drawn an ID that no raw cookie can carry.
	if value := c.encode(id); sessionid.Plain(value) {
		w.Header().Add("Set-Cookie", c.text(r, value, maxAge))
	}
}

func (c *cookieResolver) Expire(w http.ResponseWriter, r *http.Request) {
	w.Header().Add("Set-Cookie", c.text(r, c.encode(""), 0))
}

func (c *cookieResolver) Attach(r *http.Request, id string) {
	others := slices.DeleteFunc(r.Cookies(), func(cookie *http.Cookie) bool { return cookie.Name == c.Name })
	r.Header.Del("Cookie")
	for _, cookie := range append(others, &http.Cookie{Name: c.Name, Value: c.encode(id)}) {
		r.AddCookie(cookie)
	}
}

// text builds the header by hand, because http.Cookie orders and formats the
// attributes differently. A negative maxAge leaves the age out.
func (c *cookieResolver) text(r *http.Request, value string, maxAge time.Duration) string {
	parts := append(make([]string, 0, 9), c.Name+"="+value)
	add := func(present bool, part string) {
		if present {
			parts = append(parts, part)
		}
	}
	if maxAge >= 0 {
		parts = append(parts, "Max-Age="+strconv.FormatInt(int64(maxAge/time.Second), 10), "Expires="+c.expires(maxAge))
	}
	domain, httpOnly := c.domain(r), "HttpOnly"
	if c.WebFlux {
		httpOnly = "HTTPOnly"
	}
	add(domain != "" && !c.WebFlux, "Domain="+domain)
	add(c.Path != Omit, "Path="+c.Path)
	add(domain != "" && c.WebFlux, "Domain="+domain)
	add(c.secure(r), "Secure")
	add(!c.InsecureNoHTTPOnly, httpOnly)
	add(c.SameSite != Omit, "SameSite="+c.SameSite)
	add(c.Partitioned, "Partitioned")
	return strings.Join(parts, "; ")
}

func (c *cookieResolver) expires(maxAge time.Duration) string {
	switch at := time.Now().Add(maxAge).UTC(); {
	case c.WebFlux:
		return at.Format(http.TimeFormat)
	case maxAge == 0:
		return "Thu, 1 Jan 1970 00:00:00 GMT"
	default:
		return at.Format("Mon, 2 Jan 2006 15:04:05 GMT")
	}
}

func (c *cookieResolver) domain(r *http.Request) string {
	if c.domainPattern == nil {
		return c.Domain
	}
	// The host is the client's text, so the match must be a host name and no more.
	match := c.domainPattern.FindStringSubmatch((&url.URL{Host: r.Host}).Hostname())
	if match == nil || !domainName.MatchString(match[1]) {
		return ""
	}
	return match[1]
}

func (c *cookieResolver) secure(r *http.Request) bool {
	switch c.Secure {
	case SecureIfTLS:
		return r.TLS != nil
	case SecureIfForwarded:
		return forwarded.Scheme(r) == "https"
	default:
		return c.Secure == SecureAlways
	}
}
