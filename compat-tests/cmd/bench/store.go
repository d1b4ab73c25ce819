package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/fill"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

type session struct{ id, user string }

func (s session) token() string  { return base64.StdEncoding.EncodeToString([]byte(s.id)) }
func (s session) cookie() string { return "SESSION=" + s.token() }

// A store is a Redis with the sessions that the load picks from.
type store struct {
	client   *redis.Client
	manager  *springsession.Manager
	sessions []session
}

func fillStore(ctx context.Context, client *redis.Client, l layout, count int) (*store, error) {
	repo, err := redisrepo.New(client, l.repository, &redisrepo.Options{NoBackground: true})
	if err != nil {
		return nil, err
	}
	st := &store{client: client}
	if st.manager, err = springsession.NewManager(repo, nil); err != nil {
		return nil, err
	}
	user := func(i int) string { return fmt.Sprint("user", i) }
	ids, err := fill.Logins(ctx, st.manager, count, user)
	for i, id := range ids {
		st.sessions = append(st.sessions, session{id, user(i)})
	}
	return st, err
}

func (st *store) attribute(ctx context.Context, s session, name string) (string, error) {
	stored, err := st.manager.Peek(ctx, s.id)
	if err != nil {
		return "", err
	}
	return springsession.Get[string](stored, name)
}

// cpu returns the processor time that Redis has used so far.
func (st *store) cpu(ctx context.Context) (time.Duration, error) {
	info := st.client.InfoMap(ctx, "cpu")
	if err := info.Err(); err != nil {
		return 0, err
	}
	var total time.Duration
	for _, field := range []string{"used_cpu_sys", "used_cpu_user"} {
		seconds, err := strconv.ParseFloat(info.Item("CPU", field), 64)
		if err != nil {
			return 0, fmt.Errorf("reading %s: %w", field, err)
		}
		total += time.Duration(seconds * float64(time.Second))
	}
	return total, nil
}
