package redisrepo

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// Lua cannot call the serializer. It compares the timeout as bytes, and decodes the
// access time in the two common formats. Whatever else it meets it refuses; Go
// then reads the hash, and tries again naming the exact bytes.
const (
	readJDKTime = `if not TIME and #h[1] == 82 and #TEXT == 82 and string.sub(TEXT, 9, 22) == 'java.lang.Long' then
local a, b, c, d, e, f, g, i = string.byte(TEXT, 75, 82)
if a + b == 0 then TIME = ((((c * 256 + d) * 256 + e) * 256 + f) * 256 + g) * 256 + i end
end
`
	readDecimalTime = "if not TIME and tonumber(h[1]) then TIME = tonumber(TEXT) end\n"
)

// A timeReader is the Lua that decodes a hash's times into the variables of these
// names. It is empty for a format that Lua cannot read.
type timeReader struct{ created, accessed string }

func timeReaderFor(serializer springsession.Serializer) timeReader {
	const sample int64 = 1700000000123
	got, _ := serializer.Marshal(sample)
	jdk, _ := springsession.JDK{}.Marshal(sample)
	var code string
	switch {
	case bytes.Equal(got, jdk):
		code = readJDKTime
	case string(got) == strconv.FormatInt(sample, 10):
		code = readDecimalTime
	}
	return timeReader{
		created:  strings.NewReplacer("TIME", "created", "TEXT", "h[1]").Replace(code),
		accessed: strings.NewReplacer("TIME", "accessed", "TEXT", "h[2]").Replace(code),
	}
}

// guardStored lets the step go on only if the hash is complete and has the
// timeout of seen, on which the step's TTLs rest. That timeout is never 0, so an
// invalidated session does not pass.
func (s *step) guardStored(seen *snapshot) {
	timeout := seen.rawTimeout
	if timeout == nil {
		timeout = s.encode(seconds(seen.Timeout))
	}
	s.lua(`local h = redis.call('HMGET',?,'creationTime','lastAccessedTime','maxInactiveInterval')
if h[3] ~= ? or not h[2] or not h[1] or h[1] == '' then return -1 end
local accessed
`, s.hash, timeout)
}

// guardLive is guardStored for a session that also has not expired by now.
// It sets the Lua variable accessed.
func (s *step) guardLive(seen *snapshot, now time.Time) {
	s.guardStored(seen)
	if !seen.LastAccessed.IsZero() {
		accessed, millis := seen.rawAccessed, seen.LastAccessed.UnixMilli()
		if accessed == nil {
			accessed = s.encode(millis)
		}
		s.lua("if h[2] == ? then accessed = tonumber(?) end\n", accessed, max(millis, 0))
	}
	s.lua(s.repo.readTime.accessed)
	if seen.Timeout < 0 {
		s.lua("if not accessed then return -1 end\n")
		return
	}
	s.lua("local left = accessed and accessed - ? or 0\nif left <= 0 then return -1 end\n", now.Add(-seen.Timeout).UnixMilli())
	if !s.repo.layout.events {
		return
	}
	// Near the end Redis's clock decides too. The script may have been delayed, and once
	// the shadow key has expired, the listeners have told everyone that the session is over.
	s.lua("if left < 30000 then\nlocal ttl = redis.call('PTTL',?)\nif ttl >= 0 and ttl <= 300000", s.hash)
	if !s.repo.split {
		s.lua(" and redis.call('EXISTS',?) == 0", s.repo.keys.shadow(s.id))
	}
	s.lua(" then return -4 end\nend\n")
}

// guardUnchanged is guardStored for a session that nobody has renewed either.
func (s *step) guardUnchanged(seen *snapshot) {
	s.guardStored(seen)
	s.lua("if h[2] ~= ? then return -1 end\n", seen.rawAccessed)
}

// guardPartial lets the step go on only if the hash is missing, or lacks a fixed field.
func (s *step) guardPartial() {
	s.lua(`local h, accessed = redis.call('HMGET',?,'creationTime','lastAccessedTime','maxInactiveInterval')
if (h[1] or '') ~= '' and (h[2] or '') ~= '' and (h[3] or '') ~= '' then return -1 end
`, s.hash)
}

// guardCreatedAfter, after guardStored, lets the step go on only for a session begun after that time.
func (s *step) guardCreatedAfter(millis int64) {
	s.lua("local created\n")
	s.lua(s.repo.readTime.created)
	s.lua("if not created or created <= tonumber(?) then return -1 end\n", millis)
}

// guardFree lets the step go on only if there is no such hash.
func (s *step) guardFree(hash key) {
	s.lua("if redis.call('EXISTS',?) == 1 then return -2 end\n", hash)
}

// guardAttribute lets the step go on only if the attribute has the bytes that it has in seen.
func (s *step) guardAttribute(name string, seen map[string][]byte) {
	s.lua("if (redis.call('HGET',?,?) or '') ~= ? then return -1 end\n", s.hash, attributePrefix+name, seen[name])
}
