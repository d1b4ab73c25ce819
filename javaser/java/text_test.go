package java_test

import (
	"encoding"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

func decimal(unscaled int64, scale int32) java.Decimal {
	return java.Decimal{Unscaled: big.NewInt(unscaled), Scale: scale}
}

func TestTextIsJavasAndReadsBack(t *testing.T) {
	leapDay := java.LocalDate{Year: 2024, Month: 2, Day: 29}
	morning := java.LocalTime{Hour: 9, Minute: 30}
	for text, value := range map[string]encoding.TextMarshaler{
		"é":                                    java.Char('é'),
		"\xed\xa0\x80":                         java.Char(0xD800),
		"01000000-0000-0000-0000-0000000000ff": java.UUID{0: 1, 15: 0xFF},
		"[B":                                   java.Type("[B"),
		"19.90":                                decimal(1990, 2),
		"-0.000001":                            decimal(-1, 6),
		"1E-7":                                 decimal(1, 7),
		"1.2E+7":                               decimal(12, -6),
		"1E-2147483647":                        decimal(1, math.MaxInt32),
		"1E+2147483648":                        decimal(1, math.MinInt32),
		"2024-02-29":                           leapDay,
		"-0005-01-01":                          java.LocalDate{Year: -5, Month: 1, Day: 1},
		"+10000-01-01":                         java.LocalDate{Year: 10000, Month: 1, Day: 1},
		"09:30":                                morning,
		"00:00:05":                             java.LocalTime{Second: 5},
		"00:00:00.120":                         java.LocalTime{Nano: 120e6},
		"00:00:00.000120":                      java.LocalTime{Nano: 120e3},
		"00:00:00.000000120":                   java.LocalTime{Nano: 120},
		"2024-02-29T09:30":                     java.LocalDateTime{Date: leapDay, Time: morning},
		"09:30Z":                               java.OffsetTime{Time: morning},
		"09:30-00:30:01":                       java.OffsetTime{Time: morning, Offset: -1801},
		"0987-12":                              java.YearMonth{Year: 987, Month: 12},
		"--02-29":                              java.MonthDay{Month: 2, Day: 29},
		"P0D":                                  java.Period{},
		"P1Y-2M3D":                             java.Period{Years: 1, Months: -2, Days: 3},
	} {
		if got, err := value.MarshalText(); err != nil || string(got) != text || fmt.Sprint(value) != text {
			t.Errorf("%#v gives %q, %v and prints as %v; want %q", value, got, err, value, text)
		}
		back := reflect.New(reflect.TypeOf(value))
		err := back.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
		if err != nil || !reflect.DeepEqual(back.Elem().Interface(), value) {
			t.Errorf("%q reads as %#v, %v", text, back.Elem(), err)
		}
	}
}

func TestBadTextIsRefusedWithoutQuotingIt(t *testing.T) {
	for target, texts := range map[encoding.TextUnmarshaler][]string{
		new(java.Char):          {"", "ab", "😀", "\xff", "\xed\x00\x00"},
		new(java.UUID):          {"", "1-1-1-1-1", "g1000000-0000-0000-0000-0000000000ff"},
		new(java.Type):          {""},
		new(java.Decimal):       {"", "-", ".-5", "1.2.3", "1_0", "1e", "NaN", "1E-2147483648", strings.Repeat("7", 1<<20)},
		new(java.LocalDate):     {"2023-02-29", "2024-13-01", "24-01-01", "2024-01-01\n"},
		new(java.LocalTime):     {"24:00", "9:30", "09:30:60", "00:00:00.0000000001"},
		new(java.LocalDateTime): {"2024-01-01", "2024-01-01T09:30Z"},
		new(java.OffsetTime):    {"09:30", "09:30+18:01", "09:30+01:60"},
		new(java.MonthDay):      {"--02-30"},
		new(java.Period):        {"-P", "P1D1Y", "P2147483648D"},
	} {
		for _, text := range texts {
			if err := target.UnmarshalText([]byte(text)); err == nil || text != "" && strings.Contains(err.Error(), text) {
				t.Errorf("%T from %.20q: %v", target, text, err)
			}
		}
	}
}

func TestValuesThatJavaLacksHaveNoText(t *testing.T) {
	huge := java.Decimal{Unscaled: new(big.Int).Lsh(big.NewInt(1), 1<<26)}
	for _, value := range []encoding.TextMarshaler{java.LocalDate{}, java.LocalTime{Hour: -1}, huge} {
		if _, err := value.MarshalText(); err == nil {
			t.Errorf("%T was given a text", value)
		}
	}
}
