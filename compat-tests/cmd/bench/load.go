package main

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

//go:embed load.lua
var script []byte

// A load is a scenario, as wrk sends it to one server.
type load struct {
	url      string
	scenario scenario
	sessions []session
	callers  int
}

// An outcome is what load.lua reports. Times are in microseconds.
type outcome struct {
	Requests, Elapsed, P99 int64
	Wrong, WrongStatus     int // how many answers were wrong, and the status of the last of them
	SocketErrors           int
	Last                   int // the index of the session answered last

	stamp string // how each request body began
}

func (o outcome) rate() float64 { return float64(o.Requests) * 1e6 / float64(o.Elapsed) }

// run applies the load for whole seconds, and fails if any answer is wrong.
func (l load) run(ctx context.Context, duration time.Duration) (outcome, error) {
	var o outcome
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(dir)
	var sessions []byte
	for _, s := range l.sessions {
		sessions = fmt.Appendf(sessions, "%s\t%s\n", s.cookie(), l.scenario.answer(s))
	}
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "load.lua"), script, 0o600),
		os.WriteFile(filepath.Join(dir, "sessions"), sessions, 0o600),
	); err != nil {
		return o, err
	}
	if l.scenario.stores != "" {
		o.stamp = rand.Text()[:10]
	}

	// wrk leaves answers slower than its timeout out of the percentiles, so that is set out of reach.
	seconds := int(duration.Seconds())
	wrk := exec.CommandContext(ctx, "wrk", "--threads", "1", "--connections", strconv.Itoa(l.callers),
		"--duration", strconv.Itoa(seconds), "--timeout", strconv.Itoa(seconds+1), "--script", "load.lua",
		l.url+l.scenario.path, "--", l.scenario.method, o.stamp)
	wrk.Dir = dir
	printed, err := wrk.CombinedOutput()
	if err == nil {
		_, summary, _ := bytes.Cut(printed, []byte("outcome:"))
		err = json.Unmarshal(summary, &o)
	}
	switch {
	case err != nil:
		return o, fmt.Errorf("wrk: %w\n%s", err, printed)
	case o.Wrong > 0:
		return o, fmt.Errorf("%d of %d answers were wrong, the last with status %d", o.Wrong, o.Requests, o.WrongStatus)
	case o.SocketErrors > 0:
		return o, fmt.Errorf("%d socket errors in %d requests", o.SocketErrors, o.Requests)
	}
	return o, nil
}
