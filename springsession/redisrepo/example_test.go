package redisrepo_test

import (
	"log"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func ExampleNew() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379", DB: 2})
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, &redisrepo.Options{
		Namespace: "shop:session", // spring.session.redis.namespace
		Timeout:   time.Hour,      // spring.session.timeout
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := springsession.NewManager(repo, nil); err != nil {
		log.Fatal(err)
	}
}
