package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

type plan struct {
	round          time.Duration
	warmUp, rounds int
}

// A cost is that of one read or one write.
type cost struct {
	javaNanos                 float64
	nanos, allocations, bytes float64
}

type result struct {
	row
	read, write cost
}

func (p plan) measure(rows []row) ([]result, error) {
	if p.round < time.Millisecond || p.rounds < 1 || p.warmUp < 0 {
		return nil, errors.New("it takes at least one round of at least 1ms")
	}
	var input strings.Builder
	for _, r := range rows {
		input.WriteString(r.description + "\n")
	}
	output, err := harness.RunJava(harness.Java{
		Boot: harness.Boot35, Main: "fixture.codec.Bench", DefaultJVM: true,
		Args: []string{strconv.FormatInt(p.round.Milliseconds(), 10), strconv.Itoa(p.warmUp), strconv.Itoa(p.rounds)},
	}, input.String())
	if err != nil {
		return nil, err
	}
	figures := strings.NewReader(output)
	results := make([]result, len(rows))
	for i, row := range rows {
		r := &results[i]
		r.row = row
		var stream string
		if _, err = fmt.Fscanln(figures, &r.read.javaNanos, &r.write.javaNanos, &stream); err == nil {
			err = p.measureGo(r, stream)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", row.name, err)
		}
	}
	return results, nil
}

func (p plan) measureGo(r *result, stream string) error {
	data, err := base64.StdEncoding.DecodeString(stream)
	if err != nil {
		return err
	}
	work, err := r.prepare(data)
	if err != nil {
		return err
	}
	if work.write == nil {
		return p.time(&r.read, work.read)
	}
	return errors.Join(p.time(&r.read, work.read), p.time(&r.write, func() error {
		_, err := work.write()
		return err
	}))
}

// time is the counterpart of the loop in fixture.codec.Bench.
func (p plan) time(c *cost, task func() error) error {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	c.nanos = math.Inf(1)
	total := 0
	for range p.rounds {
		start, calls, elapsed := time.Now(), 0, time.Duration(0)
		for ; elapsed < p.round; elapsed = time.Since(start) {
			for range calls/8 + 1 {
				if err := task(); err != nil {
					return err
				}
				calls++
			}
		}
		c.nanos, total = min(c.nanos, float64(elapsed)/float64(calls)), total+calls
	}
	runtime.ReadMemStats(&after)
	c.allocations = float64(after.Mallocs-before.Mallocs) / float64(total)
	c.bytes = float64(after.TotalAlloc-before.TotalAlloc) / float64(total)
	return nil
}
