// Package compat holds the tests that compare the library with real Spring Boot
// applications on a real Redis. They need a JDK, Maven and redis-server.
package compat
