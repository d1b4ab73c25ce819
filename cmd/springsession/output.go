package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// output prints results to stdout, and everything else to stderr.
type output struct {
	stdout, stderr io.Writer
	json           bool
	writeErr       error

	progressAt    time.Time
	progressShown bool
}

// printable escapes what could control a terminal or break a table. Names and IDs are users' text.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// print writes text that is already safe for a terminal.
func (o *output) print(text string) {
	o.endProgress()
	_, err := io.WriteString(o.stdout, text)
	o.writeErr = cmp.Or(o.writeErr, err)
}

// linef prints one line.
func (o *output) linef(format string, args ...any) {
	o.print(printable(fmt.Sprintf(format, args...)) + "\n")
}

// notef prints one line that is not part of the result.
func (o *output) notef(format string, args ...any) {
	o.endProgress()
	_, _ = fmt.Fprintln(o.stderr, printable(fmt.Sprintf(format, args...)))
}

// printJSON prints v on one line.
func (o *output) printJSON(v any) {
	var encoded, text strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	o.writeErr = cmp.Or(o.writeErr, encoder.Encode(v))
	// JSON lets through some characters that control a terminal.
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsPrint(r) {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	o.print(text.String())
}

// table prints aligned rows.
func (o *output) table(rows ...[]string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = printable(row[i])
		}
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // into memory
	o.print(text.String())
}

// progress reports how far a scan has come, once it has taken a second: in place on
// a terminal, and elsewhere as a line every five seconds.
func (o *output) progress(count int, what string) {
	now := time.Now()
	if o.progressAt.IsZero() {
		o.progressAt = now.Add(time.Second)
	}
	if now.Before(o.progressAt) {
		return
	}
	if o.progressAt = now.Add(5 * time.Second); !isTerminal(o.stderr) {
		o.notef("%d %s…", count, what)
		return
	}
	o.progressAt, o.progressShown = now.Add(200*time.Millisecond), true
	_, _ = fmt.Fprintf(o.stderr, "\r\x1b[K%d %s…", count, what)
}

func (o *output) endProgress() {
	if o.progressShown {
		o.progressShown = false
		_, _ = io.WriteString(o.stderr, "\r\x1b[K")
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// span prints a duration as people say it: 30m, 2h5m, 3d.
func span(d time.Duration) string {
	switch d = d.Round(time.Second); {
	case d < 0:
		return "-" + span(-d)
	case d >= 48*time.Hour:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	case d >= time.Hour && d%time.Hour < time.Minute:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d >= time.Hour:
		return fmt.Sprintf("%dh%dm", d/time.Hour, d%time.Hour/time.Minute)
	case d >= time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

func timeoutText(d time.Duration) string {
	if d < 0 {
		return "never"
	}
	return span(d)
}

func sizeText(bytes int) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%d B", bytes)
}
