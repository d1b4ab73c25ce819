// Package ctxkey names the context values that pass between this module's packages.
package ctxkey

// Exchange is the key under which an adapter stores the request's exchange in a
// framework's own context. It is a plain string because a *gin.Context answers
// for string keys only and, by default, hides the request's values.
const Exchange = "github.com/springsessiongo/spring-session-go/exchange"
