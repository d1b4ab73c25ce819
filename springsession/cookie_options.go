package springsession

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

// Omit leaves out a cookie's Path or SameSite attribute when given as its value.
const Omit = "-"

// A SecureMode says when the cookie is marked Secure.
type SecureMode int

const (
	// SecureIfTLS marks it when the request came over TLS.
	SecureIfTLS SecureMode = iota
	// SecureIfForwarded also marks it when a proxy's X-Forwarded-Proto or Forwarded
	// header says https, as Spring Boot does with server.forward-headers-strategy.
	SecureIfForwarded
	// SecureAlways is Spring Boot's secure=true.
	SecureAlways
	// SecureNever is Spring Boot's secure=false.
	SecureNever
)

// CookieOptions are the settings of Spring's DefaultCookieSerializer. The zero
// value is its default. Name, Path and Domain must equal the Java side's, or
// browsers keep two cookies.
type CookieOptions struct {
	// Name defaults to SESSION.
	Name string
	// Path defaults to "/". Spring's default is the Java application's context path.
	Path string
	// Domain is absent by default. It has no leading dot.
	Domain string
	// DomainPattern, instead of Domain, is a regular expression for the request's
	// whole host name, in any letter case. Its first group is the domain.
	DomainPattern string
	// MaxAge is in whole seconds. By default the cookie ends with the browser session.
	MaxAge time.Duration
	// Secure defaults to [SecureIfTLS].
	Secure SecureMode
	// InsecureNoHTTPOnly leaves out HttpOnly, so that scripts can read the ID.
	InsecureNoHTTPOnly bool
	// SameSite is "Lax" (the default), "Strict", "None" or [Omit].
	SameSite string
	// Partitioned adds the attribute of that name.
	Partitioned bool
	// Raw sends the ID without Base64, like useBase64Encoding=false and Spring Session 1.3.
	Raw bool
	// JVMRoute is appended to the ID after a dot, and removed from IDs that end in it.
	JVMRoute string
	// WebFlux writes the cookie of CookieWebSessionIdResolver instead: always raw, and
	// spelled as Reactor Netty does. A WebFlux node deletes a cookie that it cannot read.
	WebFlux bool
}

var domainName = regexp.MustCompile(`^[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?)*$`)

func (o *CookieOptions) check() error {
	switch {
	case !isToken(o.Name):
		return fmt.Errorf("name %q is not a valid cookie name", o.Name)
	case strings.ContainsFunc(o.Path, func(r rune) bool { return r < ' ' || r > '~' || r == ';' }):
		return fmt.Errorf("path %q may hold only printable ASCII, and no semicolon", o.Path)
	case o.Domain != "" && o.DomainPattern != "":
		return errors.New("set Domain or DomainPattern, not both")
	case o.Domain != "" && !domainName.MatchString(o.Domain):
		return fmt.Errorf("domain %q is not a host name (Spring refuses a leading dot too)", o.Domain)
	case o.MaxAge < 0 || o.MaxAge%time.Second != 0 || o.MaxAge > math.MaxInt32*time.Second:
		return fmt.Errorf("max age %v is not a positive whole number of seconds that fits 32 bits", o.MaxAge)
	case o.Secure < SecureIfTLS || o.Secure > SecureNever:
		return fmt.Errorf("unknown secure mode %d", o.Secure)
	case o.WebFlux && o.JVMRoute != "":
		return errors.New("WebFlux has no JVM route")
	case !sessionid.Plain(o.JVMRoute):
		return fmt.Errorf("JVM route %q holds a character that a cookie cannot", o.JVMRoute)
	}
	switch strings.ToLower(o.SameSite) {
	case "lax", "strict", "none", Omit:
		return nil
	}
	return fmt.Errorf("SameSite %q is not Lax, Strict, None or Omit", o.SameSite)
}

func compileDomainPattern(pattern string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(`(?i)^(?:` + pattern + `)$`)
	if err == nil && re.NumSubexp() == 0 {
		err = errors.New("domain pattern has no group")
	}
	return re, err
}
