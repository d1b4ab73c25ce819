package jackson

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

const (
	offsetDateTimeClass = timePackage + "OffsetDateTime"
	zonedClass          = timePackage + "ZonedDateTime"
	localDateClass      = timePackage + "LocalDate"
	localTimeClass      = timePackage + "LocalTime"
	localDateTimeClass  = timePackage + "LocalDateTime"
)

var errTime = errors.New("the number is not a time that Go can hold exactly")

// countsMillis reports whether the class is java.util.Date or a subclass.
func countsMillis(class string) bool {
	return class == dateClass || strings.HasPrefix(class, "java.sql.")
}

func isMomentClass(class string) bool {
	return class == instantClass || class == offsetDateTimeClass || class == zonedClass || countsMillis(class)
}

// nanos reads a number of seconds as nanoseconds.
func (n *node) nanos() (*big.Int, error) {
	s, err := n.decimal()
	if d, ok := s.Atom.(java.Decimal); ok && d.Scale > -100 {
		s.Atom = java.Decimal{Unscaled: d.Unscaled, Scale: d.Scale - 9}
		s, err = view.Convert(s, bigIntegerClass)
	}
	nanos, ok := s.Atom.(*big.Int)
	if err != nil || !ok {
		return nil, errTime
	}
	return nanos, nil
}

// moment reads a whole number as epoch milliseconds, and another as seconds.
func (n *node) moment(class string) (view.Scalar, error) {
	s := view.Scalar{Type: view.Atom, Class: class}
	if n.isInteger() {
		millis, err := strconv.ParseInt(n.raw, 10, 64)
		if err != nil {
			return s, errTime
		}
		s.Atom = time.UnixMilli(millis).UTC()
		return s, nil
	}
	total, err := n.nanos()
	if err != nil {
		return s, err
	}
	// Jackson joins the two parts as text, so the fraction counts forwards even before 1970.
	seconds, nanos := new(big.Int).QuoRem(total, big.NewInt(1e9), new(big.Int))
	if seconds.BitLen() > 55 {
		return s, errTime
	}
	s.Atom = time.Unix(seconds.Int64(), nanos.Abs(nanos).Int64()).UTC()
	return s, nil
}

func (n *node) duration() (view.Scalar, error) {
	nanos, err := n.nanos()
	if err != nil || !nanos.IsInt64() {
		return view.Scalar{}, errTime
	}
	return view.Scalar{Type: view.Atom, Class: durationClass, Atom: time.Duration(nanos.Int64())}, nil
}

func spellDuration(d time.Duration, like *node) (*node, error) {
	if like.isInteger() {
		return nil, errors.New("a whole number does not say in which unit it counts")
	}
	return number(new(big.Rat).SetFrac64(int64(d), 1e9).FloatString(9)), nil
}

// isoTime takes apart what follows the date: the fraction and the offset.
var isoTime = regexp.MustCompile(`T[\d:]+(\.\d+)?(Z|[+-][\d:]+)?`)

// withOffsetColon turns the "+0000" of older Jacksons into "+00:00".
func withOffsetColon(text string) string {
	if at := len(text) - 5; at > len("2006-01-02T") && (text[at] == '+' || text[at] == '-') && !strings.ContainsAny(text[at:], ":]") {
		return text[:at+3] + ":" + text[at+3:]
	}
	return text
}

func (f format) spellMoment(t time.Time, class string, like *node) (*node, error) {
	fresh := like.token == nullToken
	numeric := like.token == numberToken || fresh && (f.secured || !f.jackson3) && class != offsetDateTimeClass && class != zonedClass
	switch {
	case like.isInteger() || numeric && fresh && countsMillis(class):
		if _, err := view.Convert(view.Scalar{Type: view.Atom, Atom: t}, dateClass); err != nil {
			return nil, err
		}
		return number(strconv.FormatInt(t.UnixMilli(), 10)), nil
	case numeric && (t.Unix() >= 0 || t.Nanosecond() == 0): // Jacksons disagree on what a negative fraction means
		return number(fmt.Sprintf("%d.%09d", t.Unix(), t.Nanosecond())), nil
	}

	withMillis, offset := countsMillis(class), "Z"
	if like.token == stringToken {
		switch text, parts := like.text(), isoTime.FindStringSubmatch(like.text()); {
		case parts == nil:
			class = localDateClass
		case parts[2] == "":
			class = localDateTimeClass
		case strings.HasSuffix(text, "]"):
			class = zonedClass
		default:
			withMillis, offset = len(parts[1]) == len(".000"), parts[2]
		}
	}
	if withMillis && isMomentClass(class) && t.Nanosecond()%1e6 == 0 && uint(t.Year()-1) < 9998 {
		switch {
		case offset == "Z" && class != offsetDateTimeClass && class != zonedClass:
			return f.string(t.UTC().Format("2006-01-02T15:04:05.000Z"))
		case len(offset) == len("+0000"):
			return f.string(t.Format("2006-01-02T15:04:05.000-0700"))
		case len(offset) == len("+00:00"):
			return f.string(t.Format("2006-01-02T15:04:05.000-07:00"))
		}
	}
	if offset != "Z" && class == instantClass {
		class = offsetDateTimeClass
	}
	s, err := view.Convert(view.Scalar{Type: view.Atom, Atom: t}, class)
	if err != nil {
		return nil, err
	}
	return f.string(isoText(s))
}

