package trace

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetsAgreeWithFlags(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		size := 1 + r.IntN(20_000)
		flags, sum := make([]bool, size), newTally(size)
		var union Union
		for range r.IntN(3000) {
			lo := r.IntN(size)
			s := Span{lo, min(lo+r.IntN([]int{2, 3, 70, 6000}[max(r.IntN(600)-596, size%3)]), size)}
			sum.add(s)
			union.Add(s)
			for i := s.Lo; i < s.Hi; i++ {
				flags[i] = true
			}
		}
		runsOf := func(value bool) (set Set) {
			for i, flag := range flags {
				if flag == value && (i == 0 || flags[i-1] != value) {
					set = append(set, Span{i, i})
				}
				if flag == value {
					set[len(set)-1].Hi++
				}
			}
			return set
		}
		want := runsOf(true)
		if !slices.Equal(sum.set(), want) || !slices.Equal(union.Set(), want) || !slices.Equal(want.Complement(size), runsOf(false)) {
			t.Fatalf("the sets of %d elements differ", size)
		}
		lo := r.IntN(size)
		window := Span{lo, min(lo+r.IntN(9), size)}
		if (len(want.Touching(window)) > 0) != slices.Contains(flags[window.Lo:window.Hi], true) {
			t.Fatalf("%v touches %v", window, want.Touching(window))
		}
	}
}
