package slab

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlabHandsOutZeroedElementsOnce(t *testing.T) {
	var s Slab[int]
	random := rand.New(rand.NewPCG(1, 2))
	for _, total := range []int{3, 5000, 10, 5000, 5000, 20000} {
		for s.Used() < total {
			one, some := s.One(0), s.Take(random.IntN(40), 4)
			if *one != 0 || slices.ContainsFunc(some, func(n int) bool { return n != 0 }) || cap(some) != len(some) {
				t.Fatalf("got %d and %v with room for %d", *one, some, cap(some))
			}
			*one = 1
			for i := range some {
				some[i] = 1
			}
		}
		s.Recycle()
	}
}

func TestSlabStopsAllocating(t *testing.T) {
	var s Slab[int]
	job := func() {
		for range 10000 {
			s.One(4)
		}
		s.Recycle()
	}
	job()
	if n := testing.AllocsPerRun(3, job); n != 0 {
		t.Errorf("got %v allocations from the third job on", n)
	}
}

func TestDemandLetsGoOfIdleMemory(t *testing.T) {
	var d Demand
	for i := range 100 {
		if !d.Keep([]int{8 << 20, 100, 100}[i%3]) {
			t.Fatal("memory in regular use was dropped")
		}
	}
	kept := 0
	for kept < 100 && d.Keep(100) {
		kept++
	}
	if kept != 15 {
		t.Errorf("it was kept for %d small jobs, want 15", kept)
	}
}

func TestMemoAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for keys := 1; keys < 30; keys++ {
		var memo Memo[int, int]
		want := map[int]int{}
		for step := range 100 {
			key := random.IntN(keys)
			value, known := want[key]
			if got, ok := memo.Get(key); got != value || ok != known || memo.Set(key, step) == known {
				t.Fatalf("%d keys, step %d: got %d, %v, want %d, %v", keys, step, got, ok, value, known)
			}
			if want[key] = step; step == keys%7 {
				memo.Expect(keys % 12)
			}
		}
	}
}
