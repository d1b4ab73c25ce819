package adaptertest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// serveGin runs one request through the session middleware and then routes.
func (a *app) serveGin(method, path string, routes func(*gin.Engine)) *httptest.ResponseRecorder {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.HandleMethodNotAllowed = true
	router.Use(ginadapter.Middleware(a.manager()))
	routes(router)
	w := httptest.NewRecorder()
	router.ServeHTTP(w, httptest.NewRequestWithContext(a.Context(), method, path, nil))
	return w
}

func TestGinContextWorksAsTheContext(t *testing.T) {
	a := newApp(t, nil)
	w := a.serveGin(http.MethodGet, "/", func(router *gin.Engine) {
		router.GET("/", func(c *gin.Context) {
			c.Status(http.StatusAccepted) // only recorded, so a session can still be created
			s, err := springsession.Start(c)
			a.must(err)
			a.must(s.Set("note", "new"))
			same, err := springsession.FromContext(c.Copy())
			a.must(err)
			equal(a, "session of a copied context", same, s)
		})
	})
	equal(a, "status", w.Code, http.StatusAccepted)
	equal(a, "note", a.stored(a.announced(w.Header())), "new")
}

func TestGinContextWithoutRequestHasNoMiddleware(t *testing.T) {
	_, err := ginadapter.Session(&gin.Context{})
	newApp(t, nil).wantError("Session", err, springsession.ErrNoMiddleware)
}

func TestGinDefaultBodies(t *testing.T) {
	for name, test := range map[string]struct {
		method, path string
		broken       bool
		status       int
		body         string
	}{
		"404":          {http.MethodGet, "/other", false, http.StatusNotFound, "404 page not found"},
		"405":          {http.MethodPost, "/", false, http.StatusMethodNotAllowed, "405 method not allowed"},
		"replaced 404": {http.MethodGet, "/other", true, http.StatusServiceUnavailable, unavailable},
		"replaced 405": {http.MethodPost, "/", true, http.StatusServiceUnavailable, unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, nil)
			if test.broken {
				a.breakRedis()
			}
			w := a.serveGin(test.method, test.path, func(router *gin.Engine) {
				router.Use(func(c *gin.Context) {
					_, err := ginadapter.Start(c)
					a.must(err)
				})
				router.GET("/", func(*gin.Context) {})
			})
			equal(a, "status", w.Code, test.status)
			equal(a, "body", w.Body.String(), test.body)
			equal(a, "has a cookie", w.Header().Get("Set-Cookie") != "", !test.broken)
		})
	}
}
