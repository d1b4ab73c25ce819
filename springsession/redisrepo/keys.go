package redisrepo

import (
	"cmp"
	"strconv"
	"strings"
)

// A key is the name of a Redis key, as opposed to any other argument of a command.
type key string

// keyspace names the keys and channels of one namespace.
type keyspace struct {
	prefix      string // ends in a colon
	indexPrefix string
	sortedSet   key
	database    int
}

func newKeyspace(layout traits, o *Options, database int) keyspace {
	namespace := cmp.Or(strings.TrimSpace(o.Namespace), "spring:session")
	if layout.companion {
		namespace = strings.TrimSuffix(namespace, ":") // this one repository adds no second colon
	}
	k := keyspace{prefix: namespace + ":", indexPrefix: namespace + ":index:", database: database}
	if layout.companion {
		k.indexPrefix = k.prefix + "sessions:index:"
	}
	k.sortedSet = key(cmp.Or(o.SortedSetNamespace, namespace) + ":sessions:expirations")
	return k
}

func (k keyspace) hash(id string) key      { return key(k.prefix + "sessions:" + id) }
func (k keyspace) shadow(id string) key    { return key(k.prefix + "sessions:expires:" + id) }
func (k keyspace) companion(id string) key { return key(k.prefix + "sessions:" + id + ":idx") }

func (k keyspace) index(name, value string) key { return key(k.indexPrefix + name + ":" + value) }

func (k keyspace) bucket(minute int64) key {
	return key(k.prefix + "expirations:" + strconv.FormatInt(minute, 10))
}

func (k keyspace) createdChannel(id string) string {
	return k.prefix + "event:" + strconv.Itoa(k.database) + ":created:" + id
}
