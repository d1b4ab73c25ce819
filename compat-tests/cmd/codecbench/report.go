package main

import (
	"fmt"
	"strings"
)

func report(results []result) string {
	return table("Reading", results, func(r result) cost { return r.read }) + "\n" +
		table("Writing", results, func(r result) cost { return r.write }) + "\n" + growth(results)
}

func table(title string, results []result, of func(result) cost) string {
	var b strings.Builder
	fmt.Fprintf(&b, "| %s | JVM | Go | JVM / Go | Go's allocations | Go's bytes |\n|---|--:|--:|--:|--:|--:|\n", title)
	for _, r := range results {
		if c := of(r); r.tenTimes == "" && c.nanos > 0 {
			fmt.Fprintf(&b, "| %s | %s | %s | %.1fx | %.0f | %.0f |\n",
				r.name, duration(c.javaNanos), duration(c.nanos), c.javaNanos/c.nanos, c.allocations, c.bytes)
		}
	}
	return b.String()
}

func growth(results []result) string {
	var b strings.Builder
	b.WriteString("| Ten times the input | JVM's time | Go's time | Go's bytes |\n|---|--:|--:|--:|\n")
	line := func(name string, small, large cost) {
		fmt.Fprintf(&b, "| %s | %.1fx | %.1fx | %.1fx |\n", name, large.javaNanos/small.javaNanos, large.nanos/small.nanos, large.bytes/small.bytes)
	}
	byName := map[string]result{}
	for _, r := range results {
		byName[r.name] = r
		if small, ok := byName[r.tenTimes]; ok {
			line(r.name+", reading", small.read, r.read)
			line(r.name+", writing", small.write, r.write)
		}
	}
	return b.String()
}

func duration(nanos float64) string {
	if nanos < 1000 {
		return fmt.Sprintf("%.0f ns", nanos)
	}
	return fmt.Sprintf("%.1f µs", nanos/1000)
}
