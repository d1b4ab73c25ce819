package codec

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// A generator makes random Go values, each with its description. It uses nothing
// of the codec for the latter, not even the String methods of package java.
type generator struct {
	*rand.Rand
	names int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func leaf(kind, format string, args ...any) string {
	return fmt.Sprintf(`(%s "%s")`, kind, fmt.Sprintf(format, args...))
}

func group(kind string, parts ...string) string {
	return "(" + kind + " " + strings.Join(parts, " ") + ")"
}

// integer favours the edges of every size.
func (g *generator) integer() int64 {
	return pick(g, int64(g.Uint64()), int64(g.Uint64())>>g.IntN(64), 1<<g.IntN(64), 1<<g.IntN(64)-1)
}

func (g *generator) float() float64 {
	return pick(g, math.Float64frombits(g.Uint64()), g.NormFloat64(), g.NormFloat64(), math.Copysign(0, -1), math.NaN(), math.Inf(-1))
}

func floatLeaf(kind string, f float64) string {
	return leaf(kind, "%s", strings.Replace(strconv.FormatFloat(f, 'x', -1, 64), "Inf", "Infinity", 1))
}

func (g *generator) text() (value, description string) {
	for range g.IntN(6) {
		switch r := pick(g, 'a'+g.Int32N(26), 'A'+g.Int32N(26), 0, g.Int32N(0xd800), 0xe000+g.Int32N(0x2000), 0x1f600+g.Int32N(80), 0xd800+g.Int32N(0x800)); {
		case utf16.IsSurrogate(r): // the dot keeps it from finding a partner
			value += string([]byte{0xed, 0x80 | byte(r>>6&0x3f), 0x80 | byte(r&0x3f), '.'})
			description += fmt.Sprintf("%%%04x.", r)
		default:
			value += string(r)
			for _, unit := range utf16.Encode([]rune{r}) {
				description += fmt.Sprintf("%%%04x", unit)
			}
		}
	}
	return value, `"` + description + `"`
}

// texts are distinct, and now and then too many for a new HashMap's buckets.
func (g *generator) texts() (values, descriptions []string) {
	seen := map[string]bool{}
	for range pick(g, 0, 1, 3, 5, 20) {
		if value, description := g.text(); !seen[value] {
			seen[value], values, descriptions = true, append(values, value), append(descriptions, description)
		}
	}
	return values, descriptions
}

// moment lies between the years 1600 and 2900.
func (g *generator) moment() time.Time {
	t := time.Unix(g.Int64N(4e10)-1.1e10, g.Int64N(1e9)).UTC()
	return t.Truncate(pick(g, 1, time.Millisecond, time.Second, time.Minute, time.Hour))
}

func instant(kind string, t time.Time) string { return leaf(kind, "%s", t.Format(time.RFC3339Nano)) }

func (g *generator) decimal() (java.Decimal, string) {
	n := big.NewInt(g.integer())
	d := java.Decimal{Unscaled: n.Lsh(n, pick[uint](g, 0, 0, 1, 70)), Scale: g.Int32N(40) - 10}
	return d, leaf("BigDecimal", "%dE%d", d.Unscaled, -d.Scale)
}

func (g *generator) status() (status, string) {
	s := pick[status](g, "NEW", "PAID", "SHIPPED")
	return s, leaf("Status", "%s", s)
}

func (g *generator) leaf() (any, string) {
	n, f, t := g.integer(), g.float(), g.moment()
	date := java.LocalDate{Year: t.Year(), Month: t.Month(), Day: t.Day()}
	clock := java.LocalTime{Hour: t.Hour(), Minute: t.Minute(), Second: t.Second(), Nano: t.Nanosecond()}
	offset := pick(g, 0, 900*(g.IntN(145)-72), 60*g.IntN(1000))
	offsetText := t.In(time.FixedZone("", offset)).Format("Z07:00")
	decimal, decimalText := g.decimal()
	text, textText := g.text()
	state, stateText := g.status()
	data := make([]byte, pick(g, 16, 17, 300))
	for i := range data {
		data[i] = byte(g.Uint32())
	}
	type choice struct {
		value       any
		description string
	}
	c := pick(g, []choice{
		{nil, "null"},
		{text, textText},
		{n%2 == 0, leaf("Boolean", "%t", n%2 == 0)},
		{int8(n), leaf("Byte", "%d", int8(n))},
		{int16(n), leaf("Short", "%d", int16(n))},
		{int32(n), fmt.Sprint(int32(n))},
		{int(int32(n)), fmt.Sprint(int32(n))},
		{n, fmt.Sprintf("%dL", n)},
		{uint32(n), fmt.Sprintf("%dL", uint32(n))},
		{float32(f), floatLeaf("Float", float64(float32(f)))},
		{f, floatLeaf("Double", f)},
		{java.Char(n), leaf("Character", "%d", uint16(n))},
		{data[16:], leaf("bytes", "%x", data[16:])},
		{java.UUID(data), leaf("UUID", "%x-%x-%x-%x-%x", data[:4], data[4:6], data[6:8], data[8:10], data[10:16])},
		{decimal.Unscaled, leaf("BigInteger", "%d", decimal.Unscaled)},
		{decimal, decimalText},
		{t, instant("Instant", t)},
		{time.Duration(n), fmt.Sprintf(`(Duration "PT%sS")`, big.NewRat(n, 1e9).FloatString(9))},
		{date, leaf("LocalDate", "%s", t.Format(time.DateOnly))},
		{clock, leaf("LocalTime", "%s", t.Format("15:04:05.000000000"))},
		{java.LocalDateTime{Date: date, Time: clock}, leaf("LocalDateTime", "%s", t.Format("2006-01-02T15:04:05.000000000"))},
		{java.OffsetTime{Time: clock, Offset: offset}, leaf("OffsetTime", "%s%s", t.Format("15:04:05.000000000"), offsetText)},
		{time.FixedZone("", offset), leaf("ZoneId", "%s", offsetText)},
		{java.YearMonth{Year: date.Year, Month: date.Month}, leaf("YearMonth", "%s", t.Format("2006-01"))},
		{java.MonthDay{Month: date.Month, Day: date.Day}, leaf("MonthDay", "%s", t.Format("--01-02"))},
		{java.Period{Years: int(int32(n)), Months: -date.Day, Days: clock.Hour}, leaf("Period", "P%dY%dM%dD", int32(n), -date.Day, clock.Hour)},
		{&url.URL{Scheme: "https", Host: "shop.example", Path: fmt.Sprint("/", n)}, leaf("URI", "https://shop.example/%d", n)},
		{state, stateText},
		{java.Enum{Class: shop + "Shipping", Name: "POST"}, `(Shipping "POST")`},
	}...)
	return c.value, c.description
}

// tagged returns a Holder whose one field asks for a class.
func tagged(class string, value any, description string) (any, string) {
	v := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Class", Type: reflect.TypeFor[java.Class](), Tag: `java:"` + shop + `Holder,uid=7"`},
		{Name: "Value", Type: reflect.TypeOf(value), Tag: reflect.StructTag(`java:",class=` + class + `"`)},
	})).Elem()
	v.Field(1).Set(reflect.ValueOf(value))
	return v.Interface(), group("Holder", "value", description)
}

