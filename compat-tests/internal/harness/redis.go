package harness

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/redis/go-redis/v9"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

// Redis is an empty server that stores nothing on disk.
type Redis struct {
	Addr string // host:port
	PID  int    // 0 for a container

	stop func()
}

// StartRedis starts the program that $REDIS_SERVER names, else redis-server from
// PATH, else a container. The arguments are added to the server's command line.
func StartRedis(args ...string) (*Redis, error) {
	args = append([]string{"--save", "", "--appendonly", "no"}, args...)
	program := os.Getenv("REDIS_SERVER")
	if program == "" {
		var notFound error
		if program, notFound = exec.LookPath("redis-server"); notFound != nil {
			r, err := startRedisContainer(args)
			if err != nil {
				return nil, fmt.Errorf("harness: install redis-server or start Docker: %w", errors.Join(notFound, err))
			}
			return r, nil
		}
	}
	dir, err := os.MkdirTemp("", "harness-redis-")
	if err != nil {
		return nil, fmt.Errorf("harness: %w", err)
	}
	server, err := StartServer(program, func(host, port string) []string {
		return append([]string{"--bind", host, "--port", port, "--dir", dir}, args...)
	})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Redis{Addr: server.Addr, PID: server.PID, stop: func() {
		server.Stop()
		_ = os.RemoveAll(dir)
	}}, nil
}

func startRedisContainer(args []string) (*Redis, error) {
	const port = "6379/tcp"
	ctx := context.Background()
	c, err := testcontainers.Run(ctx, "redis:7.0",
		testcontainers.WithCmd(append([]string{"redis-server"}, args...)...),
		testcontainers.WithExposedPorts(port),
		testcontainers.WithHostConfigModifier(func(host *container.HostConfig) {
			host.PortBindings = network.PortMap{network.MustParsePort(port): {{HostIP: netip.MustParseAddr(loopback)}}}
		}),
		testcontainers.WithWaitStrategy(wait.ForLog("Ready to accept connections")),
	)
	r := &Redis{stop: func() { _ = testcontainers.TerminateContainer(c) }}
	if err == nil {
		r.Addr, err = c.PortEndpoint(ctx, port, "")
	}
	if err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

// Client returns a new client for one database. The caller closes it.
func (r *Redis) Client(db int) *redis.Client {
	return redis.NewClient(&redis.Options{Addr: r.Addr, DB: db})
}

// Stop ends the server. It may be called again.
func (r *Redis) Stop() { r.stop() }
