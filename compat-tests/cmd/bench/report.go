package main

import (
	"fmt"
	"io"
	"slices"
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

// report prints a Markdown table with a column a contender, and the subject's ratio to each other one.
func report(out io.Writer, title string, results table[result]) {
	var ours row[result]
	var others table[result]
	if i := slices.IndexFunc(results, func(r row[result]) bool { return r.name == subject }); i >= 0 {
		ours, others = results[i], slices.Delete(slices.Clone(results), i, i+1)
	}
	var head []string
	for _, r := range results {
		head = append(head, r.name)
	}
	for _, r := range others {
		head = append(head, ours.name+" / "+r.name)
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
			cell := fmt.Sprintf("%.3gx", f.of(ours.value)/f.of(r.value))
			if strings.HasPrefix(f.name, "Redis") && f.of(r.value) < 1 { // beside a server that does not use it
				cell = ""
			}
			cells = append(cells, cell)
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
