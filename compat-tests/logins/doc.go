// Package logins checks package security against the Spring app fixture.logins: OAuth2,
// LDAP and other kinds of login, classes of the app's own, login redirects and CSRF tokens.
//
// With -update, the tests rewrite the JVMs' output in springsession/security/testdata.
package logins
