package sessiontest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A Client stands for one browser, and follows its session through creation, ID changes
// and logout. Call its methods from the test's goroutine; the requests that it has made
// may be handled concurrently.
//
// While it has a session, its requests other than GET, HEAD, OPTIONS and TRACE carry a
// valid CSRF token, unless the test has set the token's header itself.
type Client struct {
	store *Store

	mu      sync.Mutex
	id      string
	unsaved []*springsession.Exchange // of handlers that were called directly
}

// Login logs the client in, keeps its attributes, and returns it.
func (c *Client) Login(l security.Login) *Client {
	c.store.tb.Helper()
	return c.setUp(func(w http.ResponseWriter, r *http.Request) error { return c.store.Auth.Login(w, r, l) })
}

// Request is like [httptest.NewRequest], for a handler that is called directly: the
// request's context holds the session, as if the middleware had run. The handler's
// changes are saved when the client is next used.
func (c *Client) Request(method, target string, body io.Reader) *http.Request {
	c.store.tb.Helper()
	r := c.prepare(httptest.NewRequest(method, target, body))
	v := visitOf(r)
	v.direct = c.store.Sessions.Begin(httptest.NewRecorder(), r)
	return v.direct.Request()
}

// Serve sends a copy of r, with the session's ID, to a router that has the middleware
// of [Store.Sessions]. A route that lacks the middleware fails as it would in production.
func (c *Client) Serve(router http.Handler, r *http.Request) *httptest.ResponseRecorder {
	c.store.tb.Helper()
	w := httptest.NewRecorder()
	router.ServeHTTP(w, c.prepare(r))
	return w
}

// Session returns the client's session as it is stored now, or nil if it has none.
// Call [springsession.Session.Save] to store changes to it.
func (c *Client) Session() *springsession.Session {
	c.store.tb.Helper()
	s, err := c.store.Sessions.Peek(context.Background(), c.settle())
	if !errors.Is(err, springsession.ErrNoSession) {
		c.store.check(err)
	}
	return s
}

// settle does what the middleware would have done after each direct call, and returns the session's ID.
func (c *Client) settle() string {
	c.store.tb.Helper()
	c.mu.Lock()
	unsaved := c.unsaved
	c.unsaved = nil
	c.mu.Unlock()
	for _, exchange := range unsaved {
		c.store.check(exchange.End())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.id
}

// identify returns a copy of r that carries the session's ID and leads back to c.
func (c *Client) identify(r *http.Request) *http.Request {
	c.store.tb.Helper()
	r = r.Clone(context.WithValue(r.Context(), visitKey{}, &visit{client: c}))
	if id := c.settle(); id != "" {
		c.store.resolver.Attach(r, id)
	}
	return r
}

func (c *Client) prepare(r *http.Request) *http.Request {
	c.store.tb.Helper()
	r = c.identify(r)
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
		return r
	}
	if mode := c.store.csrf; mode == security.CSRFCookie || mode == security.CSRFSession && c.Session() != nil {
		c.run(r, func(w http.ResponseWriter, r *http.Request) error {
			token, err := c.store.Auth.CSRFToken(w, r) // this also adds a token's cookie to r
			if _, set := r.Header[http.CanonicalHeaderKey(token.Header)]; err == nil && !set {
				r.Header.Set(token.Header, token.Value)
			}
			return err
		})
	}
	return r
}

func (c *Client) setUp(handle func(http.ResponseWriter, *http.Request) error) *Client {
	c.store.tb.Helper()
	c.run(c.identify(httptest.NewRequest(http.MethodGet, "/", nil)), handle)
	return c
}

func (c *Client) run(r *http.Request, handle func(http.ResponseWriter, *http.Request) error) {
	c.store.tb.Helper()
	exchange := c.store.Sessions.Begin(httptest.NewRecorder(), r)
	c.store.check(handle(exchange.Writer(), exchange.Request()))
	c.store.check(exchange.End())
}

type visitKey struct{}

// A visit ties a request to the client that made it.
type visit struct {
	client *Client
	direct *springsession.Exchange // from Client.Request
}

func visitOf(r *http.Request) *visit {
	v, _ := r.Context().Value(visitKey{}).(*visit)
	return v
}

// follower stands beside the real resolver, and tells a request's client what a browser would learn.
type follower struct{}

// Resolve notes that a handler has asked for the session. A request that is yet to be
// handled must not be ended, or its handler could no longer change the ID.
func (follower) Resolve(r *http.Request) []string {
	if v := visitOf(r); v != nil && v.direct != nil && v.direct.Request() == r {
		v.client.mu.Lock()
		defer v.client.mu.Unlock()
		v.client.unsaved = append(v.client.unsaved, v.direct)
	}
	return nil
}

func (follower) Announce(_ http.ResponseWriter, r *http.Request, id string) {
	if v := visitOf(r); v != nil {
		v.client.mu.Lock()
		defer v.client.mu.Unlock()
		v.client.id = id
	}
}

func (f follower) Expire(w http.ResponseWriter, r *http.Request) { f.Announce(w, r, "") }

func (follower) Attach(*http.Request, string) {}
