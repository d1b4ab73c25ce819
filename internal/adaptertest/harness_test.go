package adaptertest

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// patience only keeps a broken test from hanging.
const patience = 10 * time.Second

// A call is one request, with the framework's own ways to answer it.
type call struct {
	w         http.ResponseWriter
	r         *http.Request
	session   func() (*springsession.Session, error)
	start     func() (*springsession.Session, error)
	json      func(code int, v any) error
	redirect  func(url string) error
	noContent func() error
	refuse    func() error // answers 403 through the framework's error path
}

// A handler's error takes the framework's error path too.
type handler func(call) error

// A layer is one middleware.
type layer int

const (
	sessions layer = iota
	recovery
	compression
)

// A framework serves h on every path, behind an access logger that reports to
// logged and then the layers, outermost first.
type framework func(m *springsession.Manager, layers []layer, logged func(status int), h handler) http.Handler

var frameworks = map[string]framework{"nethttp": netHTTP, "gin": ginEngine, "echo": echoV5, "echov4": echoV4}

// An app is one framework on one Redis.
type app struct {
	*testing.T
	framework framework
	layers    []layer
	options   springsession.Options
	redis     *miniredis.Miniredis
	repo      springsession.Repository
	server    *httptest.Server
	done      chan struct{} // closed when the whole chain has returned
	logged    int           // valid after done
}

func newApp(t *testing.T, f framework) *app {
	a := &app{T: t, framework: f, layers: []layer{recovery, sessions}, redis: miniredis.RunT(t)}
	a.options.Logger = slog.New(slog.DiscardHandler)
	client := redis.NewClient(&redis.Options{Addr: a.redis.Addr()})
	t.Cleanup(func() { _ = client.Close() })
	var err error
	a.repo, err = redisrepo.New(client, redisrepo.Indexed, &redisrepo.Options{NoBackground: true, CommandTimeout: patience})
	a.must(err)
	return a
}

func onEveryFramework(t *testing.T, test func(*app)) {
	for name, f := range frameworks {
		t.Run(name, func(t *testing.T) { test(newApp(t, f)) })
	}
}

func (a *app) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func equal[T comparable](a *app, what string, got, want T) {
	a.Helper()
	if got != want {
		a.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func (a *app) wantError(what string, got, want error) {
	a.Helper()
	if !errors.Is(got, want) {
		a.Errorf("%s: error %v, want %v", what, got, want)
	}
}

func (a *app) manager() *springsession.Manager {
	m, err := springsession.NewManager(a.repo, &a.options)
	a.must(err)
	return m
}

// serve starts a server for one request.
func (a *app) serve(h handler) {
	chain := a.framework(a.manager(), a.layers, func(status int) { a.logged = status }, h)
	a.done = make(chan struct{})
	a.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(a.done)
		chain.ServeHTTP(w, r)
	}))
	a.server.Config.ErrorLog = log.New(complaints{a.T}, "", 0)
	a.server.Start()
	a.server.Client().Timeout = patience
	a.server.Client().CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	a.Cleanup(a.server.Close)
}

// complaints fails the test if net/http logs anything, such as a second WriteHeader.
type complaints struct{ t *testing.T }

func (c complaints) Write(p []byte) (int, error) {
	c.t.Errorf("net/http logged: %s", p)
	return len(p), nil
}

// await waits for a signal, and fails the test without it.
func (a *app) await(what string, signal <-chan struct{}) {
	select {
	case <-signal:
	case <-time.After(patience):
		a.Errorf("gave up waiting for %s", what)
	}
}

func cookieFor(id string) http.Header {
	if id == "" {
		return http.Header{}
	}
	return http.Header{"Cookie": {"SESSION=" + base64.StdEncoding.EncodeToString([]byte(id))}}
}

// A reply is a response whose headers have arrived.
type reply struct {
	status int
	header http.Header
	body   io.ReadCloser
}

// open requests the page with the session id, if any.
func (a *app) open(id string) reply {
	r, err := http.NewRequestWithContext(a.Context(), http.MethodGet, a.server.URL, nil)
	a.must(err)
	r.Header = cookieFor(id)
	return a.send(r)
}