func (g *generator) taggedLeaf() (any, string) {
	n, t := int32(g.integer()), g.moment()
	millis, zoned := t.Truncate(time.Millisecond), t.In(time.FixedZone("", 900*(g.IntN(145)-72)))
	text, textText := g.text()
	tag := pick(g, "en", "en-US", "zh-Hant-TW", "de-CH-1996", "th-TH-u-nu-thai")
	link := pick(g, "https://shop.example", "http://u@shop.example:81/a?b=c#d", "file:/a/b")
	type choice struct {
		class       string
		value       any
		description string
	}
	c := pick(g, []choice{
		{"java.lang.StringBuilder", text, group("StringBuilder", textText)},
		{"java.lang.StringBuffer", text, group("StringBuffer", textText)},
		{"java.util.Date", millis, instant("Date", millis)},
		{"java.sql.Date", millis, instant("sql.Date", millis)},
		{"java.sql.Time", millis, instant("sql.Time", millis)},
		{"java.sql.Timestamp", t, instant("Timestamp", t)},
		{"java.time.OffsetDateTime", zoned, instant("OffsetDateTime", zoned)},
		{"java.time.ZonedDateTime", zoned, instant("ZonedDateTime", zoned)},
		{"java.time.ZoneId", "Asia/Tokyo", `(ZoneId "Asia/Tokyo")`},
		{"java.time.Year", t.Year(), leaf("Year", "%d", t.Year())},
		{"java.util.Locale", tag, leaf("Locale", "%s", tag)},
		{"java.net.URL", link, leaf("URL", "%s", link)},
		{"java.math.BigDecimal", n, leaf("BigDecimal", "%d", n)},
		{"java.util.concurrent.atomic.AtomicInteger", n, leaf("AtomicInteger", "%d", n)},
		{"java.util.concurrent.atomic.AtomicLong", n, leaf("AtomicLong", "%d", n)},
		{"java.util.concurrent.atomic.AtomicBoolean", n > 0, leaf("AtomicBoolean", "%t", n > 0)},
	}...)
	return tagged(c.class, c.value, c.description)
}

