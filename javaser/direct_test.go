package javaser_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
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

func TestDirectPathsAgreeWithTheGeneralOnes(t *testing.T) {
	type mixed struct {
		_ java.Class `java:"Mixed,uid=1"`
		bean
		Count int
		Wide  int `java:",class=long"`
		Tags  []string
		Next  *mixed
	}
	limits := mapping.Limits{MaxDepth: 100, Size: 1 << 20}
	for i, v := range []any{
		decode[[]bean](t, sample(t, "../stream/testdata/beans")),
		decode[map[string]string](t, sample(t, "../stream/testdata/map")),
		[]mixed{{}, {bean: bean{ID: -1, Quantity: -2, Price: -0.5, Active: true, Name: "é😀\x00"}, Count: -3, Wide: -4, Tags: []string{"a"}, Next: &mixed{}}},
		[]any{bean{}, nil, bean{Price: math.NaN()}, grant{}},
		[]mixed{{}, {Count: math.MaxInt}},
		[]bean{{}, {Name: "\xFF"}},
		map[string]string{"a": "\xFF"},
		map[string]any{"a": "b", "c": nil},
	} {
		f := jdk.New(stream.Limits{})
		data, err := javaser.Marshal(v)
		root, wantErr := mapping.Encode(indirect{f}, v, limits)
		if want, _ := f.Raw(root); fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !bytes.Equal(data, want) {
			t.Errorf("writing value %d: got the error %v or other bytes, want %v", i, err, wantErr)
		}
		if err != nil || reflect.TypeOf(v) == reflect.TypeFor[[]any]() {
			continue
		}
		for _, target := range []any{v, map[string]string{}, []struct{ ID, Quantity int8 }{}} {
			got, want := reflect.New(reflect.TypeOf(target)).Interface(), reflect.New(reflect.TypeOf(target)).Interface()
			err, wantErr := javaser.Unmarshal(data, got), mapping.Decode(indirect{f}, root, want, limits)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(got, want) {
				t.Errorf("reading value %d into %T: got the error %v or another value, want %v", i, target, err, wantErr)
			}
		}
	}
}
