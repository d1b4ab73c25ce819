package topology

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func TestSentinel(t *testing.T) {
	t.Parallel()
	liveOnEachLayout(t, setup{client: closing(t, harness.NewSentinel(t).Client())})
}

func TestSentinelFailoverUnderLoad(t *testing.T) {
	t.Parallel()
	for _, cause := range []string{"crash", "planned"} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			group := harness.NewSentinel(t)
			client, replica := closing(t, group.Client()), harness.NewClient(t, group.Replica, 0)
			var sentinels []*redis.SentinelClient
			for _, addr := range group.Addrs() {
				sentinel := redis.NewSentinelClient(&redis.Options{Addr: addr})
				t.Cleanup(func() { _ = sentinel.Close() })
				sentinels = append(sentinels, sentinel)
			}
			disturb(t, false, func() setup { return setup{client: client, admin: replica} }, func([]*load) {
				check(t, client.Set(t.Context(), "replicated", "", 0).Err())
				eventually(t, func() error { return replica.Get(t.Context(), "replicated").Err() })
				if cause == "crash" {
					group.Master.Kill()
				} else {
					eventually(t, func() error { return sentinels[0].Failover(t.Context(), harness.SentinelMasterName).Err() })
				}
				for _, sentinel := range sentinels {
					eventually(t, func() error {
						addr, err := sentinel.GetMasterAddrByName(t.Context(), harness.SentinelMasterName).Result()
						if err == nil && net.JoinHostPort(addr[0], addr[1]) != group.Replica.Addr {
							err = errors.New("the replica has not been promoted")
						}
						return err
					})
				}
				eventually(t, func() error {
					// Until the client has followed, a former master that still runs takes writes that will be lost.
					return errors.Join(client.Set(t.Context(), "followed", "", 0).Err(), replica.Get(t.Context(), "followed").Err())
				})
			})
			wantKeyspaceEvents(t, replica)
		})
	}
}

func TestRestartUnderLoad(t *testing.T) {
	t.Parallel()
	server := harness.NewRedis(t)
	client := harness.NewClient(t, server, 0)
	disturb(t, false, func() setup { return setup{client: client} }, func([]*load) {
		check(t, client.Save(t.Context()).Err())
		check(t, server.Restart())
	})
	wantKeyspaceEvents(t, client)
}

func wantKeyspaceEvents(t *testing.T, client *redis.Client) {
	t.Helper()
	const setting = "notify-keyspace-events"
	flags := must(client.ConfigGet(t.Context(), setting).Result())(t)[setting]
	for _, flag := range "Egx" {
		if !strings.ContainsRune(flags, flag) {
			t.Fatalf("%s is %q", setting, flags)
		}
	}
}

// In a failover, CONFIG can fail several times while SUBSCRIBE already reaches the new master.
func TestKeyspaceSettingIsRetried(t *testing.T) {
	t.Parallel()
	client := harness.NewClient(t, harness.NewRedis(t), 0)
	client.AddHook(new(firstConfigsLost))
	newNode(t, redisrepo.Indexed, setup{client: client})
	wantKeyspaceEvents(t, client)
}

type firstConfigsLost struct{ sent atomic.Int32 }

func (*firstConfigsLost) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*firstConfigsLost) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h *firstConfigsLost) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if command.Name() == "config" && h.sent.Add(1) <= 5 {
			return io.EOF
		}
		return next(ctx, command)
	}
}
