package bootconfig

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// or returns v or, if it is empty, other.
func (v value) or(other func() value) value {
	if v.text != "" {
		return v
	}
	return other()
}

func (v value) bool(otherwise bool) bool {
	switch strings.ToLower(strings.TrimSpace(v.text)) {
	case "":
		return otherwise
	case "true", "on", "yes", "1":
		return true
	case "false", "off", "no", "0":
	default:
		v.c.failf(v.entry, "the value is not a boolean")
	}
	return false
}

func (v value) int(otherwise int) int {
	text := strings.TrimSpace(v.text)
	if text == "" {
		return otherwise
	}
	base := 10
	if digits, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		text, base = digits, 16
	}
	n, err := strconv.ParseInt(text, base, 32)
	if err != nil {
		v.c.failf(v.entry, "the value is not a whole number")
	}
	return int(n)
}

// upTo returns a number from zero to limit, or zero if v is empty.
func (v value) upTo(limit int) int {
	n := v.int(0)
	if n < 0 || n > limit {
		v.c.failf(v.entry, "the value is not between 0 and %d", limit)
	}
	return n
}

var notAlphanumeric = regexp.MustCompile(`[^a-z\d]`)

// enum returns the one of names that v spells, or "" if it is empty.
func (v value) enum(names ...string) string {
	loose := func(text string) string { return notAlphanumeric.ReplaceAllString(strings.ToLower(text), "") }
	if i := slices.IndexFunc(names, func(name string) bool { return loose(name) == loose(v.text) }); i >= 0 {
		return names[i]
	}
	if v.text != "" {
		v.c.failf(v.entry, "the value is not one of %s", strings.Join(names, ", "))
	}
	return ""
}

var (
	simpleDuration = regexp.MustCompile(`^([-+]?\d+)(ns|us|ms|s|m|h|d|)$`)
	isoDuration    = regexp.MustCompile(`^([-+]?)p(?:([-+]?\d+)d)?(?:t(?:([-+]?\d+)h)?(?:([-+]?\d+)m)?(?:([-+]?\d+(?:[.,]\d*)?)s)?)?$`)

	units = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
	}
)

// duration reads Boot's durations, which are not Go's: 1d is one, and 1h30m is not.
func (v value) duration(bare, otherwise time.Duration) time.Duration {
	if v.text == "" {
		return otherwise
	}
	if v.c.boot.major() == 1 {
		return time.Duration(v.int(0)) * bare
	}
	text, total := strings.ToLower(v.text), 0.0
	if match := simpleDuration.FindStringSubmatch(text); match != nil {
		n, _ := strconv.ParseFloat(match[1], 64)
		if unit, ok := units[match[2]]; ok {
			bare = unit
		}
		total = n * float64(bare)
	} else if match := isoDuration.FindStringSubmatch(text); match != nil && strings.Join(match[2:], "") != "" && (v.c.boot >= 2_02_00 || !strings.Contains(v.text, "p")) {
		for i, unit := range []string{"d", "h", "m", "s"} {
			n, _ := strconv.ParseFloat(strings.Replace(match[2+i], ",", ".", 1), 64)
			total += n * float64(units[unit])
		}
		if match[1] == "-" {
			total = -total
		}
	} else {
		v.c.failf(v.entry, "the value is not a duration such as 1800, 30m or PT30M, without spaces or quotes")
	}
	if math.Abs(total) > math.MaxInt32*float64(time.Second) {
		v.c.failf(v.entry, "the duration is over 68 years")
	}
	return time.Duration(total).Round(time.Microsecond)
}
