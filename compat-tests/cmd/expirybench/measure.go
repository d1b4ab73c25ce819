package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

type result struct {
	tally
	delay   time.Duration
	indexed int
}

// patience is how long after the minute's end the listener is told to give up.
const patience = 2 * time.Minute

func measure(ctx context.Context, layout redisrepo.Layout, count int) (r result, err error) {
	server, client, err := startRedis(ctx)
	if err != nil {
		return r, err
	}
	defer server.Stop()
	defer func() { _ = client.Close() }()

	// The minute has to begin after the last session is stored, even on a slow machine.
	end := time.Now().Add(2*time.Second + time.Duration(count)*250*time.Microsecond).Truncate(time.Minute).Add(2 * time.Minute)
	fmt.Fprintf(os.Stderr, "expirybench: the sessions expire in the minute before %s\n", end.Format(time.TimeOnly))
	if err := store(ctx, client, layout, count, func(i int) (time.Time, time.Duration) {
		// Timeouts are whole seconds, so a session ends up to a second after its mark.
		now, mark := time.Now(), end.Add(-time.Minute+59*time.Second*time.Duration(i)/time.Duration(count))
		return now, max(mark.Sub(now), 0).Truncate(time.Second) + time.Second
	}); err != nil {
		return r, err
	}
	if time.Until(end) < time.Minute {
		return r, errors.New("storing the sessions took until their minute had begun: try on a quieter machine")
	}
	if r.tally, err = listenInChild(ctx, server.Addr, layout, count, end.Add(patience)); err != nil {
		return r, err
	}
	r.delay = r.Last.Sub(end)
	r.indexed, err = indexKeys(ctx, client)
	return r, err
}

// startRedis returns a server that notices an expired key only when asked for it.
func startRedis(ctx context.Context) (*harness.Redis, *redis.Client, error) {
	server, err := harness.StartRedis("--enable-debug-command", "yes")
	if err != nil {
		var again error
		if server, again = harness.StartRedis(); again != nil { // before Redis 7, DEBUG needs no option
			return nil, nil, errors.Join(err, again)
		}
	}
	client := server.Client(0)
	if err := client.Do(ctx, "debug", "set-active-expire", 0).Err(); err != nil {
		server.Stop()
		return nil, nil, errors.Join(err, client.Close())
	}
	return server, client, nil
}

func listenInChild(ctx context.Context, addr string, layout redisrepo.Layout, count int, deadline time.Time) (t tally, err error) {
	self, err := os.Executable()
	if err != nil {
		return t, err
	}
	var output bytes.Buffer
	child := exec.CommandContext(ctx, self, "-listen-to", addr, "-layout", layout.String(), "-sessions", strconv.Itoa(count))
	child.Stdout, child.Stderr = &output, os.Stderr
	input, err := child.StdinPipe()
	if err != nil {
		return t, err
	}
	defer time.AfterFunc(time.Until(deadline), func() { _ = input.Close() }).Stop()
	if err := child.Run(); err != nil {
		return t, fmt.Errorf("the listener: %w", err)
	}
	err = json.Unmarshal(output.Bytes(), &t)
	return t, err
}

// indexKeys counts the users who still have an index, which is one for each session.
func indexKeys(ctx context.Context, client *redis.Client) (int, error) {
	keys, err := client.Keys(ctx, "*PRINCIPAL_NAME_INDEX_NAME:*").Result()
	return len(keys), err
}
