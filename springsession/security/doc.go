// Package security shares Spring Security's logins: it tells who is logged in,
// guards routes, checks CSRF tokens, and logs users in and out so that Java agrees.
//
// It reads the contexts of Spring Security 4.2 to 7, stored as JDK streams or as
// JSON with Security's Jackson modules. An application without Spring Security
// supplies [Options.Identify] instead.
//
// It fails closed. An anonymous or unauthenticated token, a context that cannot be
// read, and a session that concurrent-session control has evicted are not logins,
// and no name is ever guessed: a principal or authority of the application's own
// class needs a [springsession.NameRule].
package security
