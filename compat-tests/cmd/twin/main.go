// Twin serves the HTTP API of the Java twin in java-fixture, using only this
// project's public packages. Tests send the same requests to both and compare
// the answers and what is left in Redis; benchmarks compare their speed.
//
// Run it with -help for its flags.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

type config struct {
	listen, redis, namespace                     string
	layout, framework, serializer, id, flushMode string
	security, index                              string
	database, maxSessions                        int
	timeout                                      time.Duration
	cluster, alwaysLoad, refuseOverLimit         bool
}

func main() {
	var c config
	flag.StringVar(&c.listen, "listen", "127.0.0.1:8080", "`host:port` to serve on")
	flag.StringVar(&c.redis, "redis", "127.0.0.1:6379", "`host:port` of Redis")
	flag.IntVar(&c.database, "database", 0, "Redis database")
	flag.BoolVar(&c.cluster, "cluster", false, "-redis is a seed of a Redis Cluster")
	flag.StringVar(&c.layout, "layout", "indexed", "how sessions lie in Redis: indexed, plain, indexed-zset, reactive, reactive-indexed")
	flag.StringVar(&c.index, "index", "", "a string `attribute` to index sessions by; reactive-indexed only")
	flag.StringVar(&c.namespace, "namespace", "spring:session", "prefix of the Redis keys")
	flag.DurationVar(&c.timeout, "timeout", 30*time.Minute, "timeout of new sessions")
	flag.StringVar(&c.serializer, "serializer", "jdk", "encoding of values: "+choices(serializers))
	flag.StringVar(&c.id, "id", "cookie", "how the ID travels: "+choices(resolvers))
	flag.StringVar(&c.flushMode, "flush-mode", "on-save", "when changes are stored: "+choices(flushModes))
	flag.BoolVar(&c.alwaysLoad, "always-load", false, "renew the session on every request, as Spring MVC does")
	flag.StringVar(&c.security, "security", "", "Spring Security `version`, such as 6.5; logging in and /csrf need it")
	flag.IntVar(&c.maxSessions, "max-sessions", 0, "sessions that one user may have; 0 for any number")
	flag.BoolVar(&c.refuseOverLimit, "refuse-over-limit", false, "refuse a login past -max-sessions instead of evicting a session")
	flag.StringVar(&c.framework, "framework", "gin", "web framework: "+choices(frameworks))
	flag.Parse()

	log.SetFlags(0)
	log.SetPrefix("twin: ")
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	handler, err := newHandler(c)
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: c.listen, Handler: handler, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}

func newHandler(c config) (http.Handler, error) {
	mount, err := choose("framework", c.framework, frameworks)
	if err != nil {
		return nil, err
	}
	repo, events, err := newRepository(c)
	if err != nil {
		return nil, err
	}
	sessions, err := newManager(c, repo)
	if err != nil {
		return nil, err
	}
	logins, err := newLogins(c, sessions)
	if err != nil {
		return nil, err
	}
	return mount(sessions, slices.Concat(sessionRoutes(), logins.routes(), indexRoutes(repo, events, c.index))), nil
}

// choose looks up a flag's value in the table of what it may be.
func choose[T any](flagName, value string, table map[string]T) (T, error) {
	chosen, ok := table[value]
	if !ok {
		return chosen, fmt.Errorf("-%s %q is not supported; use one of: %s", flagName, value, choices(table))
	}
	return chosen, nil
}

func choices[T any](table map[string]T) string {
	return strings.Join(slices.Sorted(maps.Keys(table)), ", ")
}
