package view

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// String returns s for printing, without quotes or escapes, and mostly as Java's
// toString would. Dates print as Instants do, and bytes in hexadecimal, as do numbers
// too long to convert to decimal quickly.
func (s Scalar) String() string {
	if text, err := textOf(s); err == nil {
		return text
	}
	switch s.Type {
	case Bool:
		return strconv.FormatBool(s.Int != 0)
	case Int:
		return strconv.FormatInt(s.Int, 10)
	case Float:
		return floatText(s.Float, floatBits(s.Class))
	}
	switch v := s.Atom.(type) {
	case []byte:
		return hex.EncodeToString(v)
	case *big.Int:
		return fmt.Sprintf("%#x", v)
	case java.Decimal:
		return fmt.Sprintf("%#x*10^%d", v.Unscaled, -int64(v.Scale))
	}
	return fmt.Sprint(s.Atom)
}

// textOf returns s as a Java String, if its class has a text form that reads back.
func textOf(s Scalar) (string, error) {
	switch {
	case s.Type == Text || s.Type == Enum:
		return s.Text, nil
	case s.Type == Int && s.Class == CharacterClass:
		return java.Char(s.Int).String(), nil
	case s.Type == Int && s.Class == yearClass:
		return strconv.FormatInt(s.Int, 10), nil
	}
	switch v := s.Atom.(type) {
	case time.Time:
		return timeText(v, s.Class), nil
	case time.Duration:
		return durationText(v), nil
	case *time.Location:
		return zoneText(v), nil
	case *big.Int:
		if v.BitLen() > maxBits {
			return "", errTooLong
		}
	case java.Decimal:
		if unscaled(v).BitLen() > maxBits {
			return "", errTooLong
		}
	case interface{ IsValid() bool }:
		if !v.IsValid() {
			return "", errImpossible
		}
	}
	if v, ok := s.Atom.(fmt.Stringer); ok {
		return v.String(), nil
	}
	return "", errKind
}
