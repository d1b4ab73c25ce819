package faults

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/redis/go-redis/v9"
	"github.com/rs/zerolog"
)

// startCutter returns the address of a toxiproxy that cuts every connection to the
// store after some kilobytes: in the middle of a command, or of a reply.
func startCutter(st *store) string {
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(api, "redis", "127.0.0.1:0", st.addr)
	for _, toxic := range []string{
		`{"type": "limit_data", "stream": "upstream", "attributes": {"bytes": 24000}}`,
		`{"type": "limit_data", "stream": "downstream", "toxicity": 0.5, "attributes": {"bytes": 12000}}`,
	} {
		_, err := proxy.Toxics.AddToxicJson(strings.NewReader(toxic))
		must(st.t, err)
	}
	must(st.t, proxy.Start())
	st.t.Cleanup(proxy.Stop)
	return proxy.Listen
}

// Five layouts on two kinds of server make 10,000 operations.
func TestMixedOperationsWhileConnectionsAreCut(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		var dials atomic.Int32
		client := redis.Options{Addr: startCutter(st), MinRetryBackoff: -1, MaxRetryBackoff: -1}
		client.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
			dials.Add(1)
			return new(net.Dialer).DialContext(ctx, network, addr)
		}
		retrying := st.newNode(setup{client: client})
		client.MaxRetries = -1
		givingUp := st.newNode(setup{client: client})

		w := runWorkload(t, []*node{retrying, givingUp}, 1000)
		if dials.Load() < 30 || w.statuses[http.StatusServiceUnavailable] == 0 || w.statuses[http.StatusOK] < 250 {
			t.Errorf("%d connections were made, with the statuses %v", dials.Load(), w.statuses)
		}
		// A write whose caller has given up may still be on its way.
		must(t, st.redis.ClientKillByFilter(t.Context(), "TYPE", "normal").Err())
		w.verify(st)
	})
}

func TestScriptFlushUnderLoadFailsNoRequest(t *testing.T) {
	inEveryLayout(t, func(t *testing.T, st *store) {
		must(t, st.redis.ConfigResetStat(t.Context()).Err())
		ctx, stop := context.WithCancel(t.Context())
		var flushing sync.WaitGroup
		flushing.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
				if err := st.redis.ScriptFlush(t.Context()).Err(); err != nil {
					t.Error(err)
				}
			}
		})
		w := runWorkload(t, []*node{st.newNode(setup{})}, 240)
		stop()
		flushing.Wait()

		equal(t, "the number of 503s", w.statuses[http.StatusServiceUnavailable], 0)
		if !strings.Contains(st.redis.Info(t.Context(), "errorstats").Val(), "NOSCRIPT") {
			t.Error("no request met a flushed script")
		}
		w.verify(st)
	})
}
