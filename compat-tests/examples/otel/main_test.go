package main

import (
	"maps"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	sdk "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

func TestOperationsAreCountedAndTimed(t *testing.T) {
	reader := sdk.NewManualReader()
	meter := sdk.NewMeterProvider(sdk.WithReader(reader)).Meter("test")
	rdb := harness.NewClient(t, harness.NewRedis(t), 0)
	for range 2 {
		if err := run(t.Context(), rdb, meter); err != nil {
			t.Fatal(err)
		}
	}
	_ = rdb.Close()
	if run(t.Context(), rdb, meter) == nil {
		t.Fatal("a closed client worked")
	}

	var collected metricdata.ResourceMetrics
	if err := reader.Collect(t.Context(), &collected); err != nil {
		t.Fatal(err)
	}
	counted, timed := map[string]int64{}, map[string]int64{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				counted[point.Attributes.Encoded(attribute.DefaultEncoder())] = point.Value
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				if point.Sum > 0 {
					timed[point.Attributes.Encoded(attribute.DefaultEncoder())] = int64(point.Count)
				}
			}
		}
	}
	want := map[string]int64{
		"operation=create,outcome=ok": 2, "operation=load,outcome=ok": 2, "operation=delete,outcome=ok": 2,
		"operation=create,outcome=unavailable": 1,
	}
	if !maps.Equal(counted, want) || !maps.Equal(timed, want) {
		t.Errorf("counted %v and timed %v, want %v", counted, timed, want)
	}
}
