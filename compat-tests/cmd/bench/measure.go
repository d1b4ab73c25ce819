package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

const warmRound = 2 * time.Second

// A rig measures contenders on one store.
type rig struct {
	config
	layout   string
	store    *store
	redis    string // the address that contenders use
	progress io.Writer
}

type result struct {
	rate     float64       // requests a second
	redisCPU time.Duration // a request
	p99      time.Duration
	resident uint64 // bytes
	steady   bool
}

// runContender returns a row a scenario. No other contender runs meanwhile.
func (r rig) runContender(ctx context.Context, who row[contender]) (table[result], error) {
	fmt.Fprintf(r.progress, "%s: starting %s\n", r.layout, who.name)
	if who.value.prepare != nil {
		if err := who.value.prepare(r.store, ctx); err != nil {
			return nil, err
		}
	}
	server, err := who.value.start(r.redis, r.layout)
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	notBefore := time.Now().Add(who.value.minWarm)
	var results table[result]
	for _, s := range r.scenarios {
		fmt.Fprintf(r.progress, "%s: %s, %s: requests a second", r.layout, who.name, s.name)
		measured, err := r.measure(ctx, who.value, server, s.value, notBefore)
		fmt.Fprintln(r.progress)
		if err != nil {
			return nil, fmt.Errorf("%s: %w\nThe server printed:\n%.4000s", s.name, err, server.Log())
		}
		results = append(results, row[result]{s.name, measured})
	}
	return results, nil
}

func (r rig) measure(ctx context.Context, who contender, server *harness.Server, s scenario, notBefore time.Time) (result, error) {
	l := load{url: server.URL(), scenario: s, sessions: r.store.sessions, callers: r.callers}
	if s.lone {
		l.callers = 1
	}
	if who.attribute == nil {
		l.scenario.answer = func(session) string { return "ok" }
	}
	steady, err := r.warm(ctx, l, who.minWarm > 0, notBefore)
	if err != nil {
		return result{}, err
	}
	before, err := r.store.cpu(ctx)
	if err != nil {
		return result{}, err
	}
	o, err := l.run(ctx, r.duration)
	if err != nil {
		return result{}, err
	}
	after, err := r.store.cpu(ctx)
	if err != nil {
		return result{}, err
	}
	if o.Requests == 0 {
		return result{}, fmt.Errorf("no answer within %v", r.duration)
	}
	fmt.Fprintf(r.progress, ", measured %.0f", o.rate())
	if s.stores != "" && who.attribute != nil {
		if value, err := who.attribute(r.store, ctx, l.sessions[o.Last], s.stores); err != nil {
			return result{}, err
		} else if !strings.HasPrefix(value, o.stamp) {
			return result{}, fmt.Errorf("a write of %q was answered, but not stored", s.stores)
		}
	}
	memory, err := (&process.Process{Pid: int32(server.PID)}).MemoryInfoWithContext(ctx)
	if err != nil {
		return result{}, err
	}
	return result{
		rate:     o.rate(),
		redisCPU: (after - before) / time.Duration(o.Requests),
		p99:      time.Duration(o.P99) * time.Microsecond,
		resident: memory.RSS,
		steady:   steady,
	}, nil
}

// warm applies the load in rounds, and reports whether the rate became steady within the time allowed.
func (r rig) warm(ctx context.Context, l load, jit bool, notBefore time.Time) (bool, error) {
	var rates []float64
	for range r.maxWarm / warmRound {
		o, err := l.run(ctx, warmRound)
		if err != nil {
			return false, err
		}
		fmt.Fprintf(r.progress, " %.0f", o.rate())
		if rates = append(rates, o.rate()); !jit || levelled(rates) && time.Now().After(notBefore) {
			return true, nil
		}
	}
	return false, nil
}

// levelled reports whether the last three rounds failed to beat the best earlier one by 3%.
func levelled(rates []float64) bool {
	earlier := len(rates) - 3
	return earlier > 0 && slices.Max(rates[earlier:]) < 1.03*slices.Max(rates[:earlier])
}
