// Otel reports session operations as OpenTelemetry metrics. It creates, loads and ends
// one session, and prints what was measured. The part to copy is metrics.go.
//
//	go run -C compat-tests ./examples/otel -redis localhost:6379
package main

import (
	"context"
	"errors"
	"flag"
	"log"

	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/metric"
	sdk "go.opentelemetry.io/otel/sdk/metric"

	"github.com/springsessiongo/spring-session-go/springsession"
	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func main() {
	redisAddr := flag.String("redis", "localhost:6379", "address of a Redis")
	flag.Parse()
	exporter, err := stdoutmetric.New(stdoutmetric.WithPrettyPrint())
	if err != nil {
		log.Fatal(err)
	}
	provider := sdk.NewMeterProvider(sdk.WithReader(sdk.NewPeriodicReader(exporter)))
	ctx, rdb := context.Background(), redis.NewClient(&redis.Options{Addr: *redisAddr})
	if err := errors.Join(run(ctx, rdb, provider.Meter("shop")), provider.Shutdown(ctx)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, rdb *redis.Client, meter metric.Meter) error {
	observe, err := observer(meter)
	if err != nil {
		return err
	}
	repo, err := redisrepo.New(rdb, redisrepo.Plain, nil)
	if err != nil {
		return err
	}
	sessions, err := springsession.NewManager(repo, &springsession.Options{Observe: observe})
	if err != nil {
		return err
	}

	s, err := sessions.Create(ctx)
	if err != nil {
		return err
	}
	if err := s.Save(ctx); err != nil {
		return err
	}
	if s, err = sessions.Open(ctx, s.ID()); err != nil {
		return err
	}
	return s.Invalidate(ctx)
}
