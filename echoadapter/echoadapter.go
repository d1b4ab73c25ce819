// Package echoadapter gives echo v5 handlers the sessions of a
// [springsession.Manager]. Package echov4 does the same for echo v4.
package echoadapter

import (
	"github.com/labstack/echo/v5"

	"github.com/springsessiongo/spring-session-go/echoadapter/internal/outcome"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Middleware makes the request's session available to the handlers after it,
// through [Session] and [Start], or the request's context.
//
// Changes are saved before the first byte of the response, and again when those
// handlers have returned or panicked, which is before echo's error handler runs.
// If the session could not be loaded or saved, the manager's error response
// takes the place of theirs, and an error from them becomes that failure.
func Middleware(m *springsession.Manager) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c *echo.Context) (err error) {
			response := c.Response()
			exchange := m.Begin(response, c.Request())
			c.SetRequest(exchange.Request())
			c.SetResponse(exchange.Writer())
			defer func() {
				if failure := exchange.End(); failure != nil {
					// The wrapper stays, so that echo's error handler adds nothing to the error response.
					err = outcome.Replaced(err, failure)
				} else if c.Response() == exchange.Writer() {
					c.SetResponse(response)
				}
			}()
			return next(c)
		}
	}
}

// Session returns the request's session, loading it on first use. It returns
// [springsession.ErrNoSession] if the client has none; see
// [springsession.FromContext] for the other errors.
func Session(c *echo.Context) (*springsession.Session, error) {
	return springsession.FromContext(c.Request().Context())
}

// Start is like [Session], but creates a session if there is none.
func Start(c *echo.Context) (*springsession.Session, error) {
	return springsession.Start(c.Request().Context())
}