func (a *app) send(r *http.Request) reply {
	response, err := a.server.Client().Do(r)
	a.must(err)
	a.Cleanup(func() { _ = response.Body.Close() })
	return reply{response.StatusCode, response.Header, response.Body}
}

// finish returns the rest of the body, once the chain has returned.
func (a *app) finish(r reply) string {
	body, err := io.ReadAll(r.body)
	a.must(err)
	a.await("the handler to return", a.done)
	return string(body)
}

// get serves h and returns its whole response.
func (a *app) get(id string, h handler) (reply, string) {
	a.serve(h)
	r := a.open(id)
	return r, a.finish(r)
}

// announced returns the ID in the only Set-Cookie header.
func (a *app) announced(header http.Header) string {
	a.Helper()
	lines := header.Values("Set-Cookie")
	if len(lines) != 1 {
		a.Fatalf("Set-Cookie = %q, want one", lines)
	}
	cookie, err := http.ParseSetCookie(lines[0])
	a.must(err)
	id, err := base64.StdEncoding.DecodeString(cookie.Value)
	a.must(err)
	return string(id)
}

// seed stores a session whose note is "old".
func (a *app) seed() string {
	s, err := a.manager().Create(a.Context())
	a.must(err)
	a.must(s.Set("note", "old"))
	a.must(s.Save(a.Context()))
	return s.ID()
}

const noSession = "<no session>"

// stored returns the note that Redis holds for a session.
func (a *app) stored(id string) string {
	a.Helper()
	s, err := a.manager().Open(a.Context(), id)
	if errors.Is(err, springsession.ErrNoSession) {
		return noSession
	}
	a.must(err)
	note, err := springsession.Get[string](s, "note")
	a.must(err)
	return note
}

// note sets the session's note from within a handler, creating the session if need be.
func (a *app) note(c call, text string) {
	s, err := c.start()
	if err == nil {
		err = s.Set("note", text)
	}
	a.wantError("setting the note", err, nil)
}

func (a *app) breakRedis() { a.redis.SetError("ERR out of order") }

// logOut ends a session as another request would.
func (a *app) logOut(id string) {
	ctx := context.Background()
	s, err := a.manager().Open(ctx, id)
	if err == nil {
		err = s.Invalidate(ctx)
	}
	a.wantError("logging out", err, nil)
}

// answers are the ways in which a handler can respond.
var answers = map[string]struct {
	respond handler
	status  int
	body    string // a part of it
}{
	"JSON":       {func(c call) error { return c.json(http.StatusCreated, []int{42}) }, http.StatusCreated, "[42]"},
	"redirect":   {func(c call) error { return c.redirect("/next") }, http.StatusFound, ""},
	"no content": {func(c call) error { return c.noContent() }, http.StatusNoContent, ""},
	"nothing":    {func(call) error { return nil }, http.StatusOK, ""},
	"error":      {func(c call) error { return c.refuse() }, http.StatusForbidden, ""},
	"panic":      {func(call) error { panic("on purpose") }, http.StatusInternalServerError, "recovered"},
	"Write": {func(c call) error {
		_, err := c.w.Write([]byte("text"))
		return err
	}, http.StatusOK, "text"},
	"WriteString": {func(c call) error {
		_, err := io.WriteString(c.w, "text")
		return err
	}, http.StatusOK, "text"},
	"event": {func(c call) error {
		c.w.WriteHeader(http.StatusOK)
		sendEvent(c, "data: one\n\n")
		return nil
	}, http.StatusOK, "data: one"},
}

// orders are the arrangements of middleware under which every answer is tried.
var orders = map[string][]layer{
	"recovery outside": {recovery, sessions},
	"recovery inside":  {sessions, recovery},
	"gzip outside":     {compression, recovery, sessions},
	"gzip inside":      {sessions, compression, recovery},
}

// onEveryAnswer runs test for each framework, answer and order of middleware.
func onEveryAnswer(t *testing.T, test func(a *app, respond handler, status int, body string)) {
	for order, layers := range orders {
		for name, answer := range answers {
			t.Run(order+"/"+name, func(t *testing.T) {
				onEveryFramework(t, func(a *app) {
					a.layers = layers
					test(a, answer.respond, answer.status, answer.body)
				})
			})
		}
	}
}
