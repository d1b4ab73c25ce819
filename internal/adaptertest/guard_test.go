package adaptertest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gin-gonic/gin"
	echo4 "github.com/labstack/echo/v4"
	"github.com/labstack/echo/v5"

	"github.com/springsessiongo/spring-session-go/echoadapter"
	"github.com/springsessiongo/spring-session-go/echoadapter/echov4"
	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// guarded puts h behind the session middleware and a guard, in each framework's way.
var guarded = map[string]func(*springsession.Manager, security.Guard, http.Handler) http.Handler{
	"nethttp": func(m *springsession.Manager, g security.Guard, h http.Handler) http.Handler {
		return m.Handler(g.Handler(h))
	},
	"gin": func(m *springsession.Manager, g security.Guard, h http.Handler) http.Handler {
		gin.SetMode(gin.ReleaseMode)
		router := gin.New()
		router.Any("/", ginadapter.Middleware(m), ginadapter.Require(g), gin.WrapH(h))
		return router
	},
	"echo": func(m *springsession.Manager, g security.Guard, h http.Handler) http.Handler {
		e := echo.New()
		e.Any("/", echo.WrapHandler(h), echoadapter.Middleware(m), echoadapter.Require(g))
		return e
	},
	"echov4": func(m *springsession.Manager, g security.Guard, h http.Handler) http.Handler {
		e := echo4.New()
		e.Any("/", echo4.WrapHandler(h), echov4.Middleware(m), echov4.Require(g))
		return e
	},
}

func TestGuardsOnEveryFramework(t *testing.T) {
	teapot := func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusTeapot) }
	for name, c := range map[string]struct {
		method, role string // no role stands for no login
		options      security.Options
		redisDown    bool
		status       int
	}{
		"admitted":         {method: "GET", role: "ADMIN", status: http.StatusOK},
		"no login":         {method: "GET", status: http.StatusUnauthorized},
		"other role":       {method: "GET", role: "USER", status: http.StatusForbidden},
		"no CSRF token":    {method: "POST", role: "ADMIN", status: http.StatusForbidden},
		"Redis down":       {method: "GET", role: "ADMIN", redisDown: true, status: http.StatusServiceUnavailable},
		"own refusal":      {method: "GET", options: security.Options{Denied: teapot}, status: http.StatusTeapot},
		"to the login URL": {method: "GET", options: security.Options{LoginURL: "/login"}, status: http.StatusFound},
	} {
		for framework, chain := range guarded {
			t.Run(name+"/"+framework, func(t *testing.T) {
				a := newApp(t, nil)
				m := a.manager()
				c.options.Version = "6.5"
				auth, err := security.New(m, c.options)
				a.must(err)
				r, w := httptest.NewRequest(c.method, "/", nil), httptest.NewRecorder()
				if c.role != "" {
					login := httptest.NewRecorder()
					chain(m, auth.CSRF(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
						a.must(auth.Login(w, r, security.Login{Name: "ann", Authorities: []string{"ROLE_" + c.role}}))
					})).ServeHTTP(login, httptest.NewRequest(http.MethodGet, "/", nil))
					r.Header = cookieFor(a.announced(login.Header()))
				}
				if c.redisDown {
					a.breakRedis()
				}
				admitted := ""
				chain(m, auth.Role("ADMIN"), http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
					user, err := auth.User(r.Context())
					a.must(err)
					admitted = user.Name
				})).ServeHTTP(w, r)

				equal(a, "status", w.Code, c.status)
				equal(a, "the handler saw ann", admitted == "ann", c.status == http.StatusOK)
				if c.status == http.StatusFound {
					equal(a, "Location", w.Header().Get("Location"), "/login")
					s, err := m.Open(t.Context(), a.announced(w.Header()))
					a.must(err)
					equal(a, "the request is saved", s.Has("SPRING_SECURITY_SAVED_REQUEST"), true)
				}
			})
		}
	}
}
