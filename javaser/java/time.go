package java

import (
	"fmt"
	"strconv"
	"time"
)

// A LocalDate is a java.time.LocalDate: a day without a zone.
type LocalDate struct {
	Year  int
	Month time.Month
	Day   int
}

// A LocalTime is a java.time.LocalTime: a time of day without a zone.
type LocalTime struct{ Hour, Minute, Second, Nano int }

// A LocalDateTime is a java.time.LocalDateTime: a day and time without a zone.
type LocalDateTime struct {
	Date LocalDate
	Time LocalTime
}

// An OffsetTime is a java.time.OffsetTime.
type OffsetTime struct {
	Time   LocalTime
	Offset int // seconds east of UTC
}

// A YearMonth is a java.time.YearMonth.
type YearMonth struct {
	Year  int
	Month time.Month
}

// A MonthDay is a java.time.MonthDay.
type MonthDay struct {
	Month time.Month
	Day   int
}

// A Period is a java.time.Period. Each part has its own sign.
type Period struct{ Years, Months, Days int }

func within(n, low, high int) bool { return low <= n && n <= high }

// IsValid reports whether the day exists in Java's calendar. The zero LocalDate does not.
func (d LocalDate) IsValid() bool {
	return YearMonth{d.Year, d.Month}.IsValid() && within(d.Day, 1, 31) &&
		time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC).Day() == d.Day
}

// IsValid reports whether each part is in its range.
func (t LocalTime) IsValid() bool {
	return within(t.Hour, 0, 23) && within(t.Minute, 0, 59) && within(t.Second, 0, 59) && within(t.Nano, 0, 999_999_999)
}

// IsValid reports whether the date and the time are.
func (t LocalDateTime) IsValid() bool { return t.Date.IsValid() && t.Time.IsValid() }

// IsValid reports whether the time is, and the offset is at most 18 hours.
func (t OffsetTime) IsValid() bool { return t.Time.IsValid() && within(t.Offset, -18*3600, 18*3600) }

// IsValid reports whether the month exists, in a year of at most nine digits.
func (m YearMonth) IsValid() bool {
	return within(m.Year, -999_999_999, 999_999_999) && within(int(m.Month), 1, 12)
}

// IsValid reports whether the day exists in a leap year.
func (d MonthDay) IsValid() bool { return LocalDate{2000, d.Month, d.Day}.IsValid() }

// IsValid reports whether each part fits Java's int.
func (p Period) IsValid() bool {
	return p == Period{int(int32(p.Years)), int(int32(p.Months)), int(int32(p.Days))}
}

// String returns Java's form, such as "2024-02-29".
func (d LocalDate) String() string {
	sign := ""
	if d.Year > 9999 {
		sign = "+"
	}
	return fmt.Sprintf("%s%v-%02d", sign, YearMonth{d.Year, d.Month}, d.Day)
}

// String returns Java's form, such as "09:30" or "09:30:05.120".
func (t LocalTime) String() string {
	text := fmt.Sprintf("%02d:%02d", t.Hour, t.Minute)
	switch {
	case t.Nano%1e3 != 0:
		return fmt.Sprintf("%s:%02d.%09d", text, t.Second, t.Nano)
	case t.Nano%1e6 != 0:
		return fmt.Sprintf("%s:%02d.%06d", text, t.Second, t.Nano/1e3)
	case t.Nano != 0:
		return fmt.Sprintf("%s:%02d.%03d", text, t.Second, t.Nano/1e6)
	case t.Second != 0:
		return fmt.Sprintf("%s:%02d", text, t.Second)
	}
	return text
}

// String returns Java's form, such as "2024-02-29T09:30".
func (t LocalDateTime) String() string { return t.Date.String() + "T" + t.Time.String() }

// String returns Java's form, such as "09:30+05:30" or "09:30Z".
func (t OffsetTime) String() string {
	sign, offset := "+", t.Offset
	switch {
	case offset == 0:
		return t.Time.String() + "Z"
	case offset < 0:
		sign, offset = "-", -offset
	}
	return t.Time.String() + sign + LocalTime{offset / 3600, offset / 60 % 60, offset % 60, 0}.String()
}

// String returns Java's form, such as "2024-02".
func (m YearMonth) String() string { return fmt.Sprintf("%.4d-%02d", m.Year, m.Month) }

// String returns Java's form, such as "--02-29".
func (d MonthDay) String() string { return fmt.Sprintf("--%02d-%02d", d.Month, d.Day) }

// String returns Java's form, such as "P1Y-2M3D".
func (p Period) String() string {
	if p == (Period{}) {
		return "P0D"
	}
	text := "P"
	for i, n := range [...]int{p.Years, p.Months, p.Days} {
		if n != 0 {
			text += strconv.Itoa(n) + "YMD"[i:i+1]
		}
	}
	return text
}
