package jdk

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// A ranker returns bytes that sort as a comparator sorts v, or false if it cannot tell.
type ranker func(f *Format, v view.Value) (string, bool)

const (
	security        = "org.springframework.security."
	simpleAuthority = security + "core.authority.SimpleGrantedAuthority"
)

// rankerOf returns nil for a comparator that is not known.
func (f *Format) rankerOf(comparator stream.Node) (rank ranker, reversed bool) {
	for range maxWrappers {
		switch f.Class(ValueOf(comparator)) {
		case "", "java.util.Comparators$NaturalOrderComparator":
			return naturalRank, reversed
		case collections + "ReverseComparator":
			return naturalRank, !reversed
		case "java.lang.String$CaseInsensitiveComparator":
			return caselessRank, reversed
		case security + "core.userdetails.User$AuthorityComparator":
			return authorityRank, reversed
		case collections + "ReverseComparator2":
			o, _ := comparator.(*stream.Object)
			if inner, _ := o.Field("cmp"); inner != nil {
				comparator, reversed = inner.Node, !reversed
				continue
			}
		}
		break
	}
	return nil, false
}

// authorityFields gives the field that getAuthority returns, for the classes where that is certain.
var authorityFields = map[string]string{
	simpleAuthority: "role",
	security + "core.authority.FactorGrantedAuthority":                    "authority",
	security + "web.authentication.switchuser.SwitchUserGrantedAuthority": "role",
	security + "oauth2.core.user.OAuth2UserAuthority":                     "authority",
	security + "oauth2.core.oidc.user.OidcUserAuthority":                  "authority",
}

func authorityOf(o *stream.Object) (*stream.String, bool) {
	if name := authorityFields[o.Class.Name]; name != "" {
		if v, _ := o.Field(name); v != nil {
			s, ok := v.Node.(*stream.String)
			return s, ok
		}
	}
	return nil, false
}

func authorityRank(f *Format, v view.Value) (string, bool) {
	if o, ok := v.Node.(*stream.Object); ok {
		if text, ok := authorityOf(o); ok {
			return naturalRank(f, ValueOf(text))
		}
	}
	return "", false
}

// caselessRank goes by code points, as Java does since version 16.
func caselessRank(_ *Format, v view.Value) (string, bool) {
	s, ok := v.Node.(*stream.String)
	if !ok {
		return "", false
	}
	var rank []byte
	for units := utf16Units(nil, s.Encoded()); len(units) > 0; units = units[2:] {
		r := rune(binary.BigEndian.Uint16(units))
		if len(units) >= 4 {
			if pair := utf16.DecodeRune(r, rune(binary.BigEndian.Uint16(units[2:]))); pair != unicode.ReplacementChar {
				r, units = pair, units[2:]
			}
		}
		rank = binary.BigEndian.AppendUint32(rank, uint32(unicode.ToLower(unicode.ToUpper(r))))
	}
	return string(rank), true
}

// rankOf sorts by the first number, then by the second, and so on.
func rankOf[T int | int64](numbers ...T) string {
	var rank []byte
	for _, n := range numbers {
		rank = binary.BigEndian.AppendUint64(rank, uint64(n)^1<<63)
	}
	return string(rank)
}

func naturalRank(f *Format, v view.Value) (string, bool) {
	if s, ok := v.Node.(*stream.String); ok {
		return string(utf16Units(nil, s.Encoded())), true
	}
	s, err := f.Scalar(v, "")
	switch {
	case err != nil:
		return "", false
	case s.Type == view.Bool || s.Type == view.Int:
		return rankOf(s.Int), true
	case s.Type == view.Enum:
		i, known := ordinal(s.Class, s.Text)
		return rankOf(i), known
	case s.Type == view.Float && math.IsNaN(s.Float):
		return rankOf[int64](math.MaxInt64), true
	case s.Type == view.Float:
		bits := int64(math.Float64bits(s.Float))
		return rankOf(bits ^ bits>>63&math.MaxInt64), true
	}
	return atomRank(s.Atom)
}

func atomRank(atom any) (string, bool) {
	switch v := atom.(type) {
	case *big.Int:
		return decimalRank(v, 0)
	case java.Decimal:
		return decimalRank(v.Unscaled, v.Scale)
	case java.UUID:
		return rankOf(int64(binary.BigEndian.Uint64(v[:8])), int64(binary.BigEndian.Uint64(v[8:]))), true
	case time.Duration:
		return rankOf(int64(v)), true
	case time.Time:
		_, offset := v.Zone()
		return rankOf(v.Unix(), int64(v.Nanosecond()), int64(offset)) + v.Location().String(), true
	case java.LocalDate:
		return rankOf(v.Year, int(v.Month), v.Day), true
	case java.LocalTime:
		return rankOf(v.Hour, v.Minute, v.Second, v.Nano), true
	case java.LocalDateTime:
		return rankOf(v.Date.Year, int(v.Date.Month), v.Date.Day, v.Time.Hour, v.Time.Minute, v.Time.Second, v.Time.Nano), true
	case java.YearMonth:
		return rankOf(v.Year, int(v.Month)), true
	case java.MonthDay:
		return rankOf(int(v.Month), v.Day), true
	}
	return "", false
}

// decimalRank sorts by sign, then by the place of the first digit, then by the digits.
func decimalRank(unscaled *big.Int, scale int32) (string, bool) {
	const maxBits = 1 << 15 // finding the digits takes more than linear time
	if unscaled.BitLen() > maxBits {
		return "", false
	}
	sign, digits := int64(unscaled.Sign()), strings.TrimPrefix(unscaled.String(), "-")
	rank := rankOf(sign, sign*(int64(len(digits))-int64(scale)))
	if digits = strings.TrimRight(digits, "0"); sign < 0 {
		digits = strings.Map(func(r rune) rune { return '9' - r + '0' }, digits) + "~"
	}
	return rank + digits, true
}
