// Widebench times each feature on its own: through HTTP on Spring and on every
// variant of the Go twin, and through the repository and the command-line tool on a
// small and a large store. docs/performance.md gives the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"
)

type config struct {
	variants string
	each     time.Duration
	warm     time.Duration
	crowd    int
	sessions int
}

func main() {
	var c config
	flag.StringVar(&c.variants, "variants", ".", "`regexp` for the servers to time; empty for none")
	flag.DurationVar(&c.each, "each", 250*time.Millisecond, "how long to repeat each feature")
	flag.DurationVar(&c.warm, "warm", 45*time.Second, "how long a JVM is warmed")
	flag.IntVar(&c.crowd, "crowd", 10_000, "sessions of the one large user")
	flag.IntVar(&c.sessions, "sessions", 1_000_000, "sessions in the large store; 0 to leave the stores out")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := timeFeatures(ctx, c, os.Stdout)
	if err == nil && c.sessions > 0 {
		err = timeStores(ctx, c, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "widebench:", err)
		os.Exit(1)
	}
}

func printHead(out io.Writer, cells ...string) {
	fmt.Fprintln(out)
	printRow(out, cells...)
	fmt.Fprintln(out, "|---|"+strings.Repeat("--:|", len(cells)-1))
}

func printRow(out io.Writer, cells ...string) {
	fmt.Fprintln(out, "| "+strings.Join(cells, " | ")+" |")
}
