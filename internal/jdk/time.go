package jdk

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// Java writes every class of java.time as a java.time.Ser: one of these bytes, then the value.
const (
	durationType = iota + 1
	instantType
	localDateType
	localTimeType
	localDateTimeType
	zonedType
	regionType
	offsetType
	offsetTimeType
	offsetDateTimeType
	yearType
	yearMonthType
	monthDayType
	periodType
)

var timeClasses = [...]string{
	"java.time.Ser", "java.time.Duration", "java.time.Instant", "java.time.LocalDate", "java.time.LocalTime",
	"java.time.LocalDateTime", "java.time.ZonedDateTime", "java.time.ZoneRegion", "java.time.ZoneOffset",
	"java.time.OffsetTime", "java.time.OffsetDateTime", "java.time.Year", "java.time.YearMonth",
	"java.time.MonthDay", "java.time.Period",
}

const (
	quarterHour = 15 * 60
	oddOffset   = 127 // in place of the quarter hours: the seconds follow
)

func timeDataOf(o *stream.Object) []byte {
	r := ownRecord(o)
	data, _ := leadingData(r.annotation())
	return data
}

func timeClassOf(o *stream.Object) string {
	if data := timeDataOf(o); len(data) > 0 && data[0] <= periodType {
		return timeClasses[data[0]]
	}
	return timeClasses[0]
}

// A timeReader gives zeros once its data has proved bad.
type timeReader struct {
	data []byte
	bad  bool
}

