package main

import (
	"context"
	"errors"
	"net"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
	"github.com/springsessiongo/spring-session-go/springsession/security"
)

// asUser does what a guard does with a loaded session. The session is never saved.
func asUser(data []byte) (tasks, error) {
	offline := redis.NewClient(&redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("this benchmark has no Redis")
	}})
	repo, err := redisrepo.New(offline, redisrepo.Plain, nil)
	if err != nil {
		return tasks{}, err
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		return tasks{}, err
	}
	auth, err := security.New(sessions, security.Options{})
	if err != nil {
		return tasks{}, err
	}
	s, err := sessions.Create(context.Background())
	if err != nil {
		return tasks{}, err
	}
	return tasks{read: func() error {
		user, err := auth.UserOf(s)
		if err == nil && (user.Name != "alice" || len(user.Roles()) == 0) {
			return errors.New("the login lacks its name or roles")
		}
		return err
	}}, s.SetRaw("SPRING_SECURITY_CONTEXT", data)
}
