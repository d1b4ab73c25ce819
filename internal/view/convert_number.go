package view

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

const (
	// maxBits bounds the numbers that are divided or written in decimal, which takes
	// more than linear time. It is about 10,000 digits.
	maxBits = 33_220
	// maxExponent bounds the zeros that a decimal's exponent may add to an integer.
	maxExponent = 1000
)

var (
	errInexact  = errors.New("the number does not fit exactly")
	errTooLong  = errors.New("the number has too many digits to convert")
	errNeedLong = errors.New("the number does not fit a Java int; use int64 for a Java long")
)

func toInt(low, high int64) converter {
	return func(s Scalar, class string) (Scalar, error) {
		n := s.Int
		if s.Type != Int {
			whole, err := integerOf(s)
			if err != nil {
				return s, err
			}
			if !whole.IsInt64() {
				return s, errInexact
			}
			n = whole.Int64()
		}
		switch {
		case low <= n && n <= high:
			return Scalar{Type: Int, Class: class, Int: n}, nil
		case class == IntegerClass && s.Class == IntegerClass:
			return s, errNeedLong
		}
		return s, errInexact
	}
}

// integerOf returns a number that is whole.
func integerOf(s Scalar) (*big.Int, error) {
	switch s.Type {
	case Int:
		return big.NewInt(s.Int), nil
	case Float:
		if math.IsInf(s.Float, 0) || s.Float != math.Trunc(s.Float) {
			return nil, errInexact
		}
		whole, _ := big.NewFloat(s.Float).Int(nil)
		return whole, nil
	}
	switch n := s.Atom.(type) {
	case *big.Int:
		return n, nil
	case java.Decimal:
		return wholeDecimal(n)
	}
	return nil, errKind
}

func wholeDecimal(d java.Decimal) (*big.Int, error) {
	n, scale := unscaled(d), int64(d.Scale)
	switch {
	case scale == 0 || n.Sign() == 0:
		return n, nil
	case scale > int64(n.BitLen()):
		return nil, errInexact
	case scale < -maxExponent || n.BitLen() > maxBits:
		return nil, errTooLong
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(max(scale, -scale)), nil)
	if scale < 0 {
		return power.Mul(power, n), nil
	}
	whole, rest := new(big.Int).QuoRem(n, power, new(big.Int))
	if rest.Sign() != 0 {
		return nil, errInexact
	}
	return whole, nil
}

func unscaled(d java.Decimal) *big.Int {
	if d.Unscaled == nil {
		return new(big.Int)
	}
	return d.Unscaled
}

func toBigInteger(s Scalar, class string) (Scalar, error) {
	if s.Type == Text {
		var err error
		if s, err = toBigDecimal(s, bigDecimalClass); err != nil {
			return s, err
		}
	}
	whole, err := integerOf(s)
	return atom(class, whole), err
}

func toBigDecimal(s Scalar, class string) (Scalar, error) {
	if d, ok := s.Atom.(java.Decimal); ok {
		return atom(class, java.Decimal{Unscaled: unscaled(d), Scale: d.Scale}), nil
	}
	switch s.Type {
	case Text:
		return toValue[java.Decimal](s, class)
	case Float:
		var d java.Decimal
		if d.UnmarshalText([]byte(floatText(s.Float, floatBits(s.Class)))) != nil {
			return s, errInexact
		}
		return atom(class, d), nil
	}
	whole, err := integerOf(s)
	return atom(class, java.Decimal{Unscaled: whole}), err
}

func floatBits(class string) int {
	if class == FloatClass {
		return 32
	}
	return 64
}

// floatText returns the shortest text that reads back as f.
func floatText(f float64, bits int) string {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size == 0 || 1e-6 <= size && size < 1e21:
		return strconv.FormatFloat(f, 'f', -1, bits)
	}
	return strconv.FormatFloat(f, 'e', -1, bits)
}

func toFloat(s Scalar, class string) (Scalar, error) {
	f, err := floatOf(s, floatBits(class))
	if err == nil && class == FloatClass && float64(float32(f)) != f && !math.IsNaN(f) {
		err = errInexact
	}
	return Scalar{Type: Float, Class: class, Float: f}, err
}

func floatOf(s Scalar, bits int) (float64, error) {
	if s.Type == Float {
		return s.Float, nil
	}
	if d, ok := s.Atom.(java.Decimal); ok {
		return decimalFloat(d, bits)
	}
	whole, err := integerOf(s)
	if err != nil {
		return 0, err
	}
	f, accuracy := whole.Float64()
	if accuracy != big.Exact {
		return 0, errInexact
	}
	return f, nil
}

// decimalFloat returns the float whose shortest text is the number d.
func decimalFloat(d java.Decimal, bits int) (float64, error) {
	n := unscaled(d)
	if n.BitLen() > maxBits {
		return 0, errTooLong
	}
	f, err := strconv.ParseFloat(d.String(), bits)
	// Two numbers this close are equal if their significant digits are.
	shortest, _, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, bits), "e")
	if err != nil || strings.Trim(strings.Replace(shortest, ".", "", 1), "-0") != strings.Trim(n.String(), "-0") {
		return 0, errInexact
	}
	return f, nil
}
