// Package springsession lets a Go service share HTTP sessions with Spring Boot
// applications that use Spring Session.
//
// A [Manager] joins a [Repository], which stores sessions, to an [IDResolver],
// which carries their IDs. Its middleware makes the session available through
// the request's context: [FromContext] loads it and [Start] also creates it.
// Package redisrepo has the Redis repositories, and packages ginadapter and
// echoadapter have the middleware for those frameworks.
//
// A request that does not ask for its session costs nothing and does not renew
// it. Changes are saved before the first byte of the response, and again when
// the handler returns.
//
// # Failures
//
// [ErrNoSession] means that the client has no live session, and nothing else.
// If the store fails, the error is [ErrUnavailable] and it sticks to the
// request: no session can be created, the client keeps its cookie, and the
// response is replaced by a 503, whatever the handler writes. Changes to a
// session that another request has ended give [ErrEnded] and a 409. Once the
// response has begun, failures reach only the log.
package springsession
