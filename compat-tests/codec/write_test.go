package codec

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/javaser"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random values")
	count = flag.Int("values", 1500, "how many random values to write")
)

// java8 are the JDK classes that the random values may name. Java 8 has each of them.
var java8 = strings.Fields(`
	[B [C [I [Ljava.lang.Object; [Ljava.lang.String;
	java.lang.Boolean java.lang.Byte java.lang.Character java.lang.Double java.lang.Enum java.lang.Float java.lang.Integer
	java.lang.Long java.lang.Number java.lang.Short java.lang.StringBuffer java.lang.StringBuilder
	java.math.BigDecimal java.math.BigInteger java.net.URI java.net.URL java.sql.Date java.sql.Time java.sql.Timestamp java.time.Ser
	java.util.ArrayDeque java.util.ArrayList java.util.Date java.util.HashMap java.util.HashSet java.util.Hashtable
	java.util.LinkedHashMap java.util.LinkedHashSet java.util.LinkedList java.util.Locale java.util.Properties java.util.Stack
	java.util.TreeMap java.util.TreeSet java.util.UUID java.util.Vector
	java.util.concurrent.ConcurrentHashMap java.util.concurrent.CopyOnWriteArrayList java.util.concurrent.CopyOnWriteArraySet
	java.util.concurrent.atomic.AtomicBoolean java.util.concurrent.atomic.AtomicInteger java.util.concurrent.atomic.AtomicLong`)

func randomClaims(t *testing.T, n int) []claim {
	t.Helper()
	long := strings.Repeat("x", 70_000)
	stream, err := javaser.Marshal([]string{long})
	if err != nil {
		t.Fatal(err)
	}
	claims := []claim{{"a long string", `(ArrayList "` + long + `")`, stream}}
	for i := range n {
		g := &generator{Rand: rand.New(rand.NewPCG(*seed, uint64(i)))}
		value, description := g.value(i % 4)
		stream, err := javaser.Marshal(value)
		if again, _ := javaser.Marshal(value); err != nil || !bytes.Equal(stream, again) {
			t.Errorf("value %d gives other bytes the second time, or the error %v\n\tin %.600s", i, err, description)
			continue
		}
		claims = append(claims, claim{fmt.Sprint("value ", i), description, stream})
	}
	return claims
}

func TestJavaEqualsRandomValuesThatGoWrites(t *testing.T) {
	for class := range javaAccepts(t, randomClaims(t, *count)) {
		if !strings.HasPrefix(class, shop) && !slices.Contains(java8, class) {
			t.Errorf("%s is not known to be in Java 8", class)
		}
	}
}

func TestJavaRefusesRandomValuesUnderAnotherDescription(t *testing.T) {
	claims := randomClaims(t, 200)
	var swapped []claim
	for i, c := range claims[1:] {
		if other := claims[i].description; other != c.description {
			swapped = append(swapped, claim{c.name, other, c.stream})
		}
	}
	for i, a := range javaJudges(t, swapped) {
		if a.ok {
			t.Errorf("Java takes %s for %.600s", swapped[i].name, swapped[i].description)
		}
	}
}
