package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/compat-tests/internal/harness"
)

// A variant is a twin with its settings. All but Spring's are the Go twin.
type variant struct {
	name, layout, flag string
	spring             bool
}

var variants = []variant{
	{name: "Spring, indexed", layout: "indexed", spring: true},
	{name: "gin, indexed", layout: "indexed"},
	{name: "echo 5", layout: "indexed", flag: "-framework=echo"},
	{name: "echo 4", layout: "indexed", flag: "-framework=echov4"},
	{name: "net/http", layout: "indexed", flag: "-framework=nethttp"},
	{name: "gin, JSON", layout: "indexed", flag: "-serializer=jackson2"},
	{name: "gin, Cluster", layout: "indexed", flag: "-cluster"},
	{name: "gin, indexed-zset", layout: "indexed-zset"},
	{name: "gin, reactive-indexed", layout: "reactive-indexed"},
	{name: "Spring, plain", layout: "plain", spring: true},
	{name: "gin, plain", layout: "plain"},
	{name: "gin, reactive", layout: "reactive"},
}

func timeFeatures(ctx context.Context, c config, out io.Writer) error {
	chosen, err := regexp.Compile(c.variants)
	if err != nil || c.variants == "" {
		return err
	}
	all, head := features(ctx, c.crowd), []string{"Median, ms"}
	for _, f := range all {
		head = append(head, f.name)
	}
	printHead(out, head...)
	for _, v := range variants {
		if chosen.MatchString(v.name) {
			cells, err := v.measure(ctx, c, all)
			if err != nil {
				return fmt.Errorf("%s: %w", v.name, err)
			}
			printRow(out, append([]string{v.name}, cells...)...)
		}
	}
	return nil
}

func (v variant) startRedis() (addr string, stop func(), err error) {
	if v.flag == "-cluster" {
		cluster, err := harness.StartCluster()
		if err != nil {
			return "", nil, err
		}
		return cluster.Addrs()[0], cluster.Stop, nil
	}
	server, err := harness.StartRedis()
	if err != nil {
		return "", nil, err
	}
	return server.Addr, server.Stop, nil
}

func (v variant) measure(ctx context.Context, c config, all []feature) (cells []string, _ error) {
	addr, stop, err := v.startRedis()
	if err != nil {
		return nil, err
	}
	defer stop()
	var server *harness.Server
	if v.spring {
		server, err = harness.StartJava(addr, harness.Java{Boot: harness.Boot35, DefaultJVM: true, Args: []string{"--twin.layout=" + v.layout}})
	} else {
		server, err = harness.StartGoTwin(addr, strings.Fields("-security=6.5 -layout="+v.layout+" "+v.flag)...)
	}
	if err != nil {
		return nil, err
	}
	defer server.Stop()
	// The last pass is the one that counts.
	for until := time.Now().Add(c.warm); ; {
		last := !v.spring || time.Now().After(until)
		cells = nil
		for _, f := range all {
			if f.indexed && !strings.Contains(v.layout, "indexed") {
				cells = append(cells, "")
				continue
			}
			median, err := f.measure(ctx, server.URL(), c.each)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", f.name, err)
			}
			cells = append(cells, fmt.Sprintf("%.2f", median.Seconds()*1e3))
		}
		if last {
			return cells, nil
		}
	}
}

func (f feature) measure(ctx context.Context, url string, each time.Duration) (time.Duration, error) {
	b := &browser{url: url}
	if b.logIn("ann"); f.setUp != nil && b.err == nil {
		f.setUp(b)
	}
	var times []time.Duration
	for until := time.Now().Add(each); b.err == nil && (len(times) < 3 || time.Now().Before(until)); {
		if f.before != nil {
			f.before(b)
		}
		started := time.Now()
		f.run(b)
		times = append(times, time.Since(started))
	}
	if b.err != nil {
		return 0, b.err
	}
	slices.Sort(times)
	return times[len(times)/2], ctx.Err()
}
