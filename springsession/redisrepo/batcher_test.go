package redisrepo

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/springsessiongo/spring-session-go/internal/redistest"
)

// A gate holds up the pipelines that start with "echo" until it is opened.
type gate struct{ entered, open chan struct{} }

func (gate) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (gate) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (g gate) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if commands[0].Name() == "echo" {
			g.entered <- struct{}{}
			<-g.open
		}
		return next(ctx, commands)
	}
}

func TestStuckPipelinesHoldUpNobodyElse(t *testing.T) {
	server, g := redistest.Start(t), gate{make(chan struct{}), make(chan struct{})}
	server.Client.AddHook(g)
	defer close(g.open)
	b := newBatcher(server.Client, time.Minute)
	ctx, hangUp := context.WithCancel(t.Context())
	stuck := make(chan error)
	for range senders + 1 {
		go func() { stuck <- b.do(ctx, "", []redis.Cmder{redis.NewCmd(ctx, "echo", "slow")}) }()
		<-g.entered
	}
	other := redis.NewIntCmd(t.Context(), "incr", server.Key("n"))
	if err := b.do(t.Context(), "", []redis.Cmder{other}); err != nil || other.Val() != 1 {
		t.Errorf("another caller got %v, %v", other, err)
	}
	hangUp()
	for range senders + 1 {
		if err := <-stuck; !errors.Is(err, context.Canceled) {
			t.Errorf("a caller who hung up got %v", err)
		}
	}
}

// BenchmarkLoneCaller alternates between the queue and a pipeline of the caller's
// own, and reports the ratio of their times.
func BenchmarkLoneCaller(b *testing.B) {
	server := redistest.Start(b)
	if !server.Real {
		b.Skip("set " + redistest.AddrVariable)
	}
	ctx, shared := b.Context(), newBatcher(server.Client, time.Minute)
	server.Client.HSet(ctx, server.Key("h"), "a", make([]byte, 2000))
	var took [2]time.Duration
	for i := 0; b.Loop(); i++ {
		commands := []redis.Cmder{redis.NewIntCmd(ctx, "eval", "return 0", 0), redis.NewMapStringStringCmd(ctx, "hgetall", server.Key("h"))}
		started, way := time.Now(), i/100%2
		if way == 0 {
			_ = shared.do(ctx, "", commands)
		} else {
			pipeline := server.Client.Pipeline()
			_ = pipeline.BatchProcess(ctx, commands...)
			_, _ = pipeline.Exec(ctx)
		}
		if took[way] += time.Since(started); firstError(commands) != nil {
			b.Fatal(firstError(commands))
		}
	}
	b.ReportMetric(float64(took[0])/float64(took[1]), "shared/own")
}
