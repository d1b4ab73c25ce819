package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// otherClass describes a value that is none of the API's five types.
const otherClass = "object:"

// parseValue turns text into the Go value that is stored as the named Java type.
func parseValue(typeName, text string) (any, error) {
	switch typeName {
	case "", "string":
		return text, nil
	case "int":
		n, err := strconv.ParseInt(text, 10, 32)
		return int32(n), err
	case "long":
		return strconv.ParseInt(text, 10, 64)
	case "double":
		return strconv.ParseFloat(strings.TrimSpace(text), 64)
	case "bool":
		return strings.EqualFold(text, "true"), nil // Boolean.valueOf refuses nothing
	default:
		return nil, fmt.Errorf("unknown type %q", typeName)
	}
}

func describeValue(value any) string {
	switch v := value.(type) {
	case string:
		return "string:" + v
	case int32:
		return "int:" + strconv.Itoa(int(v))
	case int64:
		return "long:" + strconv.FormatInt(v, 10)
	case float64:
		return "double:" + formatDouble(v)
	case bool:
		return "bool:" + strconv.FormatBool(v)
	default:
		return otherClass
	}
}

// formatDouble uses the notation of Java's Double.toString, with the fewest
// digits that identify f. For a few values Java prints more.
func formatDouble(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size == 0 || size >= 1e-3 && size < 1e7:
		return withFraction(strconv.FormatFloat(f, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'E', -1, 64), "E")
	power, _ := strconv.Atoi(exponent) // drops the plus sign and a leading zero
	return withFraction(digits) + "E" + strconv.Itoa(power)
}

func withFraction(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}
