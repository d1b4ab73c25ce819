package view

import (
	"math"
	"math/big"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

func text(s string) Scalar       { return Scalar{Type: Text, Class: StringClass, Text: s} }
func long(n int64) Scalar        { return Scalar{Type: Int, Class: LongClass, Int: n} }
func double(f float64) Scalar    { return Scalar{Type: Float, Class: DoubleClass, Float: f} }
func instant(t time.Time) Scalar { return atom(instantClass, t) }

func parsed(t *testing.T, class, s string) Scalar {
	t.Helper()
	result, err := Convert(text(s), class)
	if err != nil {
		t.Fatalf("%q as %s: %v", s, class, err)
	}
	return result
}

func TestConvert(t *testing.T) {
	decimal := func(s string) Scalar { return parsed(t, bigDecimalClass, s) }
	paris, _ := time.LoadLocation("Europe/Paris")
	noon := time.Date(2024, 7, 1, 12, 0, 0, 0, paris)
	for name, c := range map[string]struct {
		from        Scalar
		class, want string // want starts with ! for a part of the error
	}{
		"narrowing":              {long(-128), "byte", "-128"},
		"overflow":               {long(128), "byte", "!exactly"},
		"int too large":          {Scalar{Type: Int, Class: IntegerClass, Int: 1 << 31}, IntegerClass, "!int64"},
		"whole double":           {double(-1 << 63), "long", "-9223372036854775808"},
		"double too large":       {double(1 << 63), "long", "!exactly"},
		"fraction":               {double(1.5), "long", "!exactly"},
		"NaN to long":            {double(math.NaN()), "long", "!exactly"},
		"NaN to float":           {double(math.NaN()), "float", "NaN"},
		"NaN to decimal":         {double(math.NaN()), bigDecimalClass, "!exactly"},
		"long to double":         {long(1<<53 + 1), "double", "!exactly"},
		"tenth to float":         {double(0.1), "float", "!exactly"},
		"tenth to decimal":       {double(0.1), bigDecimalClass, "0.1"},
		"decimal to double":      {decimal("19.90"), "double", "19.9"},
		"zero to double":         {decimal("0.00"), "double", "0"},
		"decimal to float":       {decimal("0.1"), "float", "0.1"},
		"too many digits":        {decimal("0.10000000000000000001"), "double", "!exactly"},
		"underflow":              {decimal("1E-2000000000"), "double", "!exactly"},
		"decimal to long":        {decimal("1200.00"), "long", "1200"},
		"exponent to long":       {decimal("12E+2"), "long", "1200"},
		"tiny to long":           {decimal("1E-2000000000"), "long", "!exactly"},
		"vast to integer":        {decimal("1E+2000000000"), bigIntegerClass, "!digits"},
		"number to text":         {long(1), StringClass, "!kinds"},
		"text to number":         {text("1"), "long", "!kinds"},
		"text to bool":           {text("true"), "boolean", "!kinds"},
		"two units to char":      {text("😀"), "char", "!one UTF-16"},
		"other enum":             {Scalar{Type: Enum, Class: "a.A", Text: "X"}, "a.B", "!different"},
		"time to Date":           {instant(noon.Add(time.Millisecond)), "java.util.Date", "2024-07-01T10:00:00.001Z"},
		"microsecond to Date":    {instant(noon.Add(time.Microsecond)), "java.util.Date", "!Truncate"},
		"nanos to Timestamp":     {instant(noon.Add(1)), timestampClass, "2024-07-01T10:00:00.000000001Z"},
		"far future to Date":     {instant(noon.AddDate(3e8, 0, 0)), "java.util.Date", "!range"},
		"region":                 {instant(noon), zonedClass, "2024-07-01T12:00+02:00[Europe/Paris]"},
		"label is no region":     {instant(noon.In(time.FixedZone("CEST", 7200))), zonedClass, "2024-07-01T12:00+02:00"},
		"wall clock":             {instant(noon), localDateTimeClass, "2024-07-01T12:00"},
		"noon to a date":         {instant(noon), localDateClass, "!midnight"},
		"zone to a local time":   {text("2024-07-01T12:00+02:00"), localDateTimeClass, "!zone"},
		"date to Instant":        {parsed(t, localDateClass, "2024-07-01"), instantClass, "2024-07-01T00:00:00Z"},
		"impossible date":        {atom(localDateClass, java.LocalDate{Year: 2023, Month: 2, Day: 29}), localDateClass, "!no such"},
		"region to offset":       {atom(zoneRegionClass, paris), zoneOffsetClass, "!fixed"},
		"duration in days":       {text("-P1DT-0.5S"), durationClass, "PT-23H-59M-59.5S"},
		"duration too long":      {text("PT9999999H"), durationClass, "!292"},
		"duration without parts": {text("PT"), durationClass, "!valid"},
		"Locale's toString":      {text("en_US"), "java.util.Locale", "!language tag"},
	} {
		got, err := Convert(c.from, c.class)
		if reason, fails := strings.CutPrefix(c.want, "!"); fails {
			if err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: got %v, %v; want an error with %q", name, got, err, reason)
			}
		} else if err != nil || got.String() != c.want || got.Class != c.class && got.Class != boxes[c.class] {
			t.Errorf("%s: got %s %v, %v; want %s", name, got.Class, got, err, c.want)
		}
	}
}

