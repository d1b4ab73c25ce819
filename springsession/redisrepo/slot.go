package redisrepo

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/springsessiongo/spring-session-go/internal/sessionid"
)

const slots = 16384

// hashTag returns the part of a key that decides its Cluster slot.
func hashTag(k key) string {
	if _, rest, ok := strings.Cut(string(k), "{"); ok {
		if tag, _, ok := strings.Cut(rest, "}"); ok && tag != "" {
			return tag
		}
	}
	return string(k)
}

// slotOf is Redis Cluster's CRC16 of a key. go-redis keeps its own to itself.
func slotOf(k key) uint16 {
	var crc uint16
	for _, b := range []byte(hashTag(k)) {
		x := crc>>8 ^ uint16(b)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return crc % slots
}

// shareSlot reports whether a hash tag in the namespace puts all keys in one slot.
func (k keyspace) shareSlot() bool {
	tag := hashTag(key(k.prefix))
	return tag != k.prefix && tag == hashTag(k.sortedSet)
}

// endings gives, for a difference of two slots, four hexadecimal digits that make
// that difference when they replace a key's final "0000". The checksum is linear,
// so this holds whatever comes before them.
var endings = sync.OnceValue(func() map[uint16]string {
	table := make(map[uint16]string)
	for n := range 1 << 16 {
		ending := fmt.Sprintf("%04x", n)
		table[slotOf(key(ending))^slotOf("0000")] = ending
	}
	return table
})

// drawID returns a new ID that a script can move the session to.
func (r *Repository) drawID(current string, generate func() string) (string, error) {
	want := slotOf(r.keys.hash(current))
	for range 1 << 20 { // a fair generator misses this often once in 10^27 times
		var id string
		if generate != nil {
			id = generate()
		} else if id = sessionid.New(); r.split {
			start := id[:len(id)-4]
			ending, ok := endings()[slotOf(r.keys.hash(start+"0000"))^want]
			if !ok {
				continue
			}
			id = start + ending
		}
		if !r.split || id != current && slotOf(r.keys.hash(id)) == want {
			return id, nil
		}
	}
	return "", errors.New("redisrepo: the ID generator never hits the Cluster slot of the session")
}
