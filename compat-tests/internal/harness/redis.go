package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/redis/go-redis/v9"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

// Redis is an empty server that stores nothing on disk unless it is sent SAVE.
type Redis struct {
	Addr string // host:port
	PID  int    // 0 for a container

	stop   func()
	server *Server // nil for a container
	args   func(host, port string) []string
}

// withoutDisk comes before a caller's arguments, which can so override it.
var withoutDisk = []string{"--save", "", "--appendonly", "no", "--repl-diskless-sync-delay", "0"}

// StartRedis starts the program that $REDIS_SERVER names, else redis-server from
// PATH, else a container. The arguments are added to the server's command line.
func StartRedis(args ...string) (*Redis, error) {
	_, notFound := redisProgram()
	if notFound == nil || os.Getenv("REDIS_SERVER") != "" {
		return startLocalRedis("", args...)
	}
	r, err := startRedisContainer(slices.Concat(withoutDisk, args))
	if err != nil {
		return nil, fmt.Errorf("harness: install redis-server or start Docker: %w", errors.Join(notFound, err))
	}
	return r, nil
}

func redisProgram() (string, error) {
	return exec.LookPath(cmp.Or(os.Getenv("REDIS_SERVER"), "redis-server"))
}

// startLocalRedis is for servers that must reach each other, which rules out a container.
func startLocalRedis(config string, args ...string) (*Redis, error) {
	program, err := redisProgram()
	if err != nil {
		return nil, fmt.Errorf("harness: install redis-server: %w", err)
	}
	return startRedisProgram(program, config, args)
}

// startRedisProgram starts a server in a directory of its own, where config is its configuration file.
func startRedisProgram(program, config string, args []string) (*Redis, error) {
	dir, err := os.MkdirTemp("", "harness-redis-")
	if err != nil {
		return nil, fmt.Errorf("harness: %w", err)
	}
	configPath := filepath.Join(dir, "redis.conf")
	r := &Redis{args: func(host, port string) []string {
		return slices.Concat([]string{configPath, "--bind", host, "--port", port, "--dir", dir}, withoutDisk, args)
	}}
	if err = os.WriteFile(configPath, []byte(config), 0o600); err == nil {
		r.server, err = StartServer(program, r.args)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	r.Addr, r.PID = r.server.Addr, r.server.PID
	r.stop = func() {
		r.Kill()
		_ = os.RemoveAll(dir)
	}
	return r, nil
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

// Kill ends the server as a crash would, and keeps its files for [Redis.Restart].
func (r *Redis) Kill() {
	if r.server == nil {
		r.stop()
		return
	}
	r.server.Stop()
}

// Restart kills the server if it still runs, and starts it again on the same port
// with the same arguments. It has the keys of its last SAVE, if any, and a node of
// a [Cluster] keeps its slots. A container cannot be restarted.
func (r *Redis) Restart() error {
	if r.server == nil {
		return errors.New("harness: install redis-server: a container cannot be restarted")
	}
	r.Kill()
	server, err := startOn(r.port(), r.server.program, r.args)
	if err == nil {
		r.server, r.PID = server, server.PID
	}
	return err
}

func (r *Redis) port() string {
	_, port, _ := net.SplitHostPort(r.Addr)
	return port
}

// do sends one command on a connection of its own.
func (r *Redis) do(args ...any) *redis.Cmd {
	client := redis.NewClient(&redis.Options{Addr: r.Addr, Protocol: 2})
	defer func() { _ = client.Close() }()
	return client.Do(context.Background(), args...)
}

// awaitReply repeats a command until its printed reply holds want that many times.
func (r *Redis) awaitReply(want string, times int, args ...any) error {
	_, err := r.server.await(func() bool { return strings.Count(fmt.Sprint(r.do(args...).Val()), want) >= times })
	return err
}

func addrs(servers []*Redis) []string {
	var list []string
	for _, r := range servers {
		list = append(list, r.Addr)
	}
	return list
}
