package java

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// maxDigits bounds a Decimal as text: the time to convert grows faster than its length.
const maxDigits = 10_000

var errDigits = errors.New("java: a Decimal as text is limited to 10,000 digits")

// A Decimal is a java.math.BigDecimal: Unscaled divided by ten to the power of Scale.
// As in Java, 1.5 and 1.50 are different values. The zero Decimal is 0.
type Decimal struct {
	Unscaled *big.Int // nil means 0
	Scale    int32
}

// String returns what BigDecimal's toString does, such as "19.90" or "1.2E+7".
func (d Decimal) String() string {
	digits := "0"
	if d.Unscaled != nil {
		digits = d.Unscaled.String()
	}
	sign := ""
	if digits[0] == '-' {
		sign, digits = "-", digits[1:]
	}
	point := int64(len(digits)) - int64(d.Scale)
	switch {
	case d.Scale == 0:
		return sign + digits
	case d.Scale > 0 && point > 0:
		return sign + digits[:point] + "." + digits[point:]
	case d.Scale > 0 && point > -6:
		return sign + "0." + strings.Repeat("0", int(-point)) + digits
	case len(digits) > 1:
		digits = digits[:1] + "." + digits[1:]
	}
	return fmt.Sprintf("%s%sE%+d", sign, digits, point-1)
}

// MarshalText returns the same text as String. More than 10,000 digits are an error.
func (d Decimal) MarshalText() ([]byte, error) {
	if d.Unscaled != nil && d.Unscaled.BitLen() > 4*maxDigits {
		return nil, errDigits
	}
	text := d.String()
	if mantissa, _, _ := strings.Cut(text, "E"); countDigits(mantissa) > maxDigits {
		return nil, errDigits
	}
	return []byte(text), nil
}

func countDigits(mantissa string) int {
	digits := strings.TrimLeft(mantissa, "+-0.")
	return len(digits) - strings.Count(digits, ".")
}

// UnmarshalText reads a decimal number with an optional exponent and keeps its scale,
// as BigDecimal's constructor does. More than 10,000 digits are an error.
func (d *Decimal) UnmarshalText(text []byte) error {
	mantissa, exponent := string(text), int64(0)
	if i := strings.IndexAny(mantissa, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(mantissa[i+1:], 10, 40); err != nil {
			return malformed("Decimal")
		}
		mantissa = mantissa[:i]
	}
	if countDigits(mantissa) > maxDigits {
		return errDigits
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	scale := int64(len(fraction)) - exponent
	unscaled, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok || strings.ContainsAny(fraction, "+-") || scale != int64(int32(scale)) {
		return malformed("Decimal")
	}
	*d = Decimal{unscaled, int32(scale)}
	return nil
}
