package ginadapter

import (
	"github.com/gin-gonic/gin"

	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// Require aborts the requests that guard refuses. It goes after [Middleware].
func Require(guard security.Guard) gin.HandlerFunc {
	return func(c *gin.Context) {
		if !guard.Allow(c.Writer, c.Request) {
			c.Abort()
		}
	}
}
