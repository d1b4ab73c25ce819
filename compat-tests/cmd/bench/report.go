package main

import (
	"fmt"
	"io"
	"strings"
)

var figures = []struct {
	name, format string
	of           func(result) float64
}{
	{"Requests a second", "%.0f", func(r result) float64 { return r.rate }},
	{"Redis CPU a request", "%.1f µs", func(r result) float64 { return r.redisCPU.Seconds() * 1e6 }},
	{"99th percentile", "%.1f ms", func(r result) float64 { return r.p99.Seconds() * 1e3 }},
	{"Resident memory", "%.0f MiB", func(r result) float64 { return float64(r.resident) / (1 << 20) }},
}

// report prints a Markdown table with a column a contender, and one for each ratio to the first.
func report(out io.Writer, title string, results table[result]) {
	base, others := results[0], results[1:]
	var head []string
	for _, r := range results {
		head = append(head, r.name)
	}
	for _, r := range others {
		head = append(head, r.name+" / "+base.name)
	}
	fmt.Fprintln(out)
	printRow(out, title, head)
	fmt.Fprintf(out, "|%s|%s\n", strings.Repeat("-", 27), strings.Repeat(strings.Repeat("-", 13)+":|", len(head)))
	for _, f := range figures {
		var cells []string
		for _, r := range results {
			cells = append(cells, fmt.Sprintf(f.format, f.of(r.value)))
		}
		for _, r := range others {
			cells = append(cells, fmt.Sprintf("%.3gx", f.of(r.value)/f.of(base.value)))
		}
		printRow(out, f.name, cells)
	}
	for _, r := range results {
		if !r.value.steady {
			fmt.Fprintf(out, "\nThe warm-up of %s ended before its rate was steady: raise -max-warm.\n", r.name)
		}
	}
}

func printRow(out io.Writer, name string, cells []string) {
	fmt.Fprintf(out, "| %-25s |", name)
	for _, cell := range cells {
		fmt.Fprintf(out, " %12s |", cell)
	}
	fmt.Fprintln(out)
}
