package redisrepo

import (
	"strconv"

	"github.com/springsessiongo/spring-session-go/internal/login"
)

// A key is the name of a Redis key, as opposed to any other argument of a command.
type key string

// keyspace names the keys and channels of one namespace.
type keyspace struct {
	prefix   string // ends in a colon
	database int
}

func (k keyspace) hash(id string) key   { return key(k.prefix + "sessions:" + id) }
func (k keyspace) shadow(id string) key { return key(k.prefix + "sessions:expires:" + id) }

func (k keyspace) bucket(minute int64) key {
	return key(k.prefix + "expirations:" + strconv.FormatInt(minute, 10))
}

func (k keyspace) createdChannel(id string) string {
	return k.prefix + "event:" + strconv.Itoa(k.database) + ":created:" + id
}

func (k keyspace) user(name string) key {
	return key(k.prefix + "index:" + login.NameAttribute + ":" + name)
}
