package redisrepo_test

import (
	"context"
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// Every node is told of every session that ends, with its last contents.
func ExampleOptions_onEvent() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, &redisrepo.Options{
		OnEvent: func(_ context.Context, e *redisrepo.Event) {
			var cart []string
			if e.Kind == redisrepo.Expired && e.Get("cart", &cart) == nil {
				log.Printf("%q left %d items behind", e.User, len(cart))
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
}

func ExampleRepository_Scan() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Plain, nil)
	if err != nil {
		log.Fatal(err)
	}
	live := make(map[string]bool) // a session may come twice
	for cursor := ""; ; {
		page, next, err := repo.Scan(context.Background(), cursor)
		if err != nil {
			log.Fatal(err)
		}
		for _, session := range page {
			live[session.ID] = true
		}
		if cursor = next; cursor == "" {
			break
		}
	}
	log.Printf("%d live sessions", len(live))
}

// A nightly job. Leave out DryRun to repair what it finds.
func ExampleRepository_Sweep() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Indexed, &redisrepo.Options{NoBackground: true})
	if err != nil {
		log.Fatal(err)
	}
	report, err := repo.Sweep(context.Background(), &redisrepo.SweepOptions{DryRun: true})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("%d dead index members, %d partial hashes, %d keys without a TTL",
		report.DeadMembers, report.PartialHashes, report.MissingTTLs)
}
