package main

import (
	"context"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

// With no Java node and no sampling by Redis, only Go's clean-up job can raise the events.
func TestOnlyGoNodesReportEveryExpiry(t *testing.T) {
	const count = 700
	for _, layout := range []redisrepo.Layout{redisrepo.Indexed, redisrepo.IndexedZSet, redisrepo.ReactiveIndexed} {
		t.Run(layout.String(), func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			server, client, err := startRedis(ctx)
			if err != nil {
				t.Fatal(err)
			}
			defer server.Stop()
			defer func() { _ = client.Close() }()
			// They are filed under minutes that are over, which spares the wait for the next.
			if err := store(ctx, client, layout, count, func(i int) (time.Time, time.Duration) {
				return time.Now().Add(-time.Duration(2+i%2) * time.Minute), time.Second
			}); err != nil {
				t.Fatal(err)
			}
			if indexed, err := indexKeys(ctx, client); err != nil || indexed != count {
				t.Fatalf("%d users are indexed; error %v", indexed, err)
			}
			time.Sleep(1010 * time.Millisecond)

			got, err := listen(ctx, server.Addr, layout, count)
			if err != nil || got.Reported != count {
				t.Fatalf("%d of %d expiries were reported; error %v", got.Reported, count, err)
			}
			if indexed, err := indexKeys(ctx, client); err != nil || indexed > 0 {
				t.Errorf("%d users are still indexed; error %v", indexed, err)
			}
		})
	}
}
