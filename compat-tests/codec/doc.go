// Package codec has the tests in which a real JVM judges package javaser. Both
// sides name a value by a description, in the notation of java-fixture's
// fixture.codec.Description, from which the JVM builds its own.
package codec
