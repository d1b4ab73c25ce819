// Package echov4 gives echo v4 handlers the sessions of a [springsession.Manager].
package echov4

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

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
		return func(c echo.Context) (err error) {
			// Response.Before would not do: it cannot stop the body, and Flush skips it.
			response := c.Response()
			sent := &recorder{ResponseWriter: response.Writer, response: response}
			exchange := m.Begin(sent, c.Request())
			c.SetRequest(exchange.Request())
			response.Writer = exchange.Writer()
			defer func() {
				if failure := exchange.End(); failure != nil {
					// The wrapper stays, so that echo's error handler adds nothing to the error response.
					response.Status, response.Size, response.Committed = cmp.Or(sent.status, http.StatusOK), sent.size, true
					err = outcome.Replaced(err, failure)
				} else if response.Writer == exchange.Writer() {
					response.Writer = sent.ResponseWriter
				}
			}()
			return next(c)
		}
	}
}

// Session returns the request's session, loading it on first use. It returns
// [springsession.ErrNoSession] if the client has none; see
// [springsession.FromContext] for the other errors.
func Session(c echo.Context) (*springsession.Session, error) {
	return springsession.FromContext(c.Request().Context())
}

// Start is like [Session], but creates a session if there is none.
func Start(c echo.Context) (*springsession.Session, error) {
	return springsession.Start(c.Request().Context())
}

// recorder notes what was really sent. The manager's error response is written
// below echo's Response, from which loggers take the status and the size.
type recorder struct {
	http.ResponseWriter
	response *echo.Response
	status   int
	size     int64
}

func (r *recorder) WriteHeader(code int) {
	r.status, r.response.Status = code, code
	r.ResponseWriter.WriteHeader(code)
}

func (r *recorder) Write(p []byte) (int, error) {
	n, err := r.ResponseWriter.Write(p)
	r.size += int64(n)
	return n, err
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
