// Package redistest gives tests a Redis and a proxy that counts and disturbs its traffic.
package redistest

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// AddrVariable names the environment variable with the address of a real server
// to use in place of miniredis. The compatibility tests set it.
const AddrVariable = "SPRINGSESSION_TEST_REDIS"

// A Server is one test's share of a Redis: the keys in its namespace.
type Server struct {
	Addr      string
	Namespace string
	Client    *redis.Client
	// Real is false for miniredis, whose TTLs stand still.
	Real bool
}

// Start returns a server that lasts until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{Addr: os.Getenv(AddrVariable), Namespace: "test:" + rand.Text()}
	if s.Real = s.Addr != ""; !s.Real {
		s.Addr = miniredis.RunT(t).Addr()
	}
	s.Client = Connect(t, s.Addr)
	return s
}

// Connect returns a client with default settings that is closed when the test ends.
func Connect(t testing.TB, addr string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// Key returns the full name of a key in the namespace.
func (s *Server) Key(name string) string { return s.Namespace + ":" + name }

// Keys returns the sorted names of the keys in the namespace, without it.
func (s *Server) Keys(t testing.TB) []string {
	t.Helper()
	keys, err := s.Client.Keys(context.Background(), s.Key("*")).Result()
	if err != nil {
		t.Fatal(err)
	}
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, s.Key(""))
	}
	slices.Sort(keys)
	return keys
}

// FreeAddr returns a loopback address on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	server := miniredis.RunT(t)
	defer server.Close()
	return server.Addr()
}
