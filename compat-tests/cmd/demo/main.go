// Demo starts Redis, a Spring Boot app and the gin example, and walks one
// session and its login through both. It fails on a wrong answer, and stops what it started.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/alicebob/miniredis/v2"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func main() {
	_, notFound := exec.LookPath("redis-server")
	embedded := flag.Bool("miniredis", notFound != nil, "use an embedded miniredis, as happens when there is no redis-server")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, os.Stdout, *embedded); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, embedded bool) error {
	redisAddr, stopRedis, err := startRedis(out, embedded)
	if err != nil {
		return err
	}
	defer stopRedis()

	fmt.Fprintln(out, "Starting Spring Boot 3.5 (the first time, Maven downloads and builds it)")
	spring, err := harness.StartJava(redisAddr, harness.Java{
		Boot: harness.Boot35,
		// Spring turns on keyspace events with CONFIG, which miniredis lacks.
		Args: []string{"--twin.layout=indexed", fmt.Sprint("--twin.configure-redis=", !embedded)},
	})
	if err != nil {
		return err
	}
	defer spring.Stop()

	fmt.Fprintln(out, "Starting examples/gin")
	program, err := harness.BuildGo("examples/gin")
	if err != nil {
		return err
	}
	gin, err := harness.StartServer(program, func(host, port string) []string {
		return []string{"-listen", net.JoinHostPort(host, port), "-redis", redisAddr, "-layout", "indexed"}
	})
	if err != nil {
		return err
	}
	defer gin.Stop()

	if err := walk(ctx, out, spring.URL(), gin.URL()); err != nil {
		return fmt.Errorf("%w\nSpring printed:\n%s\ngin printed:\n%s", err, spring.Log(), gin.Log())
	}
	fmt.Fprintln(out, "\nSpring and gin shared one session and one login.")
	return nil
}

func startRedis(out io.Writer, embedded bool) (addr string, stop func(), err error) {
	if embedded {
		fmt.Fprintln(out, "Starting an embedded miniredis")
		store, err := miniredis.Run()
		if err != nil {
			return "", nil, err
		}
		return store.Addr(), store.Close, nil
	}
	fmt.Fprintln(out, "Starting redis-server")
	store, err := harness.StartRedis()
	if err != nil {
		return "", nil, err
	}
	return store.Addr, store.Stop, nil
}