// isoText is s as text. Unlike toString, Jackson gives a clock its seconds, and no trailing zeros after them.
func isoText(s view.Scalar) string {
	var clock java.LocalTime
	switch v := s.Atom.(type) {
	case java.LocalTime:
		clock = v
	case java.LocalDateTime:
		clock = v.Time
	default:
		return s.String()
	}
	at := time.Date(0, 1, 1, clock.Hour, clock.Minute, clock.Second, clock.Nano, time.UTC)
	return strings.TrimSuffix(s.String(), clock.String()) + at.Format("15:04:05.999999999")
}

// readTimeParts reads a date or time that is written as an array, such as [2024,2,29].
func readTimeParts(items []*node, class string) (view.Scalar, error) {
	s := view.Scalar{Type: view.Atom, Class: class}
	var p [7]int
	count, offset := len(items), ""
	if class == timePackage+"OffsetTime" && count > 0 {
		count--
		offset = items[count].text()
	}
	if count > len(p) {
		return s, errKind
	}
	for i, item := range items[:count] {
		var err error
		if p[i], err = strconv.Atoi(item.raw); err != nil {
			return s, errKind
		}
	}
	date := java.LocalDate{Year: p[0], Month: time.Month(p[1]), Day: p[2]}
	clock := java.LocalTime{Hour: p[0], Minute: p[1], Second: p[2], Nano: p[3]}
	isClock := count >= 2 && count <= 4
	switch {
	case count == 3 && (class == localDateClass || class == instantClass):
		s.Class, s.Atom = localDateClass, date
	case count >= 5 && (class == localDateTimeClass || class == instantClass):
		s.Class, s.Atom = localDateTimeClass, java.LocalDateTime{Date: date, Time: java.LocalTime{Hour: p[3], Minute: p[4], Second: p[5], Nano: p[6]}}
	case isClock && class == localTimeClass:
		s.Atom = clock
	case isClock && offset != "":
		s.Type, s.Text = view.Text, clock.String()+offset
	case count == 2 && class == timePackage+"YearMonth":
		s.Atom = java.YearMonth{Year: p[0], Month: time.Month(p[1])}
	default:
		return s, errKind
	}
	return view.Convert(s, "")
}

// spellTimeParts is the inverse of readTimeParts.
func spellTimeParts(s view.Scalar) (*node, error) {
	var items []*node
	add := func(numbers ...int) {
		for _, n := range numbers {
			items = append(items, number(strconv.Itoa(n)))
		}
	}
	addClock := func(t java.LocalTime) {
		if add(t.Hour, t.Minute); t.Nano != 0 {
			add(t.Second, t.Nano)
		} else if t.Second != 0 {
			add(t.Second)
		}
	}
	switch v := s.Atom.(type) {
	case java.LocalDate:
		add(v.Year, int(v.Month), v.Day)
	case java.LocalDateTime:
		add(v.Date.Year, int(v.Date.Month), v.Date.Day)
		addClock(v.Time)
	case java.LocalTime:
		addClock(v)
	case java.OffsetTime:
		addClock(v.Time)
		items = append(items, &node{token: stringToken, raw: strconv.Quote(strings.TrimPrefix(v.String(), v.Time.String()))})
	case java.YearMonth:
		add(v.Year, int(v.Month))
	default:
		return nil, errKind
	}
	return array(items), nil
}