func TestTextFormsReadBack(t *testing.T) {
	for class, texts := range map[string][]string{
		CharacterClass:      {"a", "\xed\xb0\x80"},
		"com.shop.Role":     {"ADMIN"},
		bigIntegerClass:     {"-123456789012345678901234567890"},
		"java.util.Locale":  {"und", "zh-Hant-TW", "de-DE-u-co-phonebk"},
		yearClass:           {"-44"},
		instantClass:        {"1969-12-31T23:59:59.999Z", "+12345-01-01T00:00:00Z"},
		zonedClass:          {"2024-10-27T02:30+01:00[Europe/Paris]", "2024-10-27T02:30+02:00[Europe/Paris]", "2024-01-01T00:00Z[UTC]", "2024-01-01T00:00Z"},
		offsetDateTimeClass: {"2024-01-01T00:00:01-03:30"},
		localDateClass:      {"-0001-01-01"},
		durationClass:       {"PT0S", "PT-0.000000001S", "PT2562047H47M16.854775807S"},
		zoneRegionClass:     {"Japan", "UTC", "GMT+02:00"},
		zoneOffsetClass:     {"Z", "+05:45"},
		urlClass:            {"https://u:p@[::1]:8443/a b?q#f", "HTTP://x", "mailto:a@b.c", "jar:file:/a.jar!/b", "file:/tmp"},
		uriClass:            {"", "../a:b?x=[1]#", "urn:isbn:1", "file:///tmp", "http://[::1]:80/é", "//host", "?q", "a:/"},
	} {
		for _, want := range texts {
			if got, err := Convert(parsed(t, class, want), StringClass); err != nil || got.Text != want {
				t.Errorf("%s %q came back as %q, %v", class, want, got.Text, err)
			}
		}
	}
}

func TestAddressesThatJavaRefuses(t *testing.T) {
	for class, texts := range map[string][]string{
		urlClass: {"/relative", "redis://host", "http://host:port", "http://[x]", "jar:file:/a.jar", "mailto:"},
		uriClass: {"http://a/b c", "http://a/?q={x}", "a#b#c", "/a[1]", "%zz", "http:", "http://", "//", "1a:b", "http://[x]/"},
	} {
		for _, s := range texts {
			if got, err := Convert(text(s), class); err == nil {
				t.Errorf("%s accepted %v", class, got)
			}
		}
	}
}

func TestEveryAtomSurvivesScalarOfAndStore(t *testing.T) {
	paris, _ := time.LoadLocation("Europe/Paris")
	address, _ := url.Parse("https://example.com/a?b")
	day := java.LocalDate{Year: 2024, Month: 2, Day: 29}
	values := []any{
		time.Unix(1, 2).In(paris), time.Second, paris, *big.NewInt(5), big.NewInt(5), *address, address,
		java.Char('x'), java.UUID{1}, java.Decimal{Unscaled: big.NewInt(150), Scale: 2}, day, java.LocalTime{Hour: 1},
		java.LocalDateTime{Date: day}, java.OffsetTime{Offset: 60}, java.YearMonth{Month: 1}, java.MonthDay{Month: 1, Day: 1},
		java.Period{Days: 1}, java.Type("int"), java.Enum{Class: "a.A", Name: "X"},
	}
	if len(values) != len(atomClasses)+1 {
		t.Error("an atom type is not tested")
	}
	for _, value := range values {
		from, to := reflect.New(reflect.TypeOf(value)), reflect.New(reflect.TypeOf(value))
		from.Elem().Set(reflect.ValueOf(value))
		s, err := ScalarOf(from.Interface())
		if err == nil {
			err = Store(s, to.Interface())
		}
		again, _ := ScalarOf(to.Interface())
		if err != nil || !reflect.DeepEqual(to.Elem().Interface(), value) || !Identical(s, again) {
			t.Errorf("%T came back as %v, %v", value, to.Elem(), err)
		}
	}
	if _, err := ScalarOf(new(*big.Int)); err == nil {
		t.Error("a nil pointer is a scalar")
	}
}

func TestStoreCopies(t *testing.T) {
	n := big.NewInt(5)
	var d java.Decimal
	if err := Store(atom(bigIntegerClass, n), &d); err != nil || d.Unscaled == n || d.String() != "5" {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestIdenticalTellsNearValuesApart(t *testing.T) {
	zoned := func(s string) Scalar { return parsed(t, zonedClass, s) }
	for _, pair := range [][2]Scalar{
		{double(0), double(math.Copysign(0, -1))},
		{parsed(t, bigDecimalClass, "1.5"), parsed(t, bigDecimalClass, "1.50")},
		{zoned("2024-01-01T01:00+01:00"), zoned("2024-01-01T00:00Z")},
		{zoned("2024-01-01T01:00+01:00[Europe/Paris]"), zoned("2024-01-01T01:00+01:00[Europe/Rome]")},
	} {
		if Identical(pair[0], pair[1]) || !Identical(pair[0], pair[0]) {
			t.Errorf("%v and %v", pair[0], pair[1])
		}
	}
	if !Identical(double(math.NaN()), double(-math.NaN())) {
		t.Error("NaN differs from itself")
	}
}
