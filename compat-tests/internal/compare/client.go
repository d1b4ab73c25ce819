package compare

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	tokenHeader = "X-Auth-Token"
	cookieName  = "SESSION"
)

// Transport is how the id travels: a value of the twins' id flag.
type Transport string

// The transports of the twins. WebFlux's cookie is a raw one.
const (
	Cookie    Transport = "cookie"
	RawCookie Transport = "raw-cookie"
	Header    Transport = "header"
)

func (t Transport) encode(id string) string {
	if t == Cookie {
		return base64.StdEncoding.EncodeToString([]byte(id))
	}
	return id
}

func (t Transport) decode(value string) string {
	if id, err := base64.StdEncoding.DecodeString(value); t == Cookie && err == nil {
		return string(id)
	}
	return value
}

// A Client talks to twins and remembers the id that it is given, as a browser would.
type Client struct {
	Transport Transport
	// KeepsDeadCookie overlooks that a refused request clears the cookie, as WebFlux does for an unknown id.
	KeepsDeadCookie bool

	current, former string   // as they travel
	tokens          []string // the answers of /csrf
}

// An Answer is a response with its body read.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// ID returns the client's session id, or "" if it has none.
func (c *Client) ID() string { return c.Transport.decode(c.current) }

// Do sends a step's request to the twin at url, and waits until the twin has done with it.
func (c *Client) Do(ctx context.Context, url string, step Step) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, step.Method, url+step.Path, strings.NewReader(step.Body))
	if err != nil {
		return Answer{}, err
	}
	for name, value := range step.Header {
		request.Header.Set(name, value)
	}
	if step.Token > 0 && step.Token <= len(c.tokens) {
		request.Header.Set("X-CSRF-TOKEN", c.tokens[len(c.tokens)-step.Token])
	}
	for _, value := range c.carried(step.Carry) {
		switch {
		case value == "":
		case c.Transport == Header:
			request.Header.Add(tokenHeader, value)
		default:
			request.AddCookie(&http.Cookie{Name: cookieName, Value: value})
		}
	}
	answer, err := Send(request)
	if err != nil {
		return answer, err
	}
	if step.Path == "/csrf" && answer.Status == http.StatusOK {
		c.tokens = append(c.tokens, answer.Body)
	}
	if c.KeepsDeadCookie && answer.Status/100 == 4 && strings.HasPrefix(answer.Header.Get("Set-Cookie"), cookieName+"=;") {
		answer.Header.Del("Set-Cookie")
	}
	for _, value := range answer.Header.Values(tokenHeader) {
		c.remember(value)
	}
	for _, line := range answer.Header.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Name == cookieName {
			c.remember(cookie.Value)
		}
	}
	// Java saves once more after it has answered. A server takes a connection's
	// requests in turn, so when this one is answered that save is over.
	if request, err = http.NewRequestWithContext(ctx, http.MethodGet, url+"/ping", nil); err == nil {
		_, err = Send(request)
	}
	return answer, err
}

// Send sends any request and reads the whole response.
func Send(request *http.Request) (Answer, error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Answer{Status: response.StatusCode, Header: response.Header, Body: string(body)}, err
}

func (c *Client) carried(carry Carry) []string {
	return map[Carry][]string{
		Current:           {c.current},
		Former:            {c.former},
		Unknown:           {c.Transport.encode("0f8fad5b-d9cb-469f-a165-70867728950e")},
		Malformed:         {"%%%"},
		CurrentThenFormer: {c.current, c.former},
		FormerThenCurrent: {c.former, c.current},
	}[carry]
}

func (c *Client) remember(value string) {
	if c.current != "" && c.current != value {
		c.former = c.current
	}
	c.current = value
}

var datePattern = regexp.MustCompile(`\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT`)

// describeDate names the date with which WebFlux clears a cookie.
func describeDate(date string) string {
	if at, err := http.ParseTime(date); err == nil && time.Since(at).Abs() < patience {
		return "<now>"
	}
	return date
}

// describe adds the facts of an answer. The text of an error page is each framework's own affair.
func (c *Client) describe(step Step, a Answer, n *names, facts Facts) {
	facts["status"] = strconv.Itoa(a.Status)
	for _, name := range []string{"Set-Cookie", tokenHeader} {
		if values := a.Header.Values(name); values != nil {
			text := strings.Join(values, "\n")
			if c.current != c.ID() && c.current == c.Transport.encode(c.ID()) {
				text = strings.ReplaceAll(text, c.current, "base64("+c.ID()+")")
			}
			facts[name] = n.text(datePattern.ReplaceAllStringFunc(text, describeDate))
		}
	}
	if a.Status == http.StatusOK {
		facts["body"] = describeBody(step, a.Body, n)
	}
	if a.Status == http.StatusOK && step.Path != "/login" && step.Path != "/logout" { // which have no body
		facts["Content-Type"] = strings.ToLower(strings.ReplaceAll(a.Header.Get("Content-Type"), " ", ""))
	}
}
