package mapping_test

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/springsessiongo/spring-session-go/javaser"
	"github.com/springsessiongo/spring-session-go/javaser/java"
)

// The whole classes, as Java has them.
type (
	item struct {
		_     java.Class `java:"shop.Item,uid=1"`
		SKU   string
		Count int32
		Price int64
	}
	address struct {
		_            java.Class `java:"shop.Address,uid=2"`
		City, Street string
	}
	cart struct {
		_                 java.Class `java:"shop.Cart,uid=3"`
		Owner             *string
		Items             []item
		Billing, Shipping *address
		Notes             map[string]item
	}
)

// What a Go service might name of them.
type (
	line struct {
		SKU   string
		Count int
	}
	keyedLine struct {
		SKU   string `java:",key"`
		Count int
	}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func decode[T any](data []byte) (v T) {
	if err := javaser.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

// edit stores whole, reads it as a Part, changes that, and reads the result whole.
func edit[Part, Whole any](whole Whole, change func(*Part)) (result Whole, err error) {
	stored := must(javaser.Marshal(whole))
	part := decode[Part](stored)
	change(&part)
	edited, err := javaser.Edit(stored, &part)
	if err != nil {
		return result, err
	}
	return decode[Whole](edited), nil
}

func items(skus string) []item {
	var result []item
	for _, sku := range skus {
		result = append(result, item{SKU: string(sku), Count: 1, Price: int64(sku)})
	}
	return result
}

func counted(list []item, counts ...int32) []item {
	for i, n := range counts {
		list[i].Count = n
	}
	return list
}

func TestElementsKeepTheirOwnUnnamedFields(t *testing.T) {
	for name, tc := range map[string]struct {
		lines   []line
		want    []item
		needKey bool
	}{
		"change one":              {[]line{{"a", 1}, {"b", 5}, {"c", 1}}, counted(items("abc"), 1, 5), false},
		"change all":              {[]line{{"a", 2}, {"b", 3}, {"c", 4}}, counted(items("abc"), 2, 3, 4), false},
		"remove the first":        {[]line{{"b", 1}, {"c", 1}}, items("bc"), false},
		"reorder":                 {[]line{{"c", 1}, {"a", 1}, {"b", 1}}, items("cab"), false},
		"remove and change":       {[]line{{"b", 5}, {"c", 1}}, counted(items("bc"), 5), true},
		"reorder and change all":  {[]line{{"c", 2}, {"a", 3}, {"b", 4}}, counted(items("cab"), 2, 3, 4), true},
		"reorder and change some": {[]line{{"b", 2}, {"a", 1}, {"c", 1}}, counted(items("bac"), 2), true},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := edit(items("abc"), func(lines *[]line) { *lines = tc.lines })
			if tc.needKey && (err == nil || !strings.Contains(err.Error(), ",key")) || !tc.needKey && !slices.Equal(got, tc.want) {
				t.Errorf("without a key: %v, %v", got, err)
			}
			got, err = edit(items("abc"), func(lines *[]keyedLine) {
				*lines = nil
				for _, l := range tc.lines {
					*lines = append(*lines, keyedLine(l))
				}
			})
			if !slices.Equal(got, tc.want) {
				t.Errorf("with a key: %v, %v", got, err)
			}
		})
	}
}