// totals returns a map with the description of its keys and values in turn.
func (g *generator) totals() (totals map[string]int64, parts []string) {
	totals = map[string]int64{}
	keys, descriptions := g.texts()
	for i, key := range keys {
		totals[key] = g.integer()
		parts = append(parts, descriptions[i], fmt.Sprintf("%dL", totals[key]))
	}
	return totals, parts
}

func (g *generator) taggedCollection() (any, string) {
	class := pick(g, "LinkedList", "ArrayDeque", "Vector", "Stack", "HashSet", "LinkedHashSet", "TreeSet",
		"concurrent.CopyOnWriteArrayList", "concurrent.CopyOnWriteArraySet", "TreeMap", "Hashtable", "Properties", "concurrent.ConcurrentHashMap")
	kind := strings.TrimPrefix(class, "concurrent.")
	if strings.HasSuffix(kind, "Map") || kind == "Hashtable" || kind == "Properties" {
		totals, parts := g.totals()
		return tagged("java.util."+class, totals, group(kind, parts...))
	}
	texts, parts := g.texts()
	return tagged("java.util."+class, texts, group(kind, parts...))
}

func (g *generator) collection(depth int) (any, string) {
	keys, keyParts := g.texts()
	switch g.IntN(6) {
	case 0:
		return java.Set[string](keys), group("HashSet", keyParts...)
	case 1:
		set, parts := map[point]struct{}{}, []string{}
		for range keys {
			p := point{X: g.IntN(5), Y: g.IntN(5)}
			set[p], parts = struct{}{}, append(parts, fmt.Sprintf("(Point %d %d)", p.X, p.Y))
		}
		return set, group("HashSet", parts...)
	case 2:
		totals, parts := g.totals()
		return totals, group("HashMap", parts...)
	case 3:
		state, stateText := g.status()
		value, description := g.value(depth - 1)
		return map[any]any{nil: value, state: 1, int64(1): nil}, group("HashMap", "null", description, stateText, "1", "1L", "null")
	}
	var list []any
	var listParts, mapParts []string
	byKey := map[string]any{}
	for i, key := range keys[:min(len(keys), 4)] {
		value, description := g.value(depth - 1)
		list, listParts = append(list, value), append(listParts, description)
		byKey[key], mapParts = value, append(mapParts, keyParts[i], description)
	}
	if g.IntN(2) == 0 {
		return list, group("ArrayList", listParts...)
	}
	return byKey, group("HashMap", mapParts...)
}

