package echoadapter

import (
	"github.com/labstack/echo/v5"

	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Require stops the requests that guard refuses; the guard writes their response.
// It goes after [Middleware].
func Require(guard security.Guard) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c *echo.Context) error {
			if !guard.Allow(c.Response(), c.Request()) {
				return nil
			}
			return next(c)
		}
	}
}