func TestNoEditOfAListMixesUpElements(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const skus = "abcde"
		kept := rapid.SliceOfNDistinct(rapid.RuneFrom([]rune(skus)), 0, len(skus), rapid.ID).Draw(t, "kept")
		want := items(string(kept))
		var lines []line
		for i := range want {
			want[i].Count = rapid.Int32Range(1, 3).Draw(t, "count")
			lines = append(lines, line{want[i].SKU, int(want[i].Count)})
		}
		if got, err := edit(items(skus), func(l *[]line) { *l = lines }); err == nil && !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRemovingOneOfTwoLookAlikesIsRefused(t *testing.T) {
	if got, err := edit(items("ab"), func(l *[]struct{ Count int }) { *l = (*l)[1:] }); err == nil {
		t.Errorf("got %v", got)
	}
}

func TestANewElementNeedsAllFieldsOrAClass(t *testing.T) {
	type full struct {
		SKU          string
		Count, Price int
	}
	got, err := edit(items("a"), func(l *[]full) { *l = append(*l, full{"b", 1, 'b'}) })
	if !slices.Equal(got, items("ab")) {
		t.Errorf("with all fields: %v, %v", got, err)
	}
	if _, err := edit(items("a"), func(l *[]line) { *l = append(*l, line{"b", 1}) }); err == nil || !strings.Contains(err.Error(), "java.Class") {
		t.Errorf("with some fields: %v", err)
	}
}

func TestNewElementsTakeTheirNeighboursClass(t *testing.T) {
	got := must(edit(any([]int64{1}), func(l *[]int) { *l = append(*l, 2) }))
	if want := []any{int64(1), int64(2)}; !reflect.DeepEqual(got, want) {
		t.Errorf("list = %#v", got)
	}
	got = must(edit(any(map[string]any{"role": java.Enum{Class: "shop.Role", Name: "ADMIN"}}), func(m *map[string]any) { (*m)["name"] = "ann" }))
	if name := got.(map[string]any)["name"]; name != "ann" {
		t.Errorf("a string beside an enum became %#v", name)
	}
}

func TestMapValuesArePairedByKey(t *testing.T) {
	whole := cart{Notes: map[string]item{"x": items("a")[0], "y": items("b")[0]}}
	got := must(edit(whole, func(c *struct{ Notes map[string]line }) { c.Notes = map[string]line{"y": {"b", 7}} }))
	if len(got.Notes) != 1 || got.Notes["y"] != counted(items("b"), 7)[0] {
		t.Errorf("notes = %v", got.Notes)
	}
}

func TestASharedObjectChangesOnlyWhereGoChangedIt(t *testing.T) {
	type city struct{ City string }
	home := &address{City: "Oslo", Street: "Main"}
	whole := cart{Billing: home, Shipping: home}
	for name, got := range map[string]cart{
		"the other is not named": must(edit(whole, func(c *struct{ Billing city }) { c.Billing.City = "Rome" })),
		"the other is a copy":    must(edit(whole, func(c *struct{ Billing, Shipping city }) { c.Billing.City = "Rome" })),
	} {
		if *got.Billing != (address{City: "Rome", Street: "Main"}) || *got.Shipping != *home {
			t.Errorf("%s: billing %v, shipping %v", name, got.Billing, got.Shipping)
		}
	}
	got := must(edit(whole, func(c *struct{ Billing, Shipping *city }) { c.Billing.City = "Rome" }))
	if got.Billing != got.Shipping || got.Shipping.City != "Rome" {
		t.Errorf("through one pointer: billing %v, shipping %v", got.Billing, got.Shipping)
	}
}

type node struct {
	_        java.Class `java:"shop.Node,uid=4"`
	Name     string
	Parent   *node
	Children []*node
}

func TestChildrenPointBackAtTheEditedParent(t *testing.T) {
	root := &node{Name: "root"}
	child := &node{Name: "child", Parent: root}
	root.Children, child.Children = []*node{child}, []*node{{Name: "leaf", Parent: child}}
	type named struct {
		Name     string
		Children []named
	}
	for name, got := range map[string]*node{
		"parents are not named": must(edit(root, func(n *named) { n.Children[0].Name = "new" })),
		"parents are named":     must(edit(root, func(n **node) { (*n).Children[0].Name = "new" })),
		"untyped": must(edit(root, func(n *any) {
			(*n).(*java.Object).Fields["children"].([]any)[0].(*java.Object).Fields["name"] = "new"
		})),
	} {
		if child := got.Children[0]; child.Name != "new" || child.Parent != got || child.Children[0].Parent != child {
			t.Errorf("%s: the cycle is broken", name)
		}
	}
}

func TestAnUnchangedValueKeepsItsBytes(t *testing.T) {
	stored := must(javaser.Marshal(cart{Items: items("ab"), Notes: map[string]item{"x": {}}}))
	type part struct {
		Owner   string // null
		Items   []line
		Billing struct{ City string } // null
		Absent  int
	}
	for _, v := range []any{decode[part](stored), decode[any](stored), decode[map[string]any](stored), decode[java.Raw](stored)} {
		if got, err := javaser.Edit(stored, v); !bytes.Equal(got, stored) {
			t.Errorf("%T: bytes differ; error %v", v, err)
		}
	}
}

func TestAnEditThatWouldLoseOrBreakSomethingNamesThePlace(t *testing.T) {
	stored := must(javaser.Marshal(cart{Items: items("ab")}))
	type count[T any] struct{ Count T }
	for name, tc := range map[string]struct {
		v           any
		path, class string
	}{
		"too large":       {struct{ Items []count[int64] }{[]count[int64]{{1}, {1 << 40}}}, "items[1].count", "int"},
		"null primitive":  {struct{ Items []count[*int] }{[]count[*int]{{new(1)}, {nil}}}, "items[1]", "shop.Item"},
		"another kind":    {struct{ Items string }{"s3cret"}, "items", "java.util.ArrayList"},
		"no such field":   {struct{ Owner, Coupon string }{"", "s3cret"}, "", "shop.Cart"},
		"another class":   {address{City: "s3cret"}, "", "shop.Cart"},
		"no class at all": {struct{ Billing struct{ City string } }{struct{ City string }{"s3cret"}}, "billing", ""},
	} {
		_, err := javaser.Edit(stored, tc.v)
		te, ok := errors.AsType[*javaser.TypeError](err)
		if !ok || te.Path != tc.path || !strings.Contains(strings.ToLower(te.Class), strings.ToLower(tc.class)) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
