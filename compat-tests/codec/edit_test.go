package codec

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// An edit turns the value that Java wrote for before into one that Java takes for after.
type edit struct {
	before, after string
	apply         func(stored []byte) ([]byte, error)
}

// through reads a T, checks that storing it gives the same bytes, and then stores it with a change.
func through[T any](change func(*T)) func([]byte) ([]byte, error) {
	return func(stored []byte) ([]byte, error) {
		var v T
		if err := javaser.Unmarshal(stored, &v); err != nil {
			return nil, err
		}
		if same, err := javaser.Edit(stored, &v); err != nil || !bytes.Equal(same, stored) {
			return nil, errors.Join(errors.New("without a change, the bytes do not stay the same"), err)
		}
		change(&v)
		return javaser.Edit(stored, &v)
	}
}

// both makes the change to a whole value, and to one field of an object whose other field Go does not name.
func both[T any](before, after string, change func(*T)) []edit {
	const held = `(Holder value %s other (Member id 7L Entity.name "row" name "Ada" level 2))`
	return []edit{
		{before, after, through(change)},
		{fmt.Sprintf(held, before), fmt.Sprintf(held, after), through(func(h *struct{ Value T }) { change(&h.Value) })},
	}
}

func becomes[T any](before, after string, v T) []edit {
	return both(before, after, func(old *T) { *old = v })
}

// Two keys whose order in Java, by UTF-16 units, is the opposite of Go's.
const high, astral, highText, astralText = "\uffee", "😀", `"%ffee"`, `"%d83d%de00"`

func collectionEdits(t *testing.T) (edits []edit) {
	for _, v := range catalogue(t) {
		family, _, _ := strings.Cut(v.name, ".")
		kind, _, _ := strings.Cut(strings.TrimPrefix(v.description, "("), " ")
		switch before := v.description; family {
		case "list", "set":
			edits = slices.Concat(edits,
				both(before, group(kind, `"d" "b" "C"`, highText, astralText, `"a"`), func(s *[]string) { *s = append(*s, "C", high, astral, "a") }),
				both(before, group(kind, `"b"`), func(s *map[string]struct{}) { delete(*s, "d") }),
				both(before, group(kind, `"a" "b"`), func(s *[]any) { (*s)[slices.Index(*s, any("d"))] = "a" }),
				becomes(before, group(kind), []string{}))
		case "map":
			edits = slices.Concat(edits,
				both(before, group(kind, `"d" 1L "b" 2L "C" 3L`), func(m *map[string]int) { (*m)["C"] = 3 }),
				both(before, group(kind, `"d" 1L "b" 2L`, highText, "3L", astralText, "4L"), func(m *java.Map) {
					*m = append(*m, java.Entry{Key: high, Value: int64(3)}, java.Entry{Key: astral, Value: int64(4)})
				}),
				both(before, group(kind, `"b" 2L`), func(m *map[string]any) { delete(*m, "d") }),
				both(before, group(kind, `"d" 1L "b" 9L`), func(m *struct{ B int }) { m.B = 9 }),
				becomes(before, group(kind), map[string]int{}))
		}
	}
	return slices.Concat(edits,
		becomes(`(singletonList "b")`, `(singletonList "c")`, []string{"c"}),
		becomes(`(singleton "b")`, `(singleton "c")`, []string{"c"}),
		becomes(`(singletonMap "b" 2L)`, `(singletonMap "b" 3L)`, map[string]int{"b": 3}),
		// These classes cannot grow, so an unmodifiable collection of their kind takes their place.
		becomes(`(singletonList "b")`, `(unmodifiableList "b" "c")`, []string{"b", "c"}),
		becomes(`(emptyList)`, `(unmodifiableList "c")`, []string{"c"}),
		becomes(`(emptySet)`, `(unmodifiableLinkedSet "c")`, []string{"c"}),
		becomes(`(emptyMap)`, `(unmodifiableMap "c" 1)`, map[string]int{"c": 1}),
		becomes(`(EnumSet (Status "SHIPPED"))`, `(EnumSet (Status "NEW") (Status "SHIPPED"))`, []string{"SHIPPED", "NEW"}),
		becomes(`(EnumSet)`, `(EnumSet (Status "NEW"))`, []string{"NEW"}),
		both(`(EnumMap (Status "PAID") 1L)`, `(EnumMap (Status "PAID") 1L (Status "NEW") 2L)`, func(m *map[string]int) { (*m)["NEW"] = 2 }),
		both(`(TreeMap 10 "a" 9 "b")`, `(TreeMap 10 "a" 9 "b" -1 "c" 100 "d")`, func(m *map[int]string) { (*m)[-1], (*m)[100] = "c", "d" }),
		both(`(TreeSet 5L)`, `(TreeSet 5L -3L 40L)`, func(s *[]int) { *s = append(*s, 40, -3) }),
		both(`(HashMap null 1 "" 2)`, `(HashMap null 3 "" 2)`, func(m *map[any]int) { (*m)[nil] = 3 }),
		both(`(HashMap (Point 1 2) "a")`, `(HashMap (Point 1 2) "a" (Point 3 4) "b")`, func(m *map[struct{ X, Y int }]string) { (*m)[struct{ X, Y int }{3, 4}] = "b" }),
		becomes(`(boolean[])`, `(boolean[] (Boolean "true"))`, []bool{true}),
		becomes(`(char[] (Character "97"))`, `(char[] (Character "97") (Character "98"))`, []java.Char{'a', 'b'}),
		becomes(`(short[])`, `(short[] (Short "-1"))`, []int{-1}),
		becomes(`(long[] 1L)`, `(long[] 1L 2L)`, []int{1, 2}),
		becomes(`(float[])`, `(float[] (Float "0.5"))`, []float64{0.5}),
		becomes(`(double[] (Double "1"))`, `(double[])`, []float64{}),
		becomes(`(int[][] (int[] 1) null)`, `(int[][] (int[] 1 2) null (int[] 3))`, [][]int{{1, 2}, nil, {3}}),
	)
}

