package jackson

import (
	"cmp"
	"encoding/base64"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

var errKind = errors.New("they are different kinds of value")

func (format) Scalar(v view.Value, want string) (view.Scalar, error) {
	n := nodeOf(v)
	body, class := n.body(), leafClass(n.id())
	switch {
	case class == "":
		return body.scalar(want)
	case n.parts.kind != view.Leaf:
		return view.Scalar{}, errKind
	case view.IsLeafClass(class):
		s, err := body.scalar(class)
		if err != nil {
			return s, err
		}
		return view.Convert(s, class)
	case body.token == stringToken:
		return view.Scalar{Type: view.Enum, Class: class, Text: body.text()}, nil
	}
	return body.scalar(want)
}

// leafClass returns the class whose values are spelled as the given one's are.
func leafClass(class string) string {
	if class == calendarClass {
		return dateClass
	}
	return class
}

// scalar reads a bare value in the way that suits the class it will be converted to.
func (n *node) scalar(want string) (view.Scalar, error) {
	switch n.token {
	case boolToken:
		return boolean(n.raw == "true"), nil
	case stringToken:
		return n.stringScalar(want)
	case numberToken:
		return n.numberScalar(want)
	case arrayToken:
		return readTimeParts(n.parts.items, want)
	}
	return view.Scalar{}, errKind
}

func boolean(b bool) view.Scalar {
	s := view.Scalar{Type: view.Bool, Class: view.BooleanClass}
	if b {
		s.Int = 1
	}
	return s
}

func isFloatClass(class string) bool { return class == view.DoubleClass || class == view.FloatClass }

// nonFinite are the floats that Jackson writes as strings.
var nonFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

func (n *node) stringScalar(want string) (view.Scalar, error) {
	text := n.text()
	switch {
	case want == "" || want == view.StringClass:
	case want == view.BytesClass:
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return view.Scalar{}, errors.New("the text is not Base64")
		}
		return view.Scalar{Type: view.Atom, Class: want, Atom: data}, nil
	case isFloatClass(want) && nonFinite[text] != 0:
		return view.Scalar{Type: view.Float, Class: want, Float: nonFinite[text]}, nil
	case want == localeClass:
		text = languageTag(text)
	case isMomentClass(want):
		text = withOffsetColon(text)
	case !n.key && want != decimalClass && want != bigIntegerClass: // applications quote those to keep their digits
	case want == view.BooleanClass && (text == "true" || text == "false"):
		return boolean(text == "true"), nil
	case want == view.LongClass || isFloatClass(want) || want == decimalClass || want == bigIntegerClass:
		p := parser{src: text}
		if p.number(); p.err == nil && p.at == len(text) {
			return number(text).numberScalar(want)
		}
	}
	return view.Scalar{Type: view.Text, Class: view.StringClass, Text: text}, nil
}

// languageTag turns Jackson 2's "zh_CN_#Hans" into "zh-Hans-CN", which is Jackson 3's form.
func languageTag(text string) string {
	text, extra, _ := strings.Cut(text, "#")
	parts := strings.FieldsFunc(text+"_"+extra, func(r rune) bool { return r == '_' })
	if script, _, _ := strings.Cut(extra, "_"); len(script) == 4 && !strings.Contains(script, "-") && parts[0] != script {
		language, rest, _ := strings.Cut(strings.Replace(strings.Join(parts, "-"), "-"+script, "", 1), "-")
		return strings.TrimSuffix(language+"-"+script+"-"+rest, "-")
	}
	return strings.Join(parts, "-")
}

func (n *node) numberScalar(want string) (view.Scalar, error) {
	switch {
	case isMomentClass(want):
		return n.moment(want)
	case want == durationClass && !n.isInteger():
		return n.duration()
	case want == decimalClass:
	case n.isInteger():
		if i, err := strconv.ParseInt(n.raw, 10, 64); err == nil {
			return view.Scalar{Type: view.Int, Class: integerClass(i), Int: i}, nil
		}
		s, err := n.decimal()
		if err != nil {
			return s, err
		}
		return view.Convert(s, bigIntegerClass)
	case want == "" || isFloatClass(want):
		if f, ok := exactFloat(n.raw, want == view.FloatClass); ok {
			return view.Scalar{Type: view.Float, Class: cmp.Or(want, view.DoubleClass), Float: f}, nil
		}
	}
	return n.decimal()
}

func integerClass(i int64) string {
	if int64(int32(i)) != i {
		return view.LongClass
	}
	return view.IntegerClass
}

func (n *node) decimal() (view.Scalar, error) {
	var d java.Decimal
	if d.UnmarshalText([]byte(n.raw)) != nil {
		return view.Scalar{}, errors.New("the number's exponent is out of range")
	}
	return view.Scalar{Type: view.Atom, Class: decimalClass, Atom: d}, nil
}

// exactFloat parses a number, unless that would lose digits: it must be how some float is printed.
func exactFloat(text string, single bool) (float64, bool) {
	bits := 64
	if single {
		bits = 32
	}
	f, err := strconv.ParseFloat(text, bits)
	digits := significant(text)
	switch {
	case err != nil || f == 0:
		return f, digits == ""
	case !single && len(digits) <= 17:
		return f, true
	}
	return f, digits == significant(strconv.FormatFloat(f, 'e', -1, bits)) ||
		digits == significant(strconv.FormatFloat(f, 'e', len(digits)-1, bits))
}

func significant(number string) string {
	mantissa := number[:strings.IndexAny(number+"e", "eE")]
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}
