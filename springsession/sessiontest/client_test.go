package sessiontest_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/labstack/echo/v5"

	"github.com/springsessiongo/spring-session-go/echoadapter"
	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/jackson"
	"github.com/springsessiongo/spring-session-go/springsession/security"
	"github.com/springsessiongo/spring-session-go/springsession/sessiontest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func want[T comparable](t *testing.T, what string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("%s is %v, want %v", what, got, expected)
	}
}

func post() *http.Request { return httptest.NewRequest("POST", "/", nil) }

// A way posts to handle, behind guard, and returns the status.
type way func(s *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int

func direct(call func(http.Handler, http.ResponseWriter, *http.Request)) way {
	return func(_ *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int {
		w := httptest.NewRecorder()
		call(guard.Handler(handle), w, c.Request("POST", "/", nil))
		return w.Code
	}
}

var ways = map[string]way{
	"net/http directly": direct(http.Handler.ServeHTTP),
	"gin directly": direct(func(h http.Handler, w http.ResponseWriter, r *http.Request) {
		c, _ := gin.CreateTestContext(w)
		c.Request = r
		gin.WrapH(h)(c)
	}),
	"echo directly": direct(func(h http.Handler, w http.ResponseWriter, r *http.Request) {
		_ = echo.WrapHandler(h)(echo.New().NewContext(r, w))
	}),
	"net/http router": func(s *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int {
		return c.Serve(s.Sessions.Handler(guard.Handler(handle)), post()).Code
	},
	"a direct request in a router": func(s *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int {
		return direct(func(h http.Handler, w http.ResponseWriter, r *http.Request) { s.Sessions.Handler(h).ServeHTTP(w, r) })(s, c, guard, handle)
	},
	"gin router": func(s *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int {
		router := gin.New()
		router.POST("/", ginadapter.Middleware(s.Sessions), ginadapter.Require(guard), gin.WrapF(handle))
		return c.Serve(router, post()).Code
	},
	"echo router": func(s *sessiontest.Store, c *sessiontest.Client, guard security.Guard, handle http.HandlerFunc) int {
		router := echo.New()
		router.POST("/", echo.WrapHandler(handle), echoadapter.Middleware(s.Sessions), echoadapter.Require(guard))
		return c.Serve(router, post()).Code
	},
}

func TestAClientFollowsItsSession(t *testing.T) {
	gin.SetMode(gin.TestMode)
	for setup, opts := range map[string]*sessiontest.Options{
		"defaults":     nil,
		"JSON":         {Serializer: jackson.Security2(nil)},
		"Security 5":   {Security: security.Options{Version: "5.7"}},
		"token cookie": {Security: security.Options{CSRF: security.CSRFCookie}},
		"ID in header": {Sessions: springsession.Options{Resolver: must(springsession.NewHeaderResolver("")), AlwaysLoad: true}},
	} {
		for name, send := range ways {
			t.Run(setup+"/"+name, func(t *testing.T) { live(t, sessiontest.New(t, opts), send) })
		}
	}
}

func live(t *testing.T, store *sessiontest.Store, send way) {
	c := store.Session(map[string]any{"theme": "dark", "note": "old"})
	step := func(guard security.Guard, status int, handle func(http.ResponseWriter, *http.Request, *springsession.Session) error) {
		t.Helper()
		want(t, "the status", send(store, c, guard, func(w http.ResponseWriter, r *http.Request) {
			want(t, "the handler's error", handle(w, r, must(springsession.FromContext(r.Context()))), nil)
		}), status)
	}
	step(store.Auth.Authenticated(), 401, nil)
	step(store.Auth.CSRF(), 200, func(w http.ResponseWriter, r *http.Request, _ *springsession.Session) error {
		return store.Auth.Login(w, r, security.Login{Name: "ann", Authorities: []string{"ROLE_USER"}})
	})
	want(t, "the user", must(store.Auth.UserOf(c.Session())).Name, "ann")
	step(store.Auth.Role("ADMIN"), 403, nil)

	before := c.Session().ID()
	step(store.Auth.Role("USER"), 200, func(_ http.ResponseWriter, _ *http.Request, s *springsession.Session) error {
		return errors.Join(s.Set("cart", "tea"), s.Remove("note"), s.ChangeID())
	})
	s := c.Session()
	want(t, "the attributes", must(springsession.Get[string](s, "theme"))+" "+must(springsession.Get[string](s, "cart")), "dark tea")
	want(t, "a removed attribute", s.Has("note"), false)
	_, err := store.Sessions.Open(t.Context(), before)
	want(t, "opening the old ID", err, springsession.ErrNoSession)
	want(t, "the indexed ID", must(store.Sessions.UserSessions(t.Context(), "ann"))[0].ID(), s.ID())

	step(store.Auth.Authenticated(), 200, func(w http.ResponseWriter, r *http.Request, _ *springsession.Session) error {
		return store.Auth.Logout(w, r)
	})
	step(store.Auth.Authenticated(), 401, nil)
	want(t, "the session after the logout", c.Session(), nil)
}

func TestAVisitorGetsTheSessionThatAHandlerStarts(t *testing.T) {
	store := sessiontest.New(t, nil)
	c := store.Visitor()
	r := c.Request("POST", "/", nil)
	want(t, "the session before", c.Session(), nil)
	s := must(springsession.Start(r.Context()))
	must(springsession.Update(r.Context(), s, "n", func(n *int64) error { *n = 7; return nil }))
	want(t, "the ID", c.Session().ID(), s.ID())
	want(t, "the sum", must(springsession.Update(t.Context(), c.Session(), "n", func(n *int64) error { *n++; return nil })), 8)
}

func TestAGinContextWorksAsTheContext(t *testing.T) {
	store := sessiontest.New(t, nil)
	c, engine := gin.CreateTestContext(httptest.NewRecorder())
	engine.ContextWithFallback = true
	c.Request = store.User("ann").Request("GET", "/", nil)
	want(t, "the user", must(store.Auth.User(c)).Name, "ann")
}

func TestServeHidesNoMistake(t *testing.T) {
	store := sessiontest.New(t, nil)
	guarded := store.Auth.Authenticated().Handler(http.NotFoundHandler())
	want(t, "without the middleware", store.User("ann").Serve(guarded, post()).Code, 500)
	forged := post()
	forged.Header.Set("X-CSRF-TOKEN", "")
	want(t, "without a token", store.User("ann").Serve(store.Sessions.Handler(guarded), forged).Code, 403)
}

type member struct {
	_     java.Class `java:"com.shop.Member,uid=1"`
	Email string
}

func TestTheApplicationsOwnUsers(t *testing.T) {
	ann := member{Email: "ann@shop.test"}
	rule := springsession.NameOf("com.shop.Member", func(m member) string { return m.Email })
	store := sessiontest.New(t, &sessiontest.Options{Names: []springsession.NameRule{rule}})
	c := store.Visitor().Login(security.Login{Name: ann.Email, Principal: ann})
	want(t, "the principal's name", must(store.Auth.UserOf(c.Session())).Name, ann.Email)

	store = sessiontest.New(t, &sessiontest.Options{Security: security.Options{
		Identify: security.FromAttribute("user", func(m member) security.User { return security.User{Name: m.Email} }),
	}})
	c = store.Session(map[string]any{"user": ann})
	want(t, "the status", ways["net/http router"](store, c, store.Auth.Authenticated(), func(http.ResponseWriter, *http.Request) {}), 200)
	want(t, "the attributes", fmt.Sprint(c.Session().Names()), "[user]")
}

// failing keeps the message with which a test would have ended.
type failing struct {
	testing.TB
	message chan string
}

func (f failing) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAValueThatJavaCannotHoldFailsTheTest(t *testing.T) {
	tb := failing{t, make(chan string, 1)}
	go func() {
		defer close(tb.message)
		sessiontest.New(tb, nil).Session(map[string]any{"jobs": make(chan int)})
	}()
	if message := <-tb.message; !strings.Contains(message, "jobs") {
		t.Errorf("the failure %q does not name the attribute", message)
	}
}
