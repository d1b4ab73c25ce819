package main

import (
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"
	echo4 "github.com/labstack/echo/v4"
	"github.com/labstack/echo/v5"

	"github.com/springsessiongo/spring-session-go/echoadapter"
	"github.com/springsessiongo/spring-session-go/echoadapter/echov4"
	"github.com/springsessiongo/spring-session-go/ginadapter"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// frameworks mount the routes with each framework's own router, writer and
// adapter, because those are part of what is tested and measured.
var frameworks = map[string]func(*springsession.Manager, []route) http.Handler{
	"gin":     mountGin,
	"echo":    mountEcho,
	"echov4":  mountEchoV4,
	"nethttp": mountNetHTTP,
}

type ginCall struct{ c *gin.Context }

func (g ginCall) request() *http.Request                   { return g.c.Request }
func (g ginCall) writer() http.ResponseWriter              { return g.c.Writer }
func (g ginCall) name() string                             { return g.c.Param("name") }
func (g ginCall) session() (*springsession.Session, error) { return ginadapter.Session(g.c) }
func (g ginCall) start() (*springsession.Session, error)   { return ginadapter.Start(g.c) }

func mountGin(sessions *springsession.Manager, routes []route) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.HandleMethodNotAllowed = true
	router.Use(ginadapter.Middleware(sessions))
	for _, r := range routes {
		router.Handle(r.method, r.colonPath(), append(guards(r, ginadapter.Require), func(c *gin.Context) {
			if code, body := r.answer(ginCall{c}); code == http.StatusOK {
				c.Data(code, plainText, body)
			} else {
				c.Status(code)
			}
		})...)
	}
	return router
}

type echoCall struct{ c *echo.Context }

func (e echoCall) request() *http.Request                   { return e.c.Request() }
func (e echoCall) writer() http.ResponseWriter              { return e.c.Response() }
func (e echoCall) name() string                             { return unescapeEcho(e.request(), e.c.Param("name")) }
func (e echoCall) session() (*springsession.Session, error) { return echoadapter.Session(e.c) }
func (e echoCall) start() (*springsession.Session, error)   { return echoadapter.Start(e.c) }

func mountEcho(sessions *springsession.Manager, routes []route) http.Handler {
	router := echo.New()
	router.Use(echoadapter.Middleware(sessions))
	for _, r := range routes {
		router.Add(r.method, r.colonPath(), func(c *echo.Context) error { return r.answerEcho(echoCall{c}, c) }, guards(r, echoadapter.Require)...)
	}
	return router
}

type echoV4Call struct{ c echo4.Context }

func (e echoV4Call) request() *http.Request                   { return e.c.Request() }
func (e echoV4Call) writer() http.ResponseWriter              { return e.c.Response() }
func (e echoV4Call) name() string                             { return unescapeEcho(e.request(), e.c.Param("name")) }
func (e echoV4Call) session() (*springsession.Session, error) { return echov4.Session(e.c) }
func (e echoV4Call) start() (*springsession.Session, error)   { return echov4.Start(e.c) }

func mountEchoV4(sessions *springsession.Manager, routes []route) http.Handler {
	router := echo4.New()
	router.Use(echov4.Middleware(sessions))
	for _, r := range routes {
		router.Add(r.method, r.colonPath(), func(c echo4.Context) error { return r.answerEcho(echoV4Call{c}, c) }, guards(r, echov4.Require)...)
	}
	return router
}

// echoResponder is what the contexts of both echo versions can do.
type echoResponder interface {
	Blob(code int, contentType string, body []byte) error
	NoContent(code int) error
}

func (r route) answerEcho(c call, respond echoResponder) error {
	code, body := r.answer(c)
	if code != http.StatusOK {
		return respond.NoContent(code)
	}
	return respond.Blob(code, plainText, body)
}

// unescapeEcho decodes a parameter. Echo routes on the raw path whenever the URL keeps one.
func unescapeEcho(r *http.Request, param string) string {
	if r.URL.RawPath != "" {
		param, _ = url.PathUnescape(param) // net/http has refused bad escapes
	}
	return param
}

type netHTTPCall struct {
	w http.ResponseWriter
	r *http.Request
}

func (n netHTTPCall) request() *http.Request      { return n.r }
func (n netHTTPCall) writer() http.ResponseWriter { return n.w }
func (n netHTTPCall) name() string                { return n.r.PathValue("name") }
func (n netHTTPCall) session() (*springsession.Session, error) {
	return springsession.FromContext(n.r.Context())
}
func (n netHTTPCall) start() (*springsession.Session, error) {
	return springsession.Start(n.r.Context())
}

func mountNetHTTP(sessions *springsession.Manager, routes []route) http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes {
		var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			code, body := r.answer(netHTTPCall{w, req})
			if code != http.StatusOK {
				w.WriteHeader(code)
				return
			}
			w.Header().Set("Content-Type", plainText)
			_, _ = w.Write(body) // the middleware has answered a failure, or the client is gone
		})
		if r.guard != nil {
			handler = r.guard.Handler(handler)
		}
		mux.Handle(r.method+" "+r.path, handler)
	}
	return sessions.Handler(mux)
}
