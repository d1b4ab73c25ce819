// Package forwarded reads what a reverse proxy says about the original request.
package forwarded

import (
	"net/http"
	"regexp"
	"strings"
)

var protoParameter = regexp.MustCompile(`(?i)^[^,]*?\bproto="?(\w+)`)

// Scheme returns "https" if r came over TLS or the first proxy says that the
// client's request did, and "http" otherwise.
func Scheme(r *http.Request) string {
	proto, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	if match := protoParameter.FindStringSubmatch(r.Header.Get("Forwarded")); match != nil {
		proto = match[1]
	}
	if r.TLS != nil || strings.EqualFold(strings.TrimSpace(proto), "https") {
		return "https"
	}
	return "http"
}
