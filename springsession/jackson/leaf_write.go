package jackson

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

func (f format) NewLeaf(s view.Scalar, slot view.Slot) (view.Value, error) {
	var n *node
	var err error
	switch like := nodeOf(slot.Like); {
	case like.token == nullToken || like.key:
		n, err = f.freshLeaf(s, slot)
	case like.isWrapper() && like.parts.kind != view.Leaf:
		err = errKind
	case like.isWrapper():
		n, err = f.wrappedLeaf(s, like)
	default:
		n, err = f.bareLeaf(s, like, slot)
	}
	if err != nil {
		return view.Value{}, err
	}
	return n.value(), nil
}

// freshLeaf writes s as Java would, except where Java could not read that.
func (f format) freshLeaf(s view.Scalar, slot view.Slot) (*node, error) {
	class := concrete(slot.Class)
	if class == "" && s.Class == instantClass && !f.jackson3 && !f.taught(instantClass) {
		class = dateClass // Jackson 2 knows java.time only through a module
	}
	s, err := view.Convert(s, leafClass(class))
	if err != nil {
		return nil, err
	}
	body, err := f.spell(s, nullNode)
	if err != nil || !f.typed {
		return body, err
	}
	if class = cmp.Or(class, s.Class); s.Class == timePackage+"ZoneRegion" {
		class = zoneClass
	}
	var refusal error
	if strings.HasPrefix(class, timePackage) && !f.jackson3 && !f.taught(class) {
		refusal = fmt.Errorf("%q needs the JavaTimeModule; if the application's mapper has it, name the class in jackson.Options.Allow", class)
	}
	switch {
	case isExtensible(class):
	case slot.Root || class == "":
		return body, nil
	case slot.Typed:
		return body, refusal
	case isNative(class) && (s.Type != view.Float || body.token == numberToken):
		return body, nil
	case isNumberBox(class) && body.token == numberToken && !f.admits(class):
		return body, nil
	}
	n, err := f.wrap(class, view.Leaf, body)
	n.parts.refusal = cmp.Or(refusal, f.checkID(class))
	return n, err
}

// wrappedLeaf writes s in the class of like.
func (f format) wrappedLeaf(s view.Scalar, like *node) (body *node, err error) {
	class := leafClass(like.id())
	if !view.IsLeafClass(class) && like.body().token != stringToken {
		body, err = f.bareLeaf(s, like.body(), view.Slot{})
	} else if s, err = view.Convert(s, class); err == nil {
		body, err = f.spell(s, like.body())
	}
	if err != nil {
		return nil, err
	}
	n := withBody(like, body)
	n.inherited = true
	return n, nil
}

// bareLeaf writes s as the same kind of JSON as like, which is all that is known of its class.
func (f format) bareLeaf(s view.Scalar, like *node, slot view.Slot) (*node, error) {
	class := concrete(slot.Class)
	isWhole := s.Type == view.Int && s.Class != view.CharacterClass || s.Class == bigIntegerClass
	// A BigDecimal is bare only where a bean declares it, or without type ids.
	mayBeDecimal := s.Class == decimalClass && (slot.Typed || !f.typed)
	switch {
	case class == "" && s.Class == instantClass && like.token == arrayToken:
		stored, err := readTimeParts(like.parts.items, instantClass)
		if err != nil {
			return nil, err
		}
		class = stored.Class
	case class != "" || like.token != numberToken || mayBeDecimal:
	case !like.isInteger() && isWhole:
		class = view.DoubleClass
	case !like.isInteger():
	case s.Type == view.Float || s.Class == decimalClass || s.Class == bigIntegerClass && !slot.Typed,
		s.Class == view.IntegerClass && like.class() == view.LongClass:
		class = like.class()
	}
	converted, err := view.Convert(s, leafClass(class))
	if err != nil {
		return nil, err
	}
	if class != "" || s.Class != instantClass { // a time keeps its zone, which the stored text may show
		s = converted
	}
	if _, isTime := s.Atom.(time.Time); isTime && like.token == stringToken {
		if _, err := view.Convert(view.Scalar{Type: view.Text, Text: withOffsetColon(like.text())}, instantClass); err != nil {
			return nil, errors.New("the stored text is not an ISO 8601 time")
		}
	}
	if like.token == arrayToken {
		if _, err := readTimeParts(like.parts.items, s.Class); err != nil {
			return nil, err
		}
	}
	n, err := f.spell(s, like)
	wasFloat := s.Type == view.Float && (nonFinite[like.text()] != 0 || slot.Typed && like.token == numberToken)
	if err == nil && n.token != like.token && !wasFloat {
		return nil, errKind
	}
	return n, err
}

// spell returns the bare JSON of s, in like's notation where there is a choice.
func (f format) spell(s view.Scalar, like *node) (*node, error) {
	switch {
	case s.Type == view.Bool:
		return &node{token: boolToken, raw: strconv.FormatBool(s.Int != 0)}, nil
	case s.Type == view.Int && s.Class != view.CharacterClass:
		return number(strconv.FormatInt(s.Int, 10)), nil
	case s.Type == view.Float && !math.IsNaN(s.Float) && !math.IsInf(s.Float, 0):
		return number(floatText(s)), nil
	case s.Class == decimalClass || s.Class == bigIntegerClass:
		text, err := view.Convert(s, view.StringClass)
		switch {
		case err != nil || len(text.Text) > maxNumberSize:
			return nil, fmt.Errorf("the number is longer than Jackson allows: %w", stream.ErrLimit)
		case like.token == stringToken:
			return f.string(text.Text)
		}
		return number(text.Text), nil
	case s.Class == localeClass && !f.jackson3:
		return f.locale(s.Text)
	case like.token == arrayToken:
		return spellTimeParts(s)
	}
	switch atom := s.Atom.(type) {
	case []byte:
		return f.string(base64.StdEncoding.EncodeToString(atom))
	case time.Time:
		return f.spellMoment(atom, s.Class, like)
	case time.Duration:
		if like.token == numberToken || like.token == nullToken && !f.jackson3 {
			return spellDuration(atom, like)
		}
	}
	return f.string(isoText(s))
}

// locale spells a language tag as Locale.toString does.
func (f format) locale(tag string) (*node, error) {
	language, country, _ := strings.Cut(tag, "-")
	if len(country) > 3 {
		return nil, errors.New("not every Jackson 2 reads a Locale with more than a language and a country")
	}
	return f.string(strings.TrimSuffix(language+"_"+country, "_"))
}

// floatText uses the notation of Java's Double.toString. Without its ".0", Java would read an Integer.
func floatText(s view.Scalar) string {
	bits, notation := 64, byte('E')
	if s.Class == view.FloatClass {
		bits = 32
	}
	if size := math.Abs(s.Float); size == 0 || size >= 1e-3 && size < 1e7 {
		notation = 'f'
	}
	text, exponent, hasExponent := strings.Cut(strconv.FormatFloat(s.Float, notation, -1, bits), "E")
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	if power, _ := strconv.Atoi(exponent); hasExponent {
		text += "E" + strconv.Itoa(power)
	}
	return text
}
