// Codecbench times package javaser beside a warmed JVM's ObjectInputStream and
// ObjectOutputStream on the same values, and prints Markdown tables.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"
)

func main() {
	var p plan
	flag.DurationVar(&p.round, "round", 100*time.Millisecond, "how long each task runs at a turn")
	flag.IntVar(&p.warmUp, "warm-up", 10, "the JVM's rounds before those that count")
	flag.IntVar(&p.rounds, "rounds", 7, "the rounds that count, of which the fastest is reported")
	flag.Parse()
	results, err := p.measure(rows)
	if err != nil {
		fmt.Fprintln(os.Stderr, "codecbench:", err)
		os.Exit(1)
	}
	fmt.Print(report(results))
}