func leafEdits() (edits []edit) {
	// Every class that has a text form can be changed through a string.
	for _, c := range [][3]string{
		{"StringBuilder", "a", "bc"}, {"StringBuffer", "a", "bc"}, {"Class", "java.lang.String", "java.lang.Long"},
		{"UUID", "00112233-4455-6677-8899-aabbccddeeff", "ffeeddcc-bbaa-9988-7766-554433221100"},
		{"BigDecimal", "1.50", "-2.250"}, {"Locale", "zh-Hant-TW", "en-GB"}, {"URI", "urn:a:b", "/c?d"},
		{"URL", "https://shop.example:8443/a?b#c", "http://other.example/d"}, {"Duration", "PT1S", "PT-0.25S"},
		{"LocalDate", "2024-02-29", "1999-12-31"}, {"LocalTime", "04:05:06", "23:00"}, {"LocalDateTime", "2024-02-29T04:00", "2025-01-01T00:00:01"},
		{"ZonedDateTime", "2024-10-27T02:30+01:00[Europe/Paris]", "2024-10-27T02:30+02:00[Europe/Paris]"},
		{"OffsetDateTime", "2024-02-29T04:00+05:45", "2024-02-29T05:00-01:00"}, {"OffsetTime", "04:05+02:00", "06:00Z"},
		{"ZoneId", "Europe/Paris", "Asia/Tokyo"}, {"ZoneId", "+05:30", "-00:00:07"},
		{"YearMonth", "2024-02", "2025-12"}, {"MonthDay", "--02-29", "--12-01"}, {"Period", "P1Y", "P-2M3D"},
		{"DayOfWeek", "FRIDAY", "MONDAY"}, {"Month", "MARCH", "MAY"}, {"Status", "NEW", "PAID"}, {"Shipping", "POST", "COURIER"},
	} {
		edits = append(edits, becomes(leaf(c[0], "%s", c[1]), leaf(c[0], "%s", c[2]), c[2])...)
	}
	for _, kind := range []string{"Byte", "Short", "Integer", "Long", "Float", "Double", "Character", "BigInteger", "BigDecimal", "AtomicInteger", "AtomicLong", "Year"} {
		edits = append(edits, both(leaf(kind, "41"), leaf(kind, "42"), func(n *int) { *n++ })...)
	}
	for _, kind := range []string{"Boolean", "AtomicBoolean"} {
		edits = append(edits, becomes(leaf(kind, "true"), leaf(kind, "false"), false)...)
	}
	for _, kind := range []string{"Date", "Timestamp", "sql.Date", "sql.Time", "Instant", "OffsetDateTime", "ZonedDateTime"} {
		edits = append(edits, both(leaf(kind, "1970-01-01T00:00:00Z"), leaf(kind, "1969-12-31T23:59:58.5Z"), func(t *time.Time) { *t = t.Add(-1500 * time.Millisecond) })...)
	}
	return slices.Concat(edits,
		becomes(`"a"`, `"%d800"`, "\xed\xa0\x80"),
		both(`(bytes "01")`, `(bytes "01ff")`, func(b *[]byte) { *b = append(*b, 255) }),
		both(`(BigInteger "1")`, `(BigInteger "18446744073709551616")`, func(n *big.Int) { n.Lsh(n, 64) }),
		becomes(`(AtomicReference 1L)`, `(AtomicReference 2L)`, 2),
		both(`(ZonedDateTime "2024-03-30T12:00+01:00[Europe/Paris]")`, `(ZonedDateTime "2024-03-31T12:00+02:00[Europe/Paris]")`, func(t *time.Time) { *t = t.AddDate(0, 0, 1) }),
	)
}

// cartOf describes a Cart around the given items and coupon.
func cartOf(items, coupon string) string {
	return `(Cart owner (Member id 7L Entity.name "row" name "Ada" level 2) items (LinkedList ` + items + `) ` +
		`notes (TreeMap "visits" 3L) total (Money (BigDecimal "4.50") "EUR") coupon ` + coupon + `)`
}

type (
	cartLine struct {
		Sku      string
		Quantity int
	}
	partialCart struct {
		Items  []cartLine
		Coupon *string
	}
	partialNode struct {
		Name     string
		Children []*partialNode
	}
)

