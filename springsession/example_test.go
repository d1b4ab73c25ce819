package springsession_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func Example() {
	rdb := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	repo, err := redisrepo.New(rdb, redisrepo.Plain, nil)
	if err != nil {
		log.Fatal(err)
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		log.Fatal(err)
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /visits", func(w http.ResponseWriter, r *http.Request) {
		s, err := springsession.Start(r.Context())
		if err != nil {
			return // the middleware answers 503
		}
		visits, err := springsession.Get[int](s, "visits")
		if err == nil || errors.Is(err, springsession.ErrNoAttribute) {
			err = s.Set("visits", visits+1)
		}
		if err != nil {
			http.Error(w, "unreadable counter", http.StatusInternalServerError)
			return
		}
		_, _ = fmt.Fprintln(w, visits+1)
	})
	log.Fatal(http.ListenAndServe("localhost:8081", sessions.Handler(mux)))
}

var (
	repo     springsession.Repository
	sessions *springsession.Manager
)

// A queue message or a socket frame can name a session by its bare ID.
func ExampleManager_Open() {
	ctx, id := context.Background(), "0f8fad5b-d9cb-469f-a165-70867728950e"
	s, err := sessions.Open(ctx, id)
	if errors.Is(err, springsession.ErrNoSession) {
		return // the user has logged out meanwhile
	}
	if err == nil {
		err = errors.Join(s.Set("exportReady", true), s.Save(ctx))
	}
	if err != nil {
		log.Print(err)
	}
}

// Browsers send a cookie and API clients a header.
func ExampleCombineResolvers() {
	cookie, err := springsession.NewCookieResolver(&springsession.CookieOptions{Domain: "shop.example"})
	if err != nil {
		log.Fatal(err)
	}
	header, err := springsession.NewHeaderResolver("X-Auth-Token")
	if err != nil {
		log.Fatal(err)
	}
	sessions, err = springsession.NewManager(repo, &springsession.Options{
		Resolver: springsession.CombineResolvers(cookie, header),
	})
	if err != nil {
		log.Fatal(err)
	}
}
