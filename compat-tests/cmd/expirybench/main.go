// Expirybench lets many logged-in sessions expire within one minute, and prints how
// soon after its end a Go node has reported them all, and in how much memory.
//
// Redis's own sampling for expired keys is off, as it nearly is in effect among
// many other keys, so the clean-up job must find the whole minute's worth at once.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/springsessiongo/spring-session-go/springsession/redisrepo"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "expirybench:", err)
		os.Exit(1)
	}
}

func run() error {
	count := flag.Int("sessions", 100_000, "how many sessions expire")
	name := flag.String("layout", "indexed", "indexed, indexed-zset or reactive-indexed")
	listenTo := flag.String("listen-to", "", "be the listening node, for the Redis at this address (the benchmark sets it)")
	flag.Parse()
	layout, err := redisrepo.ParseLayout(*name)
	switch {
	case err != nil:
		return err
	case *count < 1 || layout == redisrepo.Plain || layout == redisrepo.Reactive:
		return fmt.Errorf("%d sessions of the layout %v raise no events", *count, layout)
	case *listenTo != "":
		return serveAsListener(*listenTo, layout, *count)
	}
	r, err := measure(context.Background(), layout, *count)
	if err != nil {
		return err
	}
	fmt.Printf("| Layout | Sessions expiring in one minute | Reported | Left in the index | Last one, after the minute's end | Peak resident memory |\n"+
		"|---|--:|--:|--:|--:|--:|\n| %v | %d | %d | %d | %.1f s | %.0f MB |\n",
		layout, *count, r.Reported, r.indexed, r.delay.Round(time.Millisecond).Seconds(), float64(r.PeakBytes)/1e6)
	if r.Reported != *count || r.indexed > 0 {
		return fmt.Errorf("%d sessions were not reported, and %d stayed in the index", *count-r.Reported, r.indexed)
	}
	return nil
}
