// Package ginadapter gives gin handlers the sessions of a [springsession.Manager].
package ginadapter

import (
	"context"

	"github.com/gin-gonic/gin"

	"github.com/springsessiongo/spring-session-go/internal/ctxkey"
	"github.com/springsessiongo/spring-session-go/springsession"
)

// Middleware makes the request's session available to the handlers after it,
// through [Session] and [Start]. Both the *gin.Context and its request's context
// also work with [springsession.FromContext].
//
// Changes are saved before the first byte of the response, and again when those
// handlers have returned or panicked. If the session could not be loaded or
// saved, the manager's error response takes the place of theirs.
func Middleware(m *springsession.Manager) gin.HandlerFunc {
	return func(c *gin.Context) {
		exchange := m.Begin(c.Writer, c.Request)
		w := &writer{ResponseWriter: c.Writer, exchange: exchange}
		c.Writer, c.Request = w, exchange.Request()
		c.Set(ctxkey.Exchange, exchange)
		// When the chain ends gin sends the headers past any wrapper, so this may be the commit.
		defer func() {
			if exchange.End() != nil {
				// Outer middleware gets this wrapper, so that Recovery adds nothing to the error
				// response. One left by inner middleware may hold the status that was not sent.
				c.Writer, w.replaced = w, true
			} else if c.Writer == w {
				c.Writer = w.ResponseWriter
			}
		}()
		c.Next()
	}
}

// Session returns the request's session, loading it on first use. It returns
// [springsession.ErrNoSession] if the client has none; see
// [springsession.FromContext] for the other errors.
func Session(c *gin.Context) (*springsession.Session, error) {
	return springsession.FromContext(requestContext(c))
}

// Start is like [Session], but creates a session if there is none.
func Start(c *gin.Context) (*springsession.Session, error) {
	return springsession.Start(requestContext(c))
}

// requestContext prefers the request's context, which has its deadline.
// The context from gin.CreateTestContext has no request.
func requestContext(c *gin.Context) context.Context {
	if c.Request == nil {
		return c
	}
	return c.Request.Context()
}
