package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// A tally is what a listening node has heard.
type tally struct {
	// Reported counts the different sessions whose expiry came with their user and contents.
	Reported  int
	Last      time.Time
	PeakBytes int64
}

// listen runs a node until it has reported count expiries, or ctx ends.
func listen(ctx context.Context, addr string, layout redisrepo.Layout, count int) (t tally, err error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	client := redis.NewClient(&redis.Options{Addr: addr})
	defer func() { _ = client.Close() }()
	var mu sync.Mutex
	seen := make([]bool, count)
	repo, err := redisrepo.New(client, layout, &redisrepo.Options{OnEvent: func(_ context.Context, e *redisrepo.Event) {
		var i int
		if e.Kind != redisrepo.Expired || e.Get(numberAttribute, &i) != nil || e.User != userOf(i) {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if !seen[i] {
			seen[i], t.Last = true, time.Now()
			if t.Reported++; t.Reported == count {
				done()
			}
		}
	}})
	if err != nil {
		return t, err
	}
	<-ctx.Done()
	repo.Close()
	return t, nil
}

// serveAsListener is the child process. It gives up when its input is closed, and prints its tally.
func serveAsListener(addr string, layout redisrepo.Layout, count int) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	t, err := listen(ctx, addr, layout, count)
	if err != nil {
		return err
	}
	if t.PeakBytes, err = peakMemory(); err != nil {
		return fmt.Errorf("reading the peak memory, which needs Linux: %w", err)
	}
	return json.NewEncoder(os.Stdout).Encode(t)
}

// peakMemory is this process's own. The figure of getrusage would start from its parent's.
func peakMemory() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err
}
