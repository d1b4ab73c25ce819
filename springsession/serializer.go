package springsession

import (
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A Serializer turns values into stored bytes and back. It must match the Java
// side's: the bean springSessionDefaultRedisSerializer or, without one, [JDK].
//
// Besides attributes it is given a session's times (int64) and timeout (int32)
// and the members of sets (string), which must come out byte for byte as Java
// writes them. It must be safe for concurrent use, and its errors must not quote values.
type Serializer interface {
	// Marshal encodes v.
	Marshal(v any) ([]byte, error)
	// Unmarshal decodes data into the value that v points to. It neither changes nor keeps data.
	Unmarshal(data []byte, v any) error
	// Edit encodes v as the successor of stored, keeping stored's Java classes and
	// whatever v does not name. It fails if v does not fit.
	Edit(stored []byte, v any) ([]byte, error)
}

// A MapSerializer can also put encoded values into one java.util.HashMap and take
// them out again. Session-created events then carry the session's attributes;
// with a mere [Serializer] they carry only its times and timeout.
type MapSerializer interface {
	Serializer
	// MarshalMap encodes a map of encoded values. An empty value stands for null.
	MarshalMap(values map[string][]byte) ([]byte, error)
	// UnmarshalMap is the inverse of MarshalMap.
	UnmarshalMap(data []byte) (map[string][]byte, error)
}

// JDK is Java's own object serialization, Spring Session's default. Package
// javaser describes how Go and Java types correspond.
type JDK struct{}

// Marshal calls [javaser.Marshal].
func (JDK) Marshal(v any) ([]byte, error) { return javaser.Marshal(v) }

// Unmarshal calls [javaser.Unmarshal].
func (JDK) Unmarshal(data []byte, v any) error { return javaser.Unmarshal(data, v) }

// Edit calls [javaser.Edit].
func (JDK) Edit(stored []byte, v any) ([]byte, error) { return javaser.Edit(stored, v) }

// MarshalMap implements [MapSerializer].
func (JDK) MarshalMap(values map[string][]byte) ([]byte, error) {
	return javaser.Marshal(retype[java.Raw](values))
}

// UnmarshalMap implements [MapSerializer].
func (JDK) UnmarshalMap(data []byte) (map[string][]byte, error) {
	var values map[string]java.Raw
	if err := javaser.Unmarshal(data, &values); err != nil {
		return nil, err
	}
	return retype[[]byte](values), nil
}

func retype[To, From ~[]byte](in map[string]From) map[string]To {
	out := make(map[string]To, len(in))
	for name, value := range in {
		out[name] = To(value)
	}
	return out
}
