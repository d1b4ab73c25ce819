package security

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/forwarded"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// savedRequestAttribute is where Java's login looks for the URL to return to.
const savedRequestAttribute = "SPRING_SECURITY_SAVED_REQUEST"

// savedRequest is the part of a DefaultSavedRequest from which Java builds that URL.
type savedRequest struct {
	Scheme      string
	ServerName  string
	ServerPort  int
	RequestURI  string
	QueryString string
}

var defaultPorts = map[string]int{"http": 80, "https": 443}

func (s savedRequest) url() string {
	host := s.ServerName
	if s.ServerPort != defaultPorts[s.Scheme] {
		host += ":" + strconv.Itoa(s.ServerPort)
	}
	return s.Scheme + "://" + host + s.target()
}

func (s savedRequest) target() string {
	if s.QueryString == "" {
		return s.RequestURI
	}
	return s.RequestURI + "?" + s.QueryString
}

// requestOf describes r as its client addressed it.
func requestOf(r *http.Request) (savedRequest, error) {
	host, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	host = cmp.Or(strings.TrimSpace(host), r.Host)
	origin, err := url.Parse("//" + host)
	if err != nil || origin.Host != host || origin.Hostname() == "" {
		return savedRequest{}, errors.New("security: the request's host is not valid")
	}
	target, err := url.ParseRequestURI(r.RequestURI) // r.URL may have lost a prefix
	if err != nil {
		target = r.URL
	}
	s := savedRequest{
		Scheme: forwarded.Scheme(r), ServerName: origin.Hostname(), QueryString: target.RawQuery,
		// On its own, a path that starts with two slashes names another host.
		RequestURI: "/" + strings.TrimLeft(target.EscapedPath(), "/"),
	}
	if strings.Contains(s.ServerName, ":") {
		s.ServerName = strings.TrimSuffix(net.JoinHostPort(s.ServerName, ""), ":")
	}
	port, _ := strconv.ParseUint(origin.Port(), 10, 16)
	s.ServerPort = cmp.Or(int(port), defaultPorts[s.Scheme])
	return s, nil
}

// isNavigation reports whether r is a browser going to a page, rather than a script
// or an image that could not follow a login.
func isNavigation(r *http.Request) bool {
	if r.Method != http.MethodGet {
		return false
	}
	if mode := r.Header.Get("Sec-Fetch-Mode"); mode != "" {
		return mode == "navigate"
	}
	accept := r.Header.Get("Accept")
	return r.Header.Get("X-Requested-With") == "" && r.Header.Get("Upgrade") == "" &&
		(accept == "" || accept == "*/*" || strings.Contains(accept, "text/html"))
}

func (a *Auth) saveRequest(r *http.Request) error {
	if a.opts.Identify != nil {
		return nil // only Spring Security would look for it
	}
	request, err := requestOf(r)
	if err != nil {
		return err
	}
	var value any = request.target()
	if !a.webFlux {
		value = a.savedRequestBuilder(request)
	}
	data, err := a.marshal(value)
	if err != nil {
		return err
	}
	s, err := springsession.Start(r.Context())
	if err != nil {
		return err
	}
	return s.SetRaw(savedRequestAttribute, data)
}

func (a *Auth) savedURL(s *springsession.Session) (string, error) {
	if a.webFlux {
		return springsession.Get[string](s, savedRequestAttribute)
	}
	request, err := springsession.Get[savedRequest](s, savedRequestAttribute)
	if err == nil && request.ServerName == "" {
		err = errors.New("security: the saved request is not a DefaultSavedRequest")
	}
	return request.url(), err
}

// forgetRequest removes the saved request once the user is back at it, as Java does for its own.
func (a *Auth) forgetRequest(s *springsession.Session, r *http.Request) {
	if !s.Has(savedRequestAttribute) {
		return
	}
	saved, err := a.savedURL(s)
	if request, _ := requestOf(r); err == nil && (saved == request.url() || saved == request.target()) {
		_ = s.Remove(savedRequestAttribute) // a failure to save replaces the response
	}
}

// TakeSavedURL returns the URL at which a guard, in Go or Java, sent the user to
// the login page, and forgets it. It returns "" if there is none. A login handler
// in Go redirects there.
func (a *Auth) TakeSavedURL(ctx context.Context) (string, error) {
	var saved string
	s, err := springsession.FromContext(ctx)
	if err == nil {
		saved, err = a.savedURL(s)
	}
	if errors.Is(err, springsession.ErrNoSession) || errors.Is(err, springsession.ErrNoAttribute) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return saved, s.Remove(savedRequestAttribute)
}
