package ragged_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleDiff_order() {
	a, b := ragged.Of([]string{"x", "y", "z"}), ragged.Of([]string{"y", "x", "z"})
	fmt.Println(ragged.Diff(a, b))
	// Output:
	// the same items in another order: b is a gathered at [1 0 2]
	// [0]: a is "x", b is "y"
	// [1]: a is "y", b is "x"
}

type track struct {
	id   int
	hits []float64
}

func TestDiffNamesPlaces(t *testing.T) {
	nan, minusZero := math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		a, b any
		want string
	}{
		{[]float64{nan, 0}, []float64{-nan, minusZero}, ""},
		{[]*int{new(1)}, []int{1}, ""},
		{[]*int{nil}, []int{0}, "[0]: a is null, b is 0"},
		{[]*int{nil, new(1)}, []*int{nil, new(2)}, "[1]: a is 1, b is 2"},
		{[]int{1}, []int32{1}, "a is 1 × int64, b is 1 × int32"},
		{[]int{1}, 1, "a is 1 × int64, b is int64"},
		{[][]int{{1, 2}, {3}}, [][]int{{1}, {2, 4}}, "[0]: a has 2 items, b has 1\n[1]: a has 1 item, b has 2\n[1][0]: a is 3, b is 2"},
		{[]int{1, 1, 2}, []int{1, 2, 2}, "[1]: a is 1, b is 2"},
		{[]string{"ab", "c"}, []string{"a", "bc"}, `[0]: a is "ab", b is "a"` + "\n" + `[1]: a is "c", b is "bc"`},
		{[]any{nil, "a"}, []string{"", "a"}, `[0]: a is null, b is ""`},
		{[]any{nil, []int{1}}, [][]int{{}, {1}}, "[0]: a is null, b is []"},
		{[]track{{}, {id: 1}}, []track{{}, {}}, "[1].id: a is 1, b is 0"},
		{ragged.Bundle("w", []int{1}), ragged.Bundle("w", []int{2}), ".w[0]: a is 1, b is 2"},
	} {
		a, b := ragged.Of(c.a), ragged.Of(c.b)
		if got := ragged.Diff(a, b); got != c.want || ragged.Equal(a, b) != (c.want == "") {
			t.Errorf("Diff(%v, %v) is %q, want %q", a, b, got, c.want)
		}
	}
}

func TestDiffRecognisesTheUsualBugs(t *testing.T) {
	const reordered, rows = "the same items in another order: b is a gathered at ", "the same rows, but "
	x, books := [][]int{{1, 2}, {3, 4, 5}, {}, {6}}, [][][]int{{{1, 2}, {3}}, {{4}}}
	for _, c := range []struct {
		a, b any
		want string
	}{
		{x, [][]int{{3, 4, 5}, {1, 2}, {6}, {}}, reordered + "[1 0 3 2]; b is longest first, as ops.Reorder leaves it: is an ops.Restore missing?"},
		{[]int{1, 2, 3}, []int{3, 2, 1}, reordered + "[2 1 0], which is backwards"},
		{[]int{7, 7, 8, 7}, []int{7, 8, 7, 7}, reordered + "[0 2 1 3]"},
		{[]any{nil, math.NaN(), 0.0}, []any{math.NaN(), math.Copysign(0, -1), nil}, reordered + "[1 2 0]"},
		{append(make([]int, 100), 1, 2), append(make([]int, 100), 2, 1), reordered + "[0 … 99 101 100]"},
		{x, [][]int{{1, 2}, {5, 3, 4}, {}, {6}}, "the same entries in another order within the sequences of level 0: b's sequence 1 is a's gathered at [2 0 1]"},
		{x, [][]int{{1, 2}, {3, 4, 5}, {6}}, "an item is missing: b is a without item 2"},
		{[]int{1}, []int{1, 2}, "an item is missing: a is b without item 1"},
		{x, [][]int{{1}, {2, 3, 4, 5}, {}, {6}}, rows + "a boundary has moved: sequence 0 of level 0 ends at offset 2 in a and 1 in b"},
		{x, [][]int{{1}, {2, 3, 4}, {}, {5, 6}}, rows + "3 boundaries have moved by -1: sequence 0 of level 0 ends at offset 2 in a and 1 in b"},
		{books, [][][]int{{{1}, {2, 3}}, {{4}}}, rows + "a boundary has moved: sequence 0 of level 1 ends at offset 2 in a and 1 in b"},
		{x, [][]int{{1, 2}, {3, 4, 5, 6}}, "the same rows, grouped differently: level 0 has 4 sequences in a and 2 in b, and they first differ at offset 5, in sequence 1"},
		{books, [][]int{{1, 2}, {3}, {4}}, "a level is missing: b is ops.Flatten(a, 0)"},
		{[][]int{{1, 2, 3}, {4}}, books, "a level is missing: a is ops.Flatten(b, 1)"},
		{books, []int{1, 2, 3, 4}, "a level is missing: the same rows lie under 2 levels in a and 0 in b"},
		{[]track{{1, []float64{1, 2}}, {2, nil}}, []track{{1, []float64{1}}, {2, []float64{2}}},
			"in field hits, " + rows + "a boundary has moved: sequence 0 of level 0 ends at offset 2 in a and 1 in b"},
		{ragged.Bundle("w", []int{1, 2}), ragged.Bundle("w", []int{2, 1}), "in field w, " + reordered + "[1 0]"},
	} {
		a, b := ragged.Of(c.a), ragged.Of(c.b)
		if first, rest, _ := strings.Cut(ragged.Diff(a, b), "\n"); first != c.want || rest == "" || ragged.Equal(a, b) {
			t.Errorf("Diff(%v, %v) is\n%s\n%s\nwant first\n%s", a, b, first, rest, c.want)
		}
	}
}

// million returns a million sequences of ten rows, after a change to their rows or lengths.
func million(change func(rows []float32, lengths []int)) *ragged.Tensor {
	rows, lengths := make([]float32, 1e7), slices.Repeat([]int{10}, 1e6)
	for i := range rows {
		rows[i] = float32(i)
	}
	change(rows, lengths)
	return ragged.FromLengths(rows, lengths)
}

func TestEqualReadsToTheEndWithoutCopying(t *testing.T) {
	a, b := million(func([]float32, []int) {}), million(func(rows []float32, _ []int) { rows[len(rows)-1]++ })
	if allocations := testing.AllocsPerRun(1, func() {
		if ragged.Equal(a, b) {
			t.Error("the last row was not compared")
		}
	}); allocations > 30 {
		t.Errorf("%g allocations", allocations)
	}
}

func BenchmarkCompare(b *testing.B) {
	x, same := million(func([]float32, []int) {}), million(func([]float32, []int) {})
	moved := million(func(_ []float32, lengths []int) { lengths[9e5]++; lengths[9e5+1]-- })
	b.Run("Equal", func(b *testing.B) {
		for b.Loop() {
			ragged.Equal(x, same)
		}
	})
	b.Run("Diff", func(b *testing.B) {
		for b.Loop() {
			ragged.Diff(x, moved)
		}
	})
}
