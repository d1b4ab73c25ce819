package javaser_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/springsessiongo/spring-session-go/internal/jdk"
	"github.com/springsessiongo/spring-session-go/internal/mapping"
	"github.com/springsessiongo/spring-session-go/internal/view"
	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
	"github.com/springsessiongo/spring-session-go/javaser/stream"
)

// indirect hides the methods of view.Direct.
type indirect struct{ view.Format }

type (
	mixed struct {
		_ java.Class `java:"Mixed,uid=1"`
		bean
		Count int
		Wide  int `java:",class=long"`
		Tags  []string
		Next  *mixed
	}
	subBean struct {
		_ java.Class `java:"SubBean,uid=1"`
		bean
		Count int
		Label label
	}
	label  string
	hollow struct {
		_ java.Class `java:"Hollow,uid=1"`
	}
	holder struct {
		_      java.Class `java:"Holder,uid=1"`
		Beans  []bean     `java:",class=[LGrammar$Bean;"`
		Boxed  []bean     `java:",class=[Ljava.util.concurrent.atomic.AtomicReference;"`
		Texts  []string   `java:",class=[Ljava.lang.String;"`
		Chars  []string   `java:",class=[C"`
		Triple [3]bean
		Longs  []int64 `java:",class=[J"`
		Ints   []int64 `java:",class=[I"`
		Sorted []int   `java:",class=java.util.TreeSet"`
	}
)

// subBeans returns n beans, with odd in the last place but one.
func subBeans(n int, odd subBean) []subBean {
	list := make([]subBean, n)
	for i := range list {
		list[i] = subBean{bean: bean{ID: int64(-i), Quantity: int32(-i), Price: float64(i) / 3, Active: i%2 == 0, Name: fmt.Sprint("é", i)}, Count: -i, Label: "x"}
	}
	list[n-2] = odd
	return list
}

// checkDirect compares writing v, and reading it into several types, with and without the fast paths.
func checkDirect(t *testing.T, name string, v any, limits mapping.Limits) {
	t.Helper()
	f := jdk.New(stream.Limits{})
	defer f.Release()
	root, err := mapping.Encode(f, v, limits)
	wantRoot, wantErr := mapping.Encode(indirect{f}, v, limits)
	data, _ := f.Raw(root)
	want, _ := f.Raw(wantRoot)
	// The budget may run out a field earlier or later.
	if fmt.Sprint(err) != fmt.Sprint(wantErr) && (!errors.Is(err, stream.ErrLimit) || !errors.Is(wantErr, stream.ErrLimit)) || !bytes.Equal(data, want) {
		t.Errorf("writing %s: got the error %v or other bytes, want %v", name, err, wantErr)
	}
	if err != nil {
		return
	}
	for _, target := range []any{v, map[string]string{}, []string{}, []int64{}, []int{}, []bean{}, []struct{ ID, Quantity int8 }{}, []struct{ Quantity int64 }{}} {
		got, want := reflect.New(reflect.TypeOf(target)).Interface(), reflect.New(reflect.TypeOf(target)).Interface()
		err, wantErr := javaser.Unmarshal(data, got), mapping.Decode(indirect{f}, root, want, mapping.Limits{MaxDepth: 100})
		// NaN equals itself only in print.
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) && fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("reading %s into %T: got the error %v or another value, want %v", name, target, err, wantErr)
		}
	}
}

func TestDirectPathsAgreeWithTheGeneralOnes(t *testing.T) {
	beans := []bean{{ID: 1}, {Name: "b"}, {Active: true}}
	for i, v := range []any{
		decode[[]bean](t, sample(t, "../stream/testdata/beans")),
		decode[map[string]string](t, sample(t, "../stream/testdata/map")),
		[]mixed{{}, {bean: bean{ID: -1, Quantity: -2, Price: -0.5, Active: true, Name: "é😀\x00"}, Count: -3, Wide: -4, Tags: []string{"a"}, Next: &mixed{}}},
		[]any{bean{}, nil, bean{Price: math.Inf(1)}, grant{}},
		[]any{bean{}, bean{ID: 1}, subBean{}, bean{}},
		[]any{"a", "b", nil, "c", 1},
		[]mixed{{}, {Count: math.MaxInt}},
		[]bean{{}, {Name: "\xFF"}},
		[]hollow{{}, {}, {}},
		[3]bean(beans),
		subBeans(2, subBean{}),
		subBeans(129, subBean{}),
		subBeans(130, subBean{Label: "😀\x00"}),
		subBeans(300, subBean{bean: bean{Price: math.Float64frombits(0xFFF8000000000123)}}),
		subBeans(300, subBean{Count: math.MinInt}),
		subBeans(300, subBean{Label: "\xFF"}),
		holder{Beans: beans, Boxed: beans, Texts: []string{"a", "b"}, Chars: []string{"a", "b"}, Triple: [3]bean(beans)},
		holder{Longs: []int64{1, -2, 3}, Ints: []int64{1, -2, 3}, Sorted: []int{3, -1, 2}},
		[]int64{1, math.MinInt64, 0}, []int32{1, -1}, []int{1, -1, math.MaxInt, 2}, []bool{true, false, true},
		[]float64{1, -0.5, math.Float64frombits(0xFFF8000000000123), 2}, []any{int64(1), int64(2), int32(-3), nil, int64(4)},
		java.Set[int]{1, 2, 1}, java.Set[int]{3, 2, 1},
		strings.Split(strings.Repeat("a,é,,", 100), ","),
		[]label{"a", "b", "\xFF"},
		java.Set[string]{"b", "a", "b"},
		map[string]string{},
		map[string]string{"Aa": "é", "BB": "", "C#": "\x00", "é": "a"},
		map[string]string{"a": "\xFF"},
		map[string]any{"a": "b", "c": nil},
	} {
		checkDirect(t, fmt.Sprint("value ", i), v, mapping.Limits{MaxDepth: 100, Size: 1 << 20})
	}
}

func TestDirectPathsStopAtTheSameLimits(t *testing.T) {
	for i, v := range []any{subBeans(4, subBean{}), []int{1, 2, 3, 4}, []string{"a", "bcd", "efghi"}, map[string]string{"a": "bcd", "ef": "g"}} {
		for size := range 60 {
			checkDirect(t, fmt.Sprint("value ", i, " within ", size), v, mapping.Limits{MaxDepth: 1 + size%3, Size: size})
			checkDirect(t, fmt.Sprint("value ", i, " within ", size), v, mapping.Limits{MaxDepth: 9, Size: size})
		}
	}
}
