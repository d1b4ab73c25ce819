package main

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/login"
	"github.com/springsessiongo/spring-session-go/internal/sessionid"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

const numberAttribute = "number"

func userOf(i int) string { return "user" + strconv.Itoa(i) }

// As much of a login as the user's name is read from.
type (
	securityContext struct {
		_              java.Class `java:"org.springframework.security.core.context.SecurityContextImpl,uid=620"`
		Authentication *token
	}
	token struct {
		_             java.Class `java:"org.springframework.security.authentication.UsernamePasswordAuthenticationToken,uid=620"`
		Authenticated bool
		Principal     *user
	}
	user struct {
		_        java.Class `java:"org.springframework.security.core.userdetails.User,uid=620"`
		Username string
	}
)

// cart brings a session to about 2 KB.
var cart = strings.Repeat("item", 300)

// store creates count sessions, each of another user, with the access time and timeout that life gives.
func store(ctx context.Context, client *redis.Client, layout redisrepo.Layout, count int, life func(i int) (time.Time, time.Duration)) error {
	repo, err := redisrepo.New(client, layout, &redisrepo.Options{NoBackground: true, CommandTimeout: 10 * time.Second})
	if err != nil {
		return err
	}
	create := func(i int) (err error) {
		rec := springsession.Record{ID: sessionid.New(), Attributes: map[string][]byte{}}
		for name, value := range map[string]any{
			login.ContextAttribute: securityContext{Authentication: &token{Authenticated: true, Principal: &user{Username: userOf(i)}}},
			numberAttribute:        i,
			"cart":                 cart,
		} {
			if rec.Attributes[name], err = repo.Serializer().Marshal(value); err != nil {
				return err
			}
		}
		rec.LastAccessed, rec.Timeout = life(i)
		rec.Created = rec.LastAccessed
		return repo.Create(ctx, rec)
	}
	errs := make([]error, 64)
	var running sync.WaitGroup
	for worker := range errs {
		running.Go(func() {
			for i := worker; i < count && errs[worker] == nil; i += len(errs) {
				errs[worker] = create(i)
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}
