package adaptertest

import (
	"errors"
	"io"
	"log/slog"
	"net/http"

	echo4 "github.com/labstack/echo/v4"
	middleware4 "github.com/labstack/echo/v4/middleware"
	"github.com/labstack/echo/v5"
	"github.com/labstack/echo/v5/middleware"

	"github.com/springsessiongo/spring-session-go/echoadapter"
	"github.com/springsessiongo/spring-session-go/echoadapter/echov4"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// echoContext is what the contexts of both echo versions can do.
type echoContext interface {
	Request() *http.Request
	JSON(code int, v any) error
	Redirect(code int, url string) error
	NoContent(code int) error
}

func echoCall[C echoContext](c C, w http.ResponseWriter, refusal error, session, start func(C) (*springsession.Session, error)) call {
	return call{
		w: w, r: c.Request(),
		session:   func() (*springsession.Session, error) { return session(c) },
		start:     func() (*springsession.Session, error) { return start(c) },
		json:      c.JSON,
		redirect:  func(url string) error { return c.Redirect(http.StatusFound, url) },
		noContent: func() error { return c.NoContent(http.StatusNoContent) },
		refuse:    func() error { return refusal },
	}
}

func echoV5(m *springsession.Manager, layers []layer, logged func(int), h handler) http.Handler {
	e := echo.New()
	e.Logger = slog.New(slog.DiscardHandler)
	standard := e.HTTPErrorHandler
	e.HTTPErrorHandler = func(c *echo.Context, err error) {
		if _, ok := errors.AsType[*middleware.PanicStackError](err); ok {
			err = echo.NewHTTPError(http.StatusInternalServerError, "recovered")
		}
		standard(c, err)
	}
	e.Use(middleware.RequestLoggerWithConfig(middleware.RequestLoggerConfig{
		LogStatus:     true,
		LogValuesFunc: func(_ *echo.Context, v middleware.RequestLoggerValues) error { logged(v.Status); return nil },
	}))
	table := map[layer]echo.MiddlewareFunc{sessions: echoadapter.Middleware(m), recovery: middleware.Recover(), compression: middleware.Gzip()}
	for _, l := range layers {
		e.Use(table[l])
	}
	e.Any("/", func(c *echo.Context) error {
		return h(echoCall(c, c.Response(), echo.ErrForbidden, echoadapter.Session, echoadapter.Start))
	})
	return e
}

func echoV4(m *springsession.Manager, layers []layer, logged func(int), h handler) http.Handler {
	e := echo4.New()
	e.Logger.SetOutput(io.Discard)
	e.Use(middleware4.RequestLoggerWithConfig(middleware4.RequestLoggerConfig{
		LogStatus:     true,
		LogValuesFunc: func(_ echo4.Context, v middleware4.RequestLoggerValues) error { logged(v.Status); return nil },
	}))
	table := map[layer]echo4.MiddlewareFunc{
		sessions:    echov4.Middleware(m),
		compression: middleware4.Gzip(),
		recovery: middleware4.RecoverWithConfig(middleware4.RecoverConfig{
			DisablePrintStack: true,
			LogErrorFunc: func(echo4.Context, error, []byte) error {
				return echo4.NewHTTPError(http.StatusInternalServerError, "recovered")
			},
		}),
	}
	for _, l := range layers {
		e.Use(table[l])
	}
	e.Any("/", func(c echo4.Context) error {
		return h(echoCall(c, c.Response(), echo4.ErrForbidden, echov4.Session, echov4.Start))
	})
	return e
}
