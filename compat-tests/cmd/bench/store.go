package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// profileSize brings a session's field names and values to about 2 KB.
const profileSize = 1650

type session struct{ id, user string }

func (s session) cookie() string { return "SESSION=" + base64.StdEncoding.EncodeToString([]byte(s.id)) }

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
	for i := range count {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := st.add(ctx, fmt.Sprint("user", i)); err != nil {
			return nil, err
		}
	}
	return st, nil
}

func (st *store) add(ctx context.Context, user string) error {
	s, err := st.manager.Create(ctx)
	if err != nil {
		return err
	}
	for name, value := range map[string]string{"user": user, "note": "none", "profile": strings.Repeat("x", profileSize)} {
		if err := s.Set(name, value); err != nil {
			return err
		}
	}
	st.sessions = append(st.sessions, session{s.ID(), user})
	return s.Save(ctx)
}

// expect fails unless the session's attribute begins with prefix.
func (st *store) expect(ctx context.Context, id, attribute, prefix string) error {
	s, err := st.manager.Open(ctx, id)
	if err != nil {
		return err
	}
	value, err := springsession.Get[string](s, attribute)
	if err == nil && !strings.HasPrefix(value, prefix) {
		return fmt.Errorf("a write of %q was answered, but not stored", attribute)
	}
	return err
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
