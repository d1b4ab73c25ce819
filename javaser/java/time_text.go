package java

import (
	"reflect"
	"regexp"
	"strconv"
	"sync"
	"time"
)

// A timeValue is one of this package's java.time types.
type timeValue interface {
	IsValid() bool
	String() string
}

func marshalTime[T timeValue](v T) ([]byte, error) {
	if !v.IsValid() {
		return nil, malformed(reflect.TypeFor[T]().Name())
	}
	return []byte(v.String()), nil
}

// A syntax is a pattern that is compiled on first use.
type syntax func() *regexp.Regexp

func newSyntax(pattern string) syntax {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^` + pattern + `$`) })
}

const (
	monthPattern = `(\d{4}|[+-]?\d{5,9}|-\d{4})-(\d\d)`
	datePattern  = monthPattern + `-(\d\d)`
	timePattern  = `(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{0,9}))?)?`
	countPattern = `([+-]?\d{1,10})`
)

var (
	localDateSyntax     = newSyntax(datePattern)
	localTimeSyntax     = newSyntax(timePattern)
	localDateTimeSyntax = newSyntax(datePattern + `T` + timePattern)
	offsetTimeSyntax    = newSyntax(timePattern + `(?:Z|([+-])(\d\d):([0-5]\d)(?::([0-5]\d))?)`)
	yearMonthSyntax     = newSyntax(monthPattern)
	monthDaySyntax      = newSyntax(`--(\d\d)-(\d\d)`)
	periodSyntax        = newSyntax(`([+-]?)P(?:` + countPattern + `Y)?(?:` + countPattern + `M)?(?:` +
		countPattern + `W)?(?:` + countPattern + `D)?`)
)

// groups are the parts of a text that matched a syntax.
type groups []string

// number returns a group as a number, or 0 if it is absent.
func (g groups) number(i int) int {
	n, _ := strconv.Atoi(g[i])
	return n
}

func (g groups) sign(i int) int {
	if g[i] == "-" {
		return -1
	}
	return 1
}

func (g groups) month(i int) time.Month { return time.Month(g.number(i)) }

func (g groups) date() LocalDate { return LocalDate{g.number(0), g.month(1), g.number(2)} }

func (g groups) time() LocalTime {
	nano, _ := strconv.Atoi((g[3] + "000000000")[:9])
	return LocalTime{g.number(0), g.number(1), g.number(2), nano}
}

func (g groups) dateTime() LocalDateTime { return LocalDateTime{g.date(), g[3:].time()} }

func (g groups) offsetTime() OffsetTime {
	return OffsetTime{g.time(), g.sign(4) * (g.number(5)*3600 + g.number(6)*60 + g.number(7))}
}

func (g groups) yearMonth() YearMonth { return YearMonth{g.number(0), g.month(1)} }

func (g groups) monthDay() MonthDay { return MonthDay{g.month(0), g.number(1)} }

func (g groups) period() Period {
	return Period{g.sign(0) * g.number(1), g.sign(0) * g.number(2), g.sign(0) * (7*g.number(3) + g.number(4))}
}

func unmarshalTime[T timeValue](dst *T, text []byte, s syntax, build func(groups) T) error {
	// The length leaves out a Period of no parts, which its pattern would allow.
	if match := s().FindStringSubmatch(string(text)); match != nil && len(text) > len("-P") {
		if v := build(match[1:]); v.IsValid() {
			*dst = v
			return nil
		}
	}
	return malformed(reflect.TypeFor[T]().Name())
}

// MarshalText returns the same text as String, or an error if d is not valid.
func (d LocalDate) MarshalText() ([]byte, error) { return marshalTime(d) }

// UnmarshalText reads the text of a valid LocalDate.
func (d *LocalDate) UnmarshalText(text []byte) error {
	return unmarshalTime(d, text, localDateSyntax, groups.date)
}

// MarshalText returns the same text as String, or an error if t is not valid.
func (t LocalTime) MarshalText() ([]byte, error) { return marshalTime(t) }

// UnmarshalText reads the text of a valid LocalTime.
func (t *LocalTime) UnmarshalText(text []byte) error {
	return unmarshalTime(t, text, localTimeSyntax, groups.time)
}

// MarshalText returns the same text as String, or an error if t is not valid.
func (t LocalDateTime) MarshalText() ([]byte, error) { return marshalTime(t) }

// UnmarshalText reads the text of a valid LocalDateTime.
func (t *LocalDateTime) UnmarshalText(text []byte) error {
	return unmarshalTime(t, text, localDateTimeSyntax, groups.dateTime)
}

// MarshalText returns the same text as String, or an error if t is not valid.
func (t OffsetTime) MarshalText() ([]byte, error) { return marshalTime(t) }

// UnmarshalText reads the text of a valid OffsetTime.
func (t *OffsetTime) UnmarshalText(text []byte) error {
	return unmarshalTime(t, text, offsetTimeSyntax, groups.offsetTime)
}

// MarshalText returns the same text as String, or an error if m is not valid.
func (m YearMonth) MarshalText() ([]byte, error) { return marshalTime(m) }

// UnmarshalText reads the text of a valid YearMonth.
func (m *YearMonth) UnmarshalText(text []byte) error {
	return unmarshalTime(m, text, yearMonthSyntax, groups.yearMonth)
}

// MarshalText returns the same text as String, or an error if d is not valid.
func (d MonthDay) MarshalText() ([]byte, error) { return marshalTime(d) }

// UnmarshalText reads the text of a valid MonthDay.
func (d *MonthDay) UnmarshalText(text []byte) error {
	return unmarshalTime(d, text, monthDaySyntax, groups.monthDay)
}

// MarshalText returns the same text as String, or an error if p is not valid.
func (p Period) MarshalText() ([]byte, error) { return marshalTime(p) }

// UnmarshalText reads the text of a valid Period.
func (p *Period) UnmarshalText(text []byte) error {
	return unmarshalTime(p, text, periodSyntax, groups.period)
}
