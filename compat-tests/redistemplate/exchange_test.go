// Package redistemplate_test runs examples/redistemplate against a real RedisTemplate.
package redistemplate_test

import (
	"context"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// A program sends or receives through the Redis at addr, and returns what it printed.
type program func(ctx context.Context, addr, command string) (string, error)

func TestOrdersPassBothWays(t *testing.T) {
	example, err := harness.BuildGo("examples/redistemplate")
	if err != nil {
		t.Fatal(err)
	}
	goSide := func(ctx context.Context, addr, command string) (string, error) {
		out, err := exec.CommandContext(ctx, example, "-redis", addr, command).CombinedOutput()
		return string(out), err
	}
	for _, boot := range []harness.Boot{harness.Boot27, harness.Boot35, harness.Boot42} {
		javaSide := func(_ context.Context, addr, command string) (string, error) {
			host, port, _ := net.SplitHostPort(addr)
			return harness.RunJava(harness.Java{Boot: boot, Main: "fixture.template.Exchange", Args: []string{host, port, command}}, "")
		}
		t.Run("Boot "+string(boot), func(t *testing.T) {
			if err := harness.BuildJava(boot); err != nil {
				t.Fatal(err)
			}
			exchange(t, goSide, javaSide, "7 [tea, scones] 12.50 2026-03-01T09:30:00Z")
			exchange(t, javaSide, goSide, `8 ["coffee" "cake"] 9.90 2026-03-02T16:45:00Z`)
		})
	}
}

func exchange(t *testing.T, sender, receiver program, order string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	server := harness.NewRedis(t)
	rdb := harness.NewClient(t, server, 0)

	var received string
	done := make(chan error, 1)
	go func() {
		var err error
		received, err = receiver(ctx, server.Addr, "receive")
		done <- err
	}()
	for rdb.PubSubNumSub(ctx, "orders").Val()["orders"] == 0 {
		select {
		case err := <-done:
			t.Fatalf("the receiver ended before it subscribed: %v\n%s", err, received)
		case <-time.After(20 * time.Millisecond):
		}
	}
	if out, err := sender(ctx, server.Addr, "send"); err != nil {
		t.Fatalf("sending: %v\n%s", err, out)
	}
	if err := <-done; err != nil {
		t.Fatalf("receiving: %v\n%s", err, received)
	}
	for _, source := range []string{"message", "cache", "queue", "stream"} {
		if want := source + ": " + order + "\n"; !strings.Contains(received, want) {
			t.Errorf("the receiver did not print %q, but:\n%s", want, received)
		}
	}
}
