package bootconfig

import (
	"cmp"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

func (c *config) bindCookie(s *Settings) {
	cookie := &s.Cookie
	cookie.WebFlux, cookie.Raw = c.webFlux(), c.boot.major() == 1
	var contextPath value
	if cookie.WebFlux {
		contextPath = c.get("spring.webflux.base-path")
	} else {
		contextPath = c.under(servletPrefix, "context-path", "")
	}
	path := strings.TrimSuffix(strings.TrimSpace(contextPath.text), "/")
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	s.Security.CookiePath = cmp.Or(path, "/")
	if cookie.Path = cmp.Or(path, "/"); cookie.WebFlux || c.boot < 2_06_00 {
		cookie.Path = path + "/"
	}
	if !cookie.WebFlux && (c.boot < 2_01_00 || c.boot == 4_00_00 || c.boot == 4_00_01) {
		cookie.SameSite = springsession.Omit
	}
	if c.trustsProxy() {
		cookie.Secure = springsession.SecureIfForwarded
	}
	if cookie.WebFlux && c.boot >= 2_06_00 || !cookie.WebFlux && c.boot.major() > 1 {
		c.bindCookieKeys(cookie)
	}
	c.checkCookie(contextPath, cookie)
}

func (c *config) bindCookieKeys(cookie *springsession.CookieOptions) {
	key := func(name, otherwise string) value {
		if cookie.WebFlux {
			return c.get("server.reactive.session.cookie." + name)
		}
		v := c.under(servletPrefix, "session.cookie."+name, otherwise)
		if !v.set {
			v.text = ""
		}
		return v
	}
	for _, setting := range []struct {
		field *string
		value value
	}{{&cookie.Name, key("name", "SESSION")}, {&cookie.Domain, key("domain", "")}, {&cookie.Path, key("path", cookie.Path)}} {
		if setting.value.set && setting.value.text == "" && setting.field != &cookie.Domain {
			c.failf(setting.value.entry, "the value is empty, which Boot does not take for the default: remove the key")
		}
		*setting.field = cmp.Or(setting.value.text, *setting.field)
		c.checkCookie(setting.value, cookie)
	}
	maxAge := key("max-age", "-1")
	if cookie.MaxAge = max(maxAge.duration(time.Second, -time.Second).Truncate(time.Second), -1); cookie.MaxAge == 0 {
		c.failf(maxAge.entry, "with a max-age of zero, browsers drop the cookie at once")
	}
	cookie.MaxAge = max(cookie.MaxAge, 0)
	if !cookie.WebFlux && (c.boot <= 2_00_06 || c.boot == 2_01_00) {
		return // these releases pass on no other key
	}
	cookie.InsecureNoHTTPOnly = !key("http-only", "true").bool(true)
	if secure := key("secure", "false"); secure.text != "" {
		if cookie.Secure = springsession.SecureNever; secure.bool(false) {
			cookie.Secure = springsession.SecureAlways
		}
	}
	if cookie.WebFlux || c.boot >= 2_06_02 {
		switch sameSite := key("same-site", "lax").enum("Lax", "Strict", "None", "omitted"); sameSite {
		case "omitted":
			if c.boot < 3_05_00 {
				c.failf(key("same-site", "").entry, "before 3.5 Boot refuses this value")
			}
			cookie.SameSite = springsession.Omit
		default:
			cookie.SameSite = cmp.Or(sameSite, cookie.SameSite)
		}
	}
	cookie.Partitioned = c.boot >= 3_04_00 && key("partitioned", "false").bool(false)
}

// checkCookie blames the key that was bound last, if the cookie could not be written.
func (c *config) checkCookie(last value, cookie *springsession.CookieOptions) {
	if _, err := springsession.NewCookieResolver(cookie); err != nil { // it quotes the value
		c.failf(last.entry, "a cookie cannot have this value: look for spaces, quotes and semicolons, or a domain's leading dot")
	}
}

// trustsProxy reports whether X-Forwarded-Proto makes a request secure.
func (c *config) trustsProxy() bool {
	strategy := c.get("server.forward-headers-strategy")
	if c.boot >= 4_02_00 {
		strategy = c.get("server.request.header.forwarded.strategy").or(func() value { return strategy })
	}
	if c.boot < 2_02_00 || strategy.text == "" && c.boot < 2_03_00 {
		return c.get("server.use-forward-headers").bool(c.cloudPlatform() != "none")
	}
	name := strategy.enum("native", "framework", "none", "web-server")
	return name != "none" && (name != "" || c.cloudPlatform() != "none")
}
