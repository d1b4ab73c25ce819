package springsession

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Transport returns a RoundTripper for calling a Java service as the same user. To
// the named hosts it sends the ID of the session in the outgoing request's context,
// having saved that session first. A nil base is [http.DefaultTransport].
//
// A host is a name or address with an optional port, such as "orders:8080"; without
// one it stands for the ports 80 and 443. No other host is sent the ID, and after a
// redirect through another host, or from https to http, nobody is. Without a session
// the request goes out as it is.
//
// The caller's [Session] does not show what the other service changes.
func (m *Manager) Transport(base http.RoundTripper, hosts ...string) (http.RoundTripper, error) {
	t := &transport{manager: m, base: cmp.Or(base, http.DefaultTransport)}
	for _, host := range hosts {
		if u, err := url.Parse("//" + host); err != nil || u.Host != host || u.Hostname() == "" || strings.Contains(host, "*") {
			return nil, fmt.Errorf("springsession: %q is not a host with an optional port", host)
		}
		t.hosts = append(t.hosts, strings.ToLower(host))
	}
	if len(hosts) == 0 {
		return nil, errors.New("springsession: name the hosts that may be sent session IDs")
	}
	return t, nil
}

type transport struct {
	manager *Manager
	base    http.RoundTripper
	hosts   []string
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !t.trusts(r) {
		return t.base.RoundTrip(r)
	}
	s, err := FromContext(r.Context())
	if errors.Is(err, ErrNoSession) {
		return t.base.RoundTrip(r)
	} else if err == nil {
		err = s.Save(r.Context())
	}
	if err != nil {
		if r.Body != nil {
			_ = r.Body.Close() // as a RoundTripper must
		}
		return nil, err
	}
	// The client builds a redirect from its own request, which so never holds the ID.
	r = r.Clone(r.Context())
	t.manager.resolver.Attach(r, s.ID())
	return t.base.RoundTrip(r)
}

// trusts reports whether r, and every request that was redirected to it, goes to a named host.
func (t *transport) trusts(r *http.Request) bool {
	for hop := r; hop != nil; hop = hop.Response.Request {
		if !t.names(hop.URL) || hop.URL.Scheme == "https" && r.URL.Scheme != "https" {
			return false
		}
		if hop.Response == nil {
			return true
		}
	}
	return false
}

func (t *transport) names(u *url.URL) bool {
	port := ":" + map[string]string{"http": "80", "https": "443"}[u.Scheme]
	host := strings.TrimSuffix(strings.ToLower(u.Host), port)
	return slices.Contains(t.hosts, host) || slices.Contains(t.hosts, host+port)
}
