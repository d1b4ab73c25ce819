package redisrepo

import (
	"fmt"
	"strings"
	"time"
	"unsafe"

	"github.com/springsessiongo/spring-session-go/springsession"
)

const (
	createdField    = "creationTime"
	accessedField   = "lastAccessedTime"
	timeoutField    = "maxInactiveInterval"
	attributePrefix = "sessionAttr:"
)

// A snapshot is a session as last seen, with the bytes by which a script tells
// whether it is still so. They are empty if the hash itself was not at hand.
type snapshot struct {
	springsession.Record
	rawAccessed []byte
	rawTimeout  []byte
	filed       []key // set by readCompanion
}

func (s *snapshot) liveAt(now time.Time) bool {
	return s.Timeout < 0 || s.Timeout > 0 && now.Before(s.LastAccessed.Add(s.Timeout))
}

// seconds gives a timeout the type that Spring stores: a Long makes Java's cast fail.
func seconds(timeout time.Duration) int32 { return int32(timeout / time.Second) }

// decode reads a hash, whether or not its session lives. A hash that lacks one of
// the three fixed fields, which a late Java save can leave, is no session.
func (r *Repository) decode(id string, fields map[string]string) (snapshot, error) {
	if fields[createdField] == "" || fields[accessedField] == "" || fields[timeoutField] == "" {
		return snapshot{}, springsession.ErrNoSession
	}
	s := snapshot{rawAccessed: bytesOf(fields[accessedField]), rawTimeout: bytesOf(fields[timeoutField])}
	var n struct {
		created, accessed int64
		timeout           int32
	}
	if r.serializer.Unmarshal(bytesOf(fields[createdField]), &n.created) != nil ||
		r.serializer.Unmarshal(s.rawAccessed, &n.accessed) != nil ||
		r.serializer.Unmarshal(s.rawTimeout, &n.timeout) != nil {
		return snapshot{}, fmt.Errorf("%w: %T cannot read its times, which look like %s",
			springsession.ErrSerializer, r.serializer, formatOf(fields[createdField]))
	}
	s.Record = springsession.Record{
		ID:           id,
		Created:      time.UnixMilli(n.created),
		LastAccessed: time.UnixMilli(n.accessed),
		Timeout:      time.Duration(n.timeout) * time.Second,
		Attributes:   make(map[string][]byte, len(fields)-3),
	}
	for field, value := range fields {
		if name, ok := strings.CutPrefix(field, attributePrefix); ok {
			s.Attributes[name] = bytesOf(value)
		}
	}
	return s, nil
}

// bytesOf spares a copy of every attribute on every request. The strings come
// straight from the connection, and nothing else reads them once the hash is decoded.
func bytesOf(value string) []byte { return unsafe.Slice(unsafe.StringData(value), len(value)) }

func formatOf(value string) string {
	switch {
	case strings.HasPrefix(value, "\xac\xed"):
		return "JDK serialization"
	case value[0] == '[' || value[0] >= '0' && value[0] <= '9':
		return "JSON"
	default:
		return "neither JDK serialization nor JSON"
	}
}
