package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/fill"
	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

type timing struct {
	name string
	took time.Duration
}

func timeStores(ctx context.Context, c config, out io.Writer) error {
	const small = 1000
	few, err := timeStore(ctx, small)
	if err != nil {
		return err
	}
	many, err := timeStore(ctx, c.sessions)
	if err != nil {
		return err
	}
	printHead(out, "Seconds", fmt.Sprint(small, " sessions"), fmt.Sprint(c.sessions, " sessions"), "Growth")
	for i, t := range few {
		printRow(out, t.name, fmt.Sprintf("%.3f", t.took.Seconds()), fmt.Sprintf("%.3g", many[i].took.Seconds()),
			fmt.Sprintf("%.0fx", many[i].took.Seconds()/t.took.Seconds()))
	}
	return nil
}

// timeStore times what works on a whole indexed store, in which one user has a hundredth of the sessions.
func timeStore(ctx context.Context, count int) ([]timing, error) {
	tool, err := harness.BuildGo("cmd/springsession")
	if err != nil {
		return nil, err
	}
	server, err := harness.StartRedis("--notify-keyspace-events", "Egx")
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	client := server.Client(0)
	defer client.Close()
	repo, err := redisrepo.New(client, redisrepo.Indexed, &redisrepo.Options{NoBackground: true, Timeout: time.Hour})
	if err != nil {
		return nil, err
	}
	sessions, err := springsession.NewManager(repo, nil)
	if err != nil {
		return nil, err
	}

	var timings []timing
	measure := func(name string, do func() error) {
		if started := time.Now(); err == nil {
			if err = do(); err != nil {
				err = fmt.Errorf("%s on %d sessions: %w", name, count, err)
			}
			timings = append(timings, timing{name, time.Since(started)})
		}
	}
	// command runs the tool, which must print want that many times.
	command := func(args, want string, times int) {
		measure("`"+args+"`", func() error {
			output, err := exec.CommandContext(ctx, tool, strings.Fields(args+" --json --redis "+server.Addr)...).Output()
			if got := bytes.Count(output, []byte(want)); err == nil && got != times {
				err = fmt.Errorf("it printed %s %d times, not %d", want, got, times)
			}
			return err
		})
	}
	measure("Log in, through the repository", func() error {
		_, err := fill.Logins(ctx, sessions, count, func(i int) string { return fmt.Sprint("user", i*min(i%100, 1)) })
		return err
	})
	measure("`Scan`", func() error {
		found := 0
		for cursor, first := "", true; first || cursor != ""; first = false {
			page, next, err := repo.Scan(ctx, cursor)
			if err != nil {
				return err
			}
			found, cursor = found+len(page), next
		}
		if found < count {
			return fmt.Errorf("found %d", found)
		}
		return nil
	})
	hundredth := (count + 99) / 100
	command("list", `"id"`, count)
	command("sweep --rate 100000000", `"deadMembers":0`, 1)
	command("doctor --rate 100000000", `"problems":[]`, 1)
	command("list --user user0", `"id"`, hundredth)
	command("revoke --user user0", fmt.Sprintf(`{"ended":%d}`, hundredth), 1)
	return timings, err
}
