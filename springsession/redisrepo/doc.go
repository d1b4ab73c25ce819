// Package redisrepo stores sessions in Redis as Spring Session's repositories do.
//
// With the default namespace, a session with ID id and timeout M seconds has these keys:
//
//	spring:session:sessions:<id>          hash    the session
//	spring:session:sessions:expires:<id>  string  "shadow key": empty, ends with the session
//	spring:session:expirations:<minute>   set     "bucket": the sessions that expire before that minute
//	spring:session:index:…:<user>         set     the user index: that user's session IDs
//
// [IndexedZSet] has one sorted set, sessions:expirations, in place of the buckets. So
// has [ReactiveIndexed], whose indexes are sessions:index:<index>:<value>, with a
// "companion" set sessions:<id>:idx that lists those that a session is in.
//
// [Plain] and [Reactive] have only the hash, with a TTL of M. Elsewhere the shadow key has that
// TTL, and its end tells the listening nodes that the session is over; the hash
// lives five minutes longer so that they can still read it. Invalidating an
// indexed session therefore deletes the shadow key and stores a timeout of 0.
//
// The hash has the fields creationTime and lastAccessedTime (Long, epoch
// milliseconds), maxInactiveInterval (Integer, seconds) and sessionAttr:<name>.
// An empty value is a removed attribute. Values and set members are written by
// the [springsession.Serializer].
//
// Spring sends each command on its own. Here every write is one Lua script that
// first checks the hash, so a late save cannot undo a logout or leave half a
// session, and every script may be sent twice without harm. Concurrent requests
// share pipelines.
package redisrepo
