package view

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

func toURL(s Scalar, class string) (Scalar, error) {
	text := s.Text
	if u, ok := s.Atom.(*url.URL); ok {
		text = u.String()
	} else if s.Type != Text {
		return s, errKind
	}
	switch {
	case class == uriClass && !isURI(text):
		return s, errors.New("java.net.URI refuses the text: a part is missing, or a character needs escaping")
	case class == urlClass && !isURL(text):
		return s, errors.New("a java.net.URL must be absolute, with a valid host and port and a protocol that Java has")
	}
	if u := exactURL(text); u != nil {
		return atom(class, u), nil
	}
	return Scalar{Type: Text, Class: class, Text: text}, nil
}

// exactURL parses text, or returns nil if the result would print otherwise.
func exactURL(text string) *url.URL {
	if u, err := url.Parse(text); err == nil && u.String() == text {
		return u
	}
	return nil
}

// uriSyntax is RFC 2396 with Java's changes: other scripts' letters are allowed, and
// so are brackets, except in a path. Its group is an authority with brackets.
var uriSyntax = sync.OnceValue(func() *regexp.Regexp {
	const (
		scheme    = `[A-Za-z][A-Za-z0-9+.-]*:`
		plain     = `[\w!.~'()*,;$&+=-]|%[[:xdigit:]]{2}|[^\x00-\x9f\pZ]`
		anything  = `(?:` + plain + `|[:@/?\[\]])*`
		path      = `(?:/(?:` + plain + `|[:@/])*)?`
		query     = `(?:\?` + anything + `)?`
		authority = `//(?:(?:` + plain + `|[:@])*|((?:(?:` + plain + `|:)*@)?\[[\w:.%]+\](?::\d*)?))`
		opaque    = scheme + `(?:` + plain + `|[:@?\[\]])` + anything
		absolute  = `(?:` + scheme + `)?(?:` + authority + path + `|/(?:(?:` + plain + `|[:@])+` + path + `)?)` + query
		relative  = `(?:(?:` + plain + `|@)+` + path + `)?` + query
	)
	return regexp.MustCompile(`^(?:` + opaque + `|` + absolute + `|` + relative + `)(?:#` + anything + `)?$`)
})

func isURI(text string) bool {
	match := uriSyntax().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	// An empty authority must be followed by something.
	if _, rest, _ := strings.Cut(text, ":"); text == "//" || rest == "//" && !strings.ContainsAny(text[:len(text)-2], "/?#") {
		return false
	}
	return isAuthority(match[1])
}

func isURL(text string) bool {
	protocol, rest, ok := strings.Cut(text, ":")
	switch strings.ToLower(protocol) {
	case "jar":
		inner, _, ok := strings.Cut(rest, "!/")
		return ok && !strings.HasPrefix(strings.ToLower(inner), "jar:") && isURL(inner)
	case "mailto":
		address, _, _ := strings.Cut(rest, "#")
		return strings.TrimSpace(address) != ""
	case "http", "https", "ftp", "file", "jrt":
		if authority, ok := strings.CutPrefix(rest, "//"); ok {
			return isAuthority(authority[:strings.IndexAny(authority+"/", "/?#")])
		}
		return ok
	}
	return false
}

// isAuthority reports whether Java accepts the host and the port.
func isAuthority(authority string) bool {
	hostPort := authority[strings.IndexByte(authority, '@')+1:]
	host, port, _ := strings.Cut(hostPort, ":")
	if literal, ok := strings.CutPrefix(hostPort, "["); ok {
		address, rest, closed := strings.Cut(literal, "]")
		if ip, err := netip.ParseAddr(address); err != nil || !ip.Is6() || !closed {
			return false
		}
		if host, port, _ = strings.Cut(rest, ":"); host != "" {
			return false
		}
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\x7f\"<>@[\\]^`{|}", r) }) {
		return false
	}
	_, err := strconv.ParseUint(port, 10, 31)
	return port == "" || err == nil
}
