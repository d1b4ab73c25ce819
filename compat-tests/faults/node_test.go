package faults

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// A setup is how a node differs from the defaults.
type setup struct {
	redisrepo.Options
	client    redis.Options // with the store's address, unless it names a proxy's
	flushMode springsession.FlushMode
}

// A node is a Go service in the test's own process.
type node struct {
	t        *testing.T
	client   *redis.Client
	repo     *redisrepo.Repository
	sessions *springsession.Manager
	auth     *security.Auth
	scripts  scriptHook
}

func (st *store) newNode(with setup) *node {
	t := st.t
	t.Helper()
	n := &node{t: t}
	with.client.Addr, with.client.ReadTimeout = cmp.Or(with.client.Addr, st.addr), patience
	n.client = redis.NewClient(&with.client)
	t.Cleanup(func() { _ = n.client.Close() })
	n.client.AddHook(&n.scripts)

	quiet := slog.New(slog.DiscardHandler)
	with.Namespace, with.ClusterProxy, with.CommandTimeout, with.Logger = st.namespace, st.slots, patience, quiet
	var err error
	n.repo, err = redisrepo.New(n.client, st.layout, &with.Options)
	must(t, err)
	t.Cleanup(n.repo.Close)
	cookie, err := springsession.NewCookieResolver(nil) // one form for all layouts
	must(t, err)
	n.sessions, err = springsession.NewManager(n.repo, &springsession.Options{Resolver: cookie, FlushMode: with.flushMode, Logger: quiet})
	must(t, err)
	n.auth, err = security.New(n.sessions, security.Options{Version: harness.Boot35.Security()})
	must(t, err)
	return n
}

// requestsOnly is a node whose every command belongs to a request.
func requestsOnly() setup { return setup{Options: redisrepo.Options{NoBackground: true}} }

// An action is a handler.
type action func(http.ResponseWriter, *http.Request) error

func (n *node) handler(act action, result *error) http.Handler {
	return n.sessions.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if *result = act(w, r); *result != nil {
			w.WriteHeader(security.StatusCode(*result))
		}
	}))
}

// serve runs one request with the cookie for id, if that is set.
func (n *node) serve(id string, act action) (a answer) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)
	addCookie(r, id)
	n.handler(act, &a.err).ServeHTTP(w, r)
	a.status, a.id = w.Code, announcedID(w.Header())
	return a
}

// start runs a request in the background, and returns once it has called pause.
// finish lets it go on, and waits for its answer.
func (n *node) start(id string, stage func(pause func()) action) (finish func() answer) {
	n.t.Helper()
	paused, resume, answered := make(chan struct{}), make(chan struct{}), make(chan answer, 1)
	act := stage(func() {
		close(paused)
		select {
		case <-resume:
		case <-n.t.Context().Done():
		}
	})
	go func() { answered <- n.serve(id, act) }()
	receive(n.t, "the request to pause", paused)
	return func() answer {
		n.t.Helper()
		close(resume)
		return receive(n.t, "the request to end", answered)
	}
}

// slow starts a request that pauses between loading its session and acting on it.
func (n *node) slow(id string, act action) (finish func() answer) {
	n.t.Helper()
	return n.start(id, func(pause func()) action {
		return steps(read, do(pause), act)
	})
}

func steps(acts ...action) action {
	return func(w http.ResponseWriter, r *http.Request) error {
		for _, act := range acts {
			if err := act(w, r); err != nil {
				return err
			}
		}
		return nil
	}
}

func do(f func()) action {
	return func(http.ResponseWriter, *http.Request) error { f(); return nil }
}

func onSession(use func(context.Context, *springsession.Session) error) action {
	return func(_ http.ResponseWriter, r *http.Request) error {
		s, err := springsession.FromContext(r.Context())
		if err != nil {
			return err
		}
		return use(r.Context(), s)
	}
}

func create(_ http.ResponseWriter, r *http.Request) error {
	_, err := springsession.Start(r.Context())
	return err
}

var (
	read       = onSession(func(context.Context, *springsession.Session) error { return nil })
	changeID   = onSession(func(_ context.Context, s *springsession.Session) error { return s.ChangeID() })
	save       = onSession(func(ctx context.Context, s *springsession.Session) error { return s.Save(ctx) })
	invalidate = onSession(func(ctx context.Context, s *springsession.Session) error { return s.Invalidate(ctx) })
)

func set(name, value string) action {
	return onSession(func(_ context.Context, s *springsession.Session) error { return s.Set(name, value) })
}

func setTimeout(d time.Duration) action {
	return onSession(func(_ context.Context, s *springsession.Session) error { return s.SetTimeout(d) })
}

func increment(name string) action {
	return onSession(func(ctx context.Context, s *springsession.Session) error {
		_, err := springsession.Update(ctx, s, name, func(n *int32) error { *n++; return nil })
		return err
	})
}

func (n *node) login(user string) action {
	return func(w http.ResponseWriter, r *http.Request) error {
		return n.auth.Login(w, r, security.Login{Name: user, Authorities: []string{"ROLE_USER"}})
	}
}

// newSession runs a request without a cookie, and returns the ID that it is given.
func (n *node) newSession(acts ...action) string {
	n.t.Helper()
	return n.serve("", steps(acts...)).newID(n.t)
}

// attribute returns a session's attribute without renewing it, or the zero value if it has none.
func attribute[T any](n *node, id, name string) T {
	n.t.Helper()
	s, err := n.sessions.Peek(n.t.Context(), id)
	must(n.t, err)
	v, err := springsession.Get[T](s, name)
	if s.Has(name) {
		must(n.t, err)
	}
	return v
}

// loginsAmong groups live sessions by the user who is logged in on them.
func (n *node) loginsAmong(ids []string) map[string][]string {
	n.t.Helper()
	logins := make(map[string][]string)
	for _, id := range ids {
		s, err := n.sessions.Peek(n.t.Context(), id)
		must(n.t, err)
		if user, err := n.auth.UserOf(s); !errors.Is(err, security.ErrNotLoggedIn) {
			must(n.t, err)
			logins[user.Name] = append(logins[user.Name], id)
		}
	}
	return logins
}

// A scriptHook lets a test act at the last moment before a write leaves for Redis.
type scriptHook struct {
	pipelinesOnly
	next atomic.Pointer[func()]
}

func (h *scriptHook) beforeNext(f func()) { h.next.Store(&f) }

func (h *scriptHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		// Reads start with a script too, an empty one.
		if first := commands[0]; strings.HasPrefix(first.Name(), "eval") && first.Args()[1] != "return 0" {
			if f := h.next.Swap(nil); f != nil {
				(*f)()
			}
		}
		return next(ctx, commands)
	}
}

// pipelinesOnly is the rest of a hook on pipelines, which is how the repository sends everything.
type pipelinesOnly struct{}

func (pipelinesOnly) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (pipelinesOnly) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }
