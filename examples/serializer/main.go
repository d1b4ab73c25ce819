// Serializer shows a [springsession.Serializer] of your own. It matches a Spring app
// whose springSessionDefaultRedisSerializer bean gzips JDK streams of 1 KiB or more.
// The program stores a long text in a new session, and reads it back.
//
//	go run ./examples/serializer -redis localhost:6379
//
// A password for Redis comes from $REDIS_PASSWORD.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func main() {
	addr := flag.String("redis", "localhost:6379", "address of the Spring app's Redis")
	flag.Parse()
	rdb := redis.NewClient(&redis.Options{Addr: *addr, Password: os.Getenv("REDIS_PASSWORD")})
	if err := run(context.Background(), rdb, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, rdb *redis.Client, out io.Writer) error {
	repo, err := redisrepo.New(rdb, redisrepo.Plain, &redisrepo.Options{
		Serializer: gzipSerializer{inner: springsession.JDK{}},
	})
	if err != nil {
		return err
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		return err
	}

	s, err := sessions.Create(ctx)
	if err != nil {
		return err
	}
	if err := s.Set("draft", strings.Repeat("Dear customer, ", 1000)); err != nil {
		return err
	}
	if err := s.Save(ctx); err != nil {
		return err
	}

	if s, err = sessions.Open(ctx, s.ID()); err != nil {
		return err
	}
	draft, err := springsession.Get[string](s, "draft")
	if err != nil {
		return err
	}
	stored, err := s.Raw("draft")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%d characters are stored in %d bytes\n", len(draft), len(stored))
	return err
}