func (r *timeReader) take(n int) []byte {
	if n > len(r.data) {
		r.data, r.bad = nil, true
		return make([]byte, n)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *timeReader) check(ok bool) { r.bad = r.bad || !ok }
func (r *timeReader) int8() int     { return int(int8(r.take(1)[0])) }
func (r *timeReader) int32() int    { return int(int32(binary.BigEndian.Uint32(r.take(4)))) }

func (r *timeReader) seconds() (seconds, nanos int64) {
	seconds, nanos = int64(binary.BigEndian.Uint64(r.take(8))), int64(r.int32())
	r.check(nanos >= 0 && nanos < 1e9)
	return seconds, nanos
}

func (r *timeReader) date() java.LocalDate {
	return java.LocalDate{Year: r.int32(), Month: time.Month(r.int8()), Day: r.int8()}
}

// clock reads a LocalTime, whose last part is complemented if only zeros would follow.
func (r *timeReader) clock() java.LocalTime {
	var parts [4]int
	for i := range 3 {
		if parts[i] = r.int8(); parts[i] < 0 {
			parts[i] = ^parts[i]
			break
		} else if i == 2 {
			parts[3] = r.int32()
		}
	}
	return java.LocalTime{Hour: parts[0], Minute: parts[1], Second: parts[2], Nano: parts[3]}
}

func (r *timeReader) offset() int {
	offset := r.int8() * quarterHour
	if offset == oddOffset*quarterHour {
		offset = r.int32()
	}
	r.check(java.OffsetTime{Offset: offset}.IsValid())
	return offset
}

func (r *timeReader) region() string {
	id := string(r.take(int(binary.BigEndian.Uint16(r.take(2)))))
	r.check(id != "")
	return id
}

func (r *timeReader) offsetDateTime() time.Time {
	d, t := r.date(), r.clock()
	r.check(d.IsValid() && t.IsValid())
	return time.Date(d.Year, d.Month, d.Day, t.Hour, t.Minute, t.Second, t.Nano, time.FixedZone("", r.offset()))
}

func readTime(f *Format, o *stream.Object) (view.Scalar, error) {
	r := timeReader{data: timeDataOf(o)}
	s := atom(timeClassOf(o), nil)
	switch r.int8() {
	case durationType:
		seconds, nanos := r.seconds()
		// The sum may wrap around twice, and still be right.
		d := time.Duration(seconds*1e9 + nanos)
		if t := time.Unix(0, int64(d)); !r.bad && (t.Unix() != seconds || int64(t.Nanosecond()) != nanos) {
			return s, errors.New("a time.Duration holds at most 292 years; use java.Raw")
		}
		s.Atom = d
	case instantType:
		const first, last = -31557014167219200, 31556889864403199
		seconds, nanos := r.seconds()
		r.check(seconds >= first && seconds <= last)
		s.Atom = time.Unix(seconds, nanos).UTC()
	case localDateType:
		s.Atom = r.date()
	case localTimeType:
		s.Atom = r.clock()
	case localDateTimeType:
		s.Atom = java.LocalDateTime{Date: r.date(), Time: r.clock()}
	case zonedType:
		t := r.offsetDateTime()
		if zoneType := r.int8(); zoneType == regionType {
			_, offset := t.Zone()
			t = t.In(f.region(r.region(), offset))
		} else {
			r.check(zoneType == offsetType)
			r.offset()
		}
		s.Atom = t
	case regionType:
		s.Atom = f.region(r.region(), 0)
	case offsetType:
		s.Atom = time.FixedZone("", r.offset())
	case offsetTimeType:
		s.Atom = java.OffsetTime{Time: r.clock(), Offset: r.offset()}
	case offsetDateTimeType:
		s.Atom = r.offsetDateTime()
	case yearType:
		s.Type, s.Int = view.Int, int64(r.int32())
	case yearMonthType:
		s.Atom = java.YearMonth{Year: r.int32(), Month: time.Month(r.int8())}
	case monthDayType:
		s.Atom = java.MonthDay{Month: time.Month(r.int8()), Day: r.int8()}
	case periodType:
		s.Atom = java.Period{Years: r.int32(), Months: r.int32(), Days: r.int32()}
	default:
		r.bad = true
	}
	if v, ok := s.Atom.(interface{ IsValid() bool }); r.bad || ok && !v.IsValid() {
		return view.Scalar{}, errMalformed
	}
	return s, nil
}

// region returns the zone of that ID or, if this machine lacks it, one that has only its name and offset.
func (f *Format) region(id string, offset int) *time.Location {
	const maxLookups = 1000 // more than there are regions; each miss searches the disk
	zone, ok := f.zones[id]
	if !ok && len(f.zones) < maxLookups {
		if s, err := view.Convert(textScalar("", id), timeClasses[regionType]); err == nil {
			zone, _ = s.Atom.(*time.Location)
		}
		if f.zones == nil {
			f.zones = map[string]*time.Location{}
		}
		f.zones[id] = zone
	}
	if zone == nil {
		return time.FixedZone(id, offset)
	}
	return zone
}

type timeWriter []byte

func (w timeWriter) int32(n int) timeWriter { return binary.BigEndian.AppendUint32(w, uint32(n)) }

func (w timeWriter) seconds(t time.Time) timeWriter {
	return timeWriter(binary.BigEndian.AppendUint64(w, uint64(t.Unix()))).int32(t.Nanosecond())
}

func (w timeWriter) date(d java.LocalDate) timeWriter {
	return append(w.int32(d.Year), byte(d.Month), byte(d.Day))
}

func (w timeWriter) clock(t java.LocalTime) timeWriter {
	hour, minute, second := byte(t.Hour), byte(t.Minute), byte(t.Second)
	switch {
	case t.Nano != 0:
		return append(w, hour, minute, second).int32(t.Nano)
	case second != 0:
		return append(w, hour, minute, ^second)
	case minute != 0:
		return append(w, hour, ^minute)
	}
	return append(w, ^hour)
}

func (w timeWriter) offset(seconds int) timeWriter {
	if seconds%quarterHour != 0 {
		return append(w, oddOffset).int32(seconds)
	}
	return append(w, byte(seconds/quarterHour))
}

// zone writes a type byte and the zone of t.
func (w timeWriter) zone(t time.Time, asRegion bool) timeWriter {
	if id := view.Region(t.Location()); asRegion && id != "" {
		return append(append(w, regionType, byte(len(id)>>8), byte(len(id))), id...)
	}
	_, offset := t.Zone()
	return append(w, offsetType).offset(offset)
}

// timeData lays out s, which [view.Convert] has checked.
func timeData(s view.Scalar) []byte {
	kind := byte(slices.Index(timeClasses[:], s.Class))
	w := append(make(timeWriter, 0, 32), kind)
	switch v := s.Atom.(type) {
	case time.Duration:
		return w.seconds(time.Unix(0, int64(v)))
	case time.Time:
		if kind == instantType {
			return w.seconds(v)
		}
		_, offset := v.Zone()
		w = w.date(java.LocalDate{Year: v.Year(), Month: v.Month(), Day: v.Day()})
		w = w.clock(java.LocalTime{Hour: v.Hour(), Minute: v.Minute(), Second: v.Second(), Nano: v.Nanosecond()}).offset(offset)
		if kind == zonedType {
			return w.zone(v, true)
		}
		return w
	case *time.Location:
		return w[:0].zone(time.Unix(0, 0).In(v), kind == regionType)
	case java.LocalDate:
		return w.date(v)
	case java.LocalTime:
		return w.clock(v)
	case java.LocalDateTime:
		return w.date(v.Date).clock(v.Time)
	case java.OffsetTime:
		return w.clock(v.Time).offset(v.Offset)
	case java.YearMonth:
		return append(w.int32(v.Year), byte(v.Month))
	case java.MonthDay:
		return append(w, byte(v.Month), byte(v.Day))
	case java.Period:
		return w.int32(v.Years).int32(v.Months).int32(v.Days)
	}
	return w.int32(int(s.Int)) // a Year
}