func (g *generator) object(depth int) (any, string) {
	n, f, t := g.integer(), g.float(), g.moment()
	a, aText := g.text()
	b, bText := g.text()
	state, stateText := g.status()
	inner, innerText := g.value(depth - 1)
	switch g.IntN(8) {
	case 0:
		amount, amountText := g.decimal()
		return money{Amount: amount, Currency: a}, group("Money", amountText, aText)
	case 1:
		return member{customer: customer{entity: entity{ID: n, Name: a, Created: t}, Name: b, Status: state}, Level: int32(n)},
			fmt.Sprintf("(Member id %dL Entity.name %s created %s name %s status %s level %d)", n, aText, instant("Instant", t), bText, stateText, int32(n))
	case 2:
		return &primitives{Z: n < 0, B: int8(n), C: java.Char(n), S: int16(n), I: int32(n), J: n, F: float32(f), D: f, Boxed: new(int32(n))},
			fmt.Sprintf(`(Primitives z (Boolean "%t") b (Byte "%d") c (Character "%d") s (Short "%d") i %d j %dL f %s d %s boxed %[5]d)`,
				n < 0, int8(n), uint16(n), int16(n), int32(n), n, floatLeaf("Float", float64(float32(f))), floatLeaf("Double", f))
	case 3:
		texts, parts := g.texts()
		totals, totalParts := g.totals()
		t = t.Truncate(time.Millisecond)
		return declared{Tags: texts, Totals: totals, Queue: texts, Names: texts, Counts: []int{int(int32(n))}, Date: t, Count: int(n), Status: state},
			group("Declared", "tags", group("HashSet", parts...), "totals", group("TreeMap", totalParts...), "queue", group("LinkedList", parts...),
				"names", group("String[]", parts...), fmt.Sprintf("counts (int[] %d) count %dL", int32(n), n), "date", instant("Date", t), "status", stateText)
	case 4:
		padding := strings.Repeat("x", pick(g, 0, 300, 2100)) // across the sizes of block
		return &packed{Label: a, count: int32(n), note: padding + b, payload: inner},
			fmt.Sprintf(`(Packed label %s count %d note "%s%s payload %s)`, aText, int32(n), padding, bText[1:], innerText)
	case 5:
		return external{payload: inner, stamp: n}, fmt.Sprintf("(External payload %s stamp %dL)", innerText, n)
	case 6:
		shared, name := &item{Sku: a, Quantity: int(int32(n)), Cents: n}, g.name()
		return holder{Value: shared, Other: []any{inner, shared}},
			fmt.Sprintf("(Holder value (Item %s sku %s quantity %d cents %dL) other (ArrayList %s %[1]s))", name, aText, int32(n), n, innerText)
	}
	return g.graph(nil, map[*node]string{}, new([]*node), 2)
}

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("#n", g.names)
}

// graph returns a tree whose nodes also point at their parent and at any node begun so far.
func (g *generator) graph(parent *node, names map[*node]string, begun *[]*node, depth int) (*node, string) {
	text, description := g.text()
	n := &node{Name: text, Parent: parent}
	names[nil], names[n], *begun = "null", g.name(), append(*begun, n)
	n.Next = pick(g, *begun...)
	var parts []string
	for range g.IntN(depth + 1) {
		child, part := g.graph(n, names, begun, depth-1)
		n.Children, parts = append(n.Children, child), append(parts, part)
	}
	return n, group("Node", names[n], "name", description, "parent", names[parent], "next", names[n.Next], "children", group("ArrayList", parts...))
}

func (g *generator) value(depth int) (any, string) {
	switch n := g.IntN(10); {
	case depth == 0 || n < 3:
		return g.leaf()
	case n == 3:
		return g.taggedLeaf()
	case n == 4:
		return g.taggedCollection()
	case n < 8:
		return g.collection(depth)
	}
	return g.object(depth)
}
