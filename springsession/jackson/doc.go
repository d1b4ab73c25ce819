// Package jackson has the serializers for Java applications that store their
// sessions as JSON. Choose the one that matches the Java bean
// springSessionDefaultRedisSerializer:
//
//	Generic2       new GenericJackson2JsonRedisSerializer()
//	Security2      the same, given a mapper with SecurityJackson2Modules
//	Plain2         Jackson2JsonRedisSerializer<Object>
//	UnsafeTyping3  GenericJacksonJsonRedisSerializer with enableUnsafeDefaultTyping()
//	Security3      the same class, given a mapper with SecurityJacksonModules
//	Plain3         the same class without typing, or JacksonJsonRedisSerializer<Object>
//
// Go and Java types correspond as in package javaser, with the same struct tags
// and the types of package java; a class needs no serialVersionUID. A value that
// does not fit its counterpart is a [*java.TypeError].
//
// JSON says less than a JDK stream. Without a type id, a whole number reads into
// an any as an int32 if it fits, else as an int64, and another number as a
// float64, as in Java; one with too many digits for that is a java.Decimal.
// A Go type may ask for more: a string reads into a
// []byte as Base64 and into a time.Time as ISO 8601, and a number reads into a
// time.Time as epoch milliseconds or, if it has a fraction, seconds.
//
// One value that Java cannot read fails the whole session there, so what has no
// readable form is an error: a cycle, a class that Spring Security's allow-list
// lacks (see [Options.Allow]), or a map key "@class" beside type ids.
package jackson
