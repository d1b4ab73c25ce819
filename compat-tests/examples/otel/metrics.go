package main

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/springsessiongo/spring-session-go/springsession"
)

// observer returns a [springsession.Options.Observe] that counts and times operations on the store.
func observer(meter metric.Meter) (func(context.Context, springsession.Observation), error) {
	count, err := meter.Int64Counter("session.operations", metric.WithUnit("{operation}"))
	if err != nil {
		return nil, err
	}
	// The default buckets suit milliseconds, and would put every operation in the first.
	duration, err := meter.Float64Histogram("session.operation.duration", metric.WithUnit("s"),
		metric.WithExplicitBucketBoundaries(0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, o springsession.Observation) {
		labels := metric.WithAttributes(attribute.String("operation", o.Operation), attribute.String("outcome", o.Outcome))
		count.Add(ctx, 1, labels)
		duration.Record(ctx, o.Duration.Seconds(), labels)
	}, nil
}
