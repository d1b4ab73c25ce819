// Bench measures the Go twin beside the Java twin, in turn on the same Redis,
// and prints their figures and ratios. docs/performance.md gives the method;
// tables.go lists what is measured.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

type config struct {
	layouts                  table[layout]
	scenarios                table[scenario]
	contenders               table[contender]
	sessions, callers        int
	duration, maxWarm, delay time.Duration
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, os.Args[1:], os.Stdout, os.Stderr); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string) (config, error) {
	c := config{layouts: layouts, scenarios: scenarios, contenders: contenders}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Var(&c.layouts, "layouts", "`names` of the Redis layouts")
	flags.Var(&c.scenarios, "scenarios", "`names` of the kinds of request")
	flags.Var(&c.contenders, "contenders", "`names` of the servers")
	flags.IntVar(&c.sessions, "sessions", 20_000, "number of stored sessions")
	flags.IntVar(&c.callers, "callers", 64, "number of connections")
	flags.DurationVar(&c.duration, "duration", 6*time.Second, "length of each measurement, in whole seconds")
	flags.DurationVar(&c.maxWarm, "max-warm", 2*time.Minute, "longest warm-up before each measurement")
	flags.DurationVar(&c.delay, "delay", 0, "time added to each round trip to Redis")
	switch err := flags.Parse(args); {
	case err != nil:
		return c, err
	case flags.NArg() > 0:
		return c, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case c.sessions < 1 || c.callers < 1:
		return c, errors.New("-sessions and -callers must be at least 1")
	case c.duration < time.Second || c.duration%time.Second != 0:
		return c, errors.New("-duration must be a whole number of seconds, at least 1s")
	}
	return c, nil
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	c, err := parse(args)
	if err != nil {
		return err
	}
	for _, l := range c.layouts {
		if err := runLayout(ctx, c, l, out, progress); err != nil {
			return fmt.Errorf("%s layout: %w", l.name, err)
		}
	}
	return nil
}

func runLayout(ctx context.Context, c config, l row[layout], out, progress io.Writer) error {
	server, err := harness.StartRedis(l.value.redisArgs...)
	if err != nil {
		return err
	}
	defer server.Stop()
	client := server.Client(0)
	defer client.Close()

	fmt.Fprintf(progress, "%s: storing %d sessions\n", l.name, c.sessions)
	store, err := fillStore(ctx, client, l.value, c.sessions)
	if err != nil {
		return err
	}
	r := rig{config: c, layout: l.name, store: store, redis: server.Addr, progress: progress}
	title := l.name
	if c.delay > 0 {
		var stop func()
		if r.redis, stop, err = delayed(server.Addr, c.delay); err != nil {
			return err
		}
		defer stop()
		title += fmt.Sprintf(" +%v", c.delay)
	}
	results := map[string]table[result]{} // by scenario, a row a contender
	for _, who := range c.contenders {
		measured, err := r.runContender(ctx, who)
		if err != nil {
			return fmt.Errorf("%s: %w", who.name, err)
		}
		for _, m := range measured {
			results[m.name] = append(results[m.name], row[result]{who.name, m.value})
		}
	}
	for _, s := range c.scenarios {
		report(out, title+", "+s.name, results[s.name])
	}
	return nil
}
