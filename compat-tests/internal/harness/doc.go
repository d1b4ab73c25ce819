// Package harness starts the real parts that compatibility is tested against:
// redis-server, the Spring Boot apps of java-fixture, and this repository's Go
// programs. Each listens on a free port of 127.0.0.1, and on Linux each dies
// with the process that started it. Whatever is out of date is built first.
//
// The Start functions return errors and suit main programs. Tests use [NewRedis],
// [NewGoTwin] and [SharedApp], which fail, and never skip, when a part is missing.
//
// The working directory must be inside the checkout.
package harness