const itemA, itemB, moreOfB = `(Item sku "A" quantity 1 cents 250L)`, `(Item sku "B" quantity 2 cents 100L)`, `(Item sku "B" quantity 3 cents 100L)`

func objectEdits() []edit {
	cart := cartOf(itemA+itemB, `"SPRING"`)
	tree := func(root, child string) string {
		return `(Node #r name "` + root + `" next #r children (ArrayList (Node #c name "` + child + `" parent #r) (Node name "last" parent #r next #c)))`
	}
	return slices.Concat(
		both(cart, cartOf(itemA+moreOfB, "null"), func(c *partialCart) { c.Items[1].Quantity++; c.Coupon = nil }),
		both(cart, cartOf(itemB, `"SPRING"`), func(c *partialCart) { c.Items = c.Items[1:] }),
		both(cart, cartOf(itemB+itemA, `"SPRING"`), func(c *partialCart) { slices.Reverse(c.Items) }),
		both(cart, cartOf(itemA+itemB+`(Item sku "C")`, `"SPRING"`), func(c *struct{ Items []item }) { c.Items = append(c.Items, item{Sku: "C"}) }),
		both(cart, cartOf(itemA+itemB, `"FALL"`), func(c *map[string]any) { (*c)["coupon"] = "FALL" }),
		both(cart, cartOf(itemA+moreOfB, `"SPRING"`), func(c *java.Object) { c.Fields["items"].([]any)[1].(*java.Object).Fields["quantity"] = 3 }),
		both(cart, strings.Replace(cart, "4.50", "5.00", 1), func(c *struct{ Total struct{ Amount string } }) { c.Total.Amount = "5.00" }),
		both(cart, strings.Replace(cart, "Ada", "Bo", 1), func(c *struct{ Owner struct{ Name string } }) { c.Owner.Name = "Bo" }),
		both(cart, strings.Replace(cart, `"row"`, `"key"`, 1), func(c *struct{ Owner customer }) { c.Owner.entity.Name = "key" }),
		both(`(Primitives i 1 j 2L)`, `(Primitives i 1 j 3L b (Byte "4") boxed 5)`, func(p *struct{ J, B, Boxed int }) { p.J, p.B, p.Boxed = 3, 4, 5 }),
		// A field that was null takes the class that it declares.
		both(`(Declared)`, `(Declared tags (HashSet "a") totals (TreeMap "b" 1L) names (String[] "c") count 2L status (Status "NEW"))`, func(d *struct {
			Tags, Names []string
			Totals      map[string]int64
			Count       int
			Status      status
		}) {
			d.Tags, d.Totals, d.Names, d.Count, d.Status = []string{"a"}, map[string]int64{"b": 1}, []string{"c"}, 2, "NEW"
		}),
		both(`(Packed label "a" count 3 note "n" payload 5L)`, `(Packed label "b" count 3 note "n" payload 5L)`, func(p *struct{ Label string }) { p.Label = "b" }),
		both(`(Packed count 3 note "n" payload (TreeSet "b"))`, `(Packed count 4 note "n" payload (TreeSet "a" "b"))`, func(p *packed) { p.count, p.payload = 4, []any{"b", "a"} }),
		both(`(External payload (Point 1 2) stamp 1L)`, `(External payload (Point 1 2) stamp 2L)`, func(e *external) { e.stamp++ }),
		both(`(RuntimeException "a" (RuntimeException "cause"))`, `(RuntimeException "b" (RuntimeException "cause"))`, func(e *struct{ DetailMessage string }) { e.DetailMessage = "b" }),
		both(`(RuntimeException "a")`, `(RuntimeException "b")`, func(e *java.Throwable) { e.Message = "b" }),

		// References that Go does not name still lead to the edited object.
		both(tree("root", "child"), tree("top", "child"), func(n *struct{ Name string }) { n.Name = "top" }),
		both(tree("root", "child"), tree("root", "first"), func(n *partialNode) { n.Children[0].Name = "first" }),
		both(tree("root", "child"), tree("top", "first"), func(n **node) { (*n).Name, (*n).Children[1].Next.Name = "top", "first" }),
		both(`(ArrayList (Item #i quantity 1) #i)`, `(ArrayList (Item #i quantity 2) #i)`, func(s *[]*cartLine) { (*s)[0].Quantity++ }),
		both(`(Cart items (ArrayList (Item #i)) favourite #i)`, `(Cart items (ArrayList (Item #i)) favourite #i coupon "X")`, func(c *partialCart) { c.Coupon = new("X") }),
	)
}

func TestJavaSeesOnlyTheChangeThatGoMade(t *testing.T) {
	edits := slices.Concat(collectionEdits(t), leafEdits(), objectEdits())
	var befores []string
	for _, e := range edits {
		befores = append(befores, e.before)
	}
	var claims []claim
	for i, stored := range javaWrites(t, befores) {
		e := edits[i]
		edited, err := e.apply(stored)
		if err != nil {
			t.Errorf("from %s to %s: %v", e.before, e.after, err)
			continue
		}
		claims = append(claims, claim{"from " + e.before, e.after, edited})
	}
	javaAccepts(t, claims)
}
