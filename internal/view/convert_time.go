package view

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

const maxYear = 999_999_999

var (
	errImpossible = errors.New("there is no such date or time in Java")
	errTimeRange  = errors.New("the time is outside the range of the class")
)

// wallClock returns what a clock in t's zone shows.
func wallClock(t time.Time) java.LocalDateTime {
	var local java.LocalDateTime
	local.Date.Year, local.Date.Month, local.Date.Day = t.Date()
	local.Time.Hour, local.Time.Minute, local.Time.Second = t.Clock()
	local.Time.Nano = t.Nanosecond()
	return local
}

func inZone(local java.LocalDateTime, zone *time.Location) (time.Time, error) {
	if !local.IsValid() {
		return time.Time{}, errImpossible
	}
	d, t := local.Date, local.Time
	return time.Date(d.Year, d.Month, d.Day, t.Hour, t.Minute, t.Second, t.Nano, zone), nil
}

// timeOf returns s as a time in its own zone, or in UTC if it has none.
func timeOf(s Scalar) (time.Time, error) {
	switch v := s.Atom.(type) {
	case time.Time:
		return v.Round(0), nil
	case java.LocalDateTime:
		return inZone(v, time.UTC)
	case java.LocalDate:
		return inZone(java.LocalDateTime{Date: v}, time.UTC)
	}
	if s.Type != Text {
		return time.Time{}, errKind
	}
	return parseTime(s.Text)
}

// parseTime reads a date, with perhaps a time, then an offset, then a region in brackets.
func parseTime(text string) (time.Time, error) {
	text, region, hasRegion := strings.Cut(text, "[")
	date, clock, hasClock := strings.Cut(text, "T")
	hasOffset := strings.ContainsAny(clock, "Z+-")
	if !hasClock {
		clock = "00:00"
	}
	if !hasOffset {
		clock += "Z"
	}
	var day java.LocalDate
	var at java.OffsetTime
	if day.UnmarshalText([]byte(date)) != nil || at.UnmarshalText([]byte(clock)) != nil || hasRegion && !hasOffset {
		return time.Time{}, errText
	}
	zone := time.UTC
	if at.Offset != 0 {
		zone = time.FixedZone("", at.Offset)
	}
	t, err := inZone(java.LocalDateTime{Date: day, Time: at.Time}, zone)
	if err != nil || !hasRegion {
		return t, err
	}
	region, closed := strings.CutSuffix(region, "]")
	if zone, err = parseZone(region); err != nil || !closed {
		return time.Time{}, errZone
	}
	return t.In(zone), nil
}

func toInstant(s Scalar, class string) (Scalar, error) {
	t, err := timeOf(s)
	if t = t.UTC(); err == nil && max(t.Year(), -t.Year()) > maxYear+1 {
		err = errTimeRange
	}
	return atom(class, t), err
}

// toDate converts to java.util.Date and its subclasses, which count milliseconds.
func toDate(s Scalar, class string) (Scalar, error) {
	t, err := timeOf(s)
	switch {
	case err != nil:
	case t.Before(time.UnixMilli(math.MinInt64)) || t.After(time.UnixMilli(math.MaxInt64)):
		err = errTimeRange
	case class != timestampClass && t.Nanosecond()%1e6 != 0:
		err = errors.New("a Date holds whole milliseconds; call Truncate(time.Millisecond) first")
	}
	return atom(class, t.UTC()), err
}

func toZoned(s Scalar, class string) (Scalar, error) {
	t, err := timeOf(s)
	if err != nil {
		return s, err
	}
	_, offset := t.Zone()
	if !wallClock(t).IsValid() || !(java.OffsetTime{Offset: offset}).IsValid() {
		return s, errTimeRange
	}
	if class != zonedClass || Region(t.Location()) == "" || s.Type == Text && !strings.HasSuffix(s.Text, "]") {
		t = t.In(time.FixedZone("", offset))
	}
	return atom(class, t), nil
}

func toLocal(s Scalar, class string) (Scalar, error) {
	t, err := timeOf(s)
	local := wallClock(t)
	switch {
	case err != nil:
		return s, err
	case s.Type == Text && strings.ContainsAny(s.Text[strings.IndexByte(s.Text+"T", 'T'):], "Z+-"):
		return s, errors.New("the text has a zone, which the class cannot hold")
	case !local.IsValid():
		return s, errTimeRange
	case class == localDateTimeClass:
		return atom(class, local), nil
	case local.Time != java.LocalTime{}:
		return s, errors.New("a LocalDate has no time of day, so the time must be midnight")
	}
	return atom(class, local.Date), nil
}

// timeText returns t as the given class's toString does, or else as Instant's does.
func timeText(t time.Time, class string) string {
	if class != zonedClass && class != offsetDateTimeClass {
		local := wallClock(t.UTC())
		if local.Time.Second == 0 && local.Time.Nano == 0 {
			return local.String() + ":00Z"
		}
		return local.String() + "Z"
	}
	_, offset := t.Zone()
	text := wallClock(t).String() + offsetText(offset)
	if region := Region(t.Location()); class == zonedClass && region != "" {
		text += "[" + region + "]"
	}
	return text
}

func toDuration(s Scalar, class string) (Scalar, error) {
	if _, ok := s.Atom.(time.Duration); ok {
		return atom(class, s.Atom), nil
	}
	if s.Type != Text {
		return s, errKind
	}
	d, err := parseDuration(s.Text)
	return atom(class, d), err
}

var durationSyntax = sync.OnceValue(func() *regexp.Regexp {
	const count = `([+-]?\d{1,19})`
	return regexp.MustCompile(`(?i)^([+-]?)P(?:` + count + `D)?(?:T(?:` + count + `H)?(?:` + count + `M)?` +
		`(?:` + count + `(?:[.,](\d{0,9}))?S)?)?$`)
})

func parseDuration(text string) (time.Duration, error) {
	parts := durationSyntax().FindStringSubmatch(text)
	if parts == nil || strings.ContainsAny(text[len(text)-1:], "PpTt") {
		return 0, errText
	}
	parts[5] += (parts[6] + "000000000")[:9] // the seconds, as nanoseconds
	total := new(big.Int)
	for i, unit := range [...]time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Nanosecond} {
		if n, ok := new(big.Int).SetString(parts[2+i], 10); ok {
			total.Add(total, n.Mul(n, big.NewInt(int64(unit))))
		}
	}
	if parts[1] == "-" {
		total.Neg(total)
	}
	if !total.IsInt64() {
		return 0, errors.New("a time.Duration holds at most 292 years")
	}
	return time.Duration(total.Int64()), nil
}

// durationText returns d as Java does, such as "PT-1H-0.5S": each part has the sign.
func durationText(d time.Duration) string {
	text := "PT"
	if hours := d / time.Hour; hours != 0 {
		text += strconv.Itoa(int(hours)) + "H"
	}
	if minutes := d % time.Hour / time.Minute; minutes != 0 {
		text += strconv.Itoa(int(minutes)) + "M"
	}
	if rest := d % time.Minute; rest != 0 || d == 0 {
		// A float64 is exact enough for the eleven digits at most.
		text += strconv.FormatFloat(float64(rest)/1e9, 'f', -1, 64) + "S"
	}
	return text
}
