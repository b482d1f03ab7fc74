package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleGather_embedding() {
	table := ragged.Of([][2]float32{{0, 1}, {10, 11}, {20, 21}})
	rows := ops.Gather(table, [][]int{{2, 0}, {1}})
	fmt.Println(rows)
	fmt.Println(ops.Sum(rows, -1))
	// Output:
	// [[[20 21] [0 1]] [[10 11]]]
	// [[20 22] [10 11]]
}

func ExampleGatherWithin() {
	x := ragged.Of([][]string{{"a", "b"}, {"c", "d", "e"}})
	fmt.Println(ops.GatherWithin(x, 0, [][]int{{1, 1}, {2, 0}}))
	fmt.Println(ops.GatherWithin(x, 0, []int{0, 2}))
	fmt.Println(ragged.Try(func() { ops.GatherWithin(x, 0, 2) }))
	// Output:
	// [["b" "b"] ["e" "c"]]
	// ["a" "e"]
	// GatherWithin: indices is 2, but x[0] has 2 items; want 0 to 1
}

func ExampleScatterWithin() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.ScatterWithin(x, 0, [][]int{{0}, {2, 1}, {}, {}}, ragged.Of([][]int{{10}, {20, 30}, {}, {}})))
	// Output: [[10 2] [3 30 20] [] [6]]
}

func ExampleScatterAddWithin() {
	tokens := ragged.Of([][]int{{0, 2, 2}, {1}})
	fmt.Println(ops.ScatterAddWithin(ops.Zeros(ragged.Int64, 2, 3), ops.Columns, tokens, ragged.Of(1)))
	// Output: [[1 0 2] [0 1 0]]
}

func ExampleSlice() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Slice(x, 0, 0, 2))
	fmt.Println(ops.Slice(x, 0, -1, nil))
	fmt.Println(ops.Slice(x, ops.Whole, 1, 3))
	// Output:
	// [[1 2] [3 4] [] [6]]
	// [[2] [5] [] [6]]
	// [[3 4 5] []]
}

func ExampleStride() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Stride(x, 0, 2))
	fmt.Println(ops.Stride(x, ops.Whole, -1))
	// Output:
	// [[1] [3 5] [] [6]]
	// [[6] [] [3 4 5] [1 2]]
}

func ExampleRepeat() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Repeat(x, 0, 2))
	fmt.Println(ops.Repeat(x, ops.Whole, []int{2, 0, 0, 1}))
	// Output:
	// [[1 1 2 2] [3 3 4 4 5 5] [] [6 6]]
	// [[1 2] [1 2] [6]]
}

func ExampleTile() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Tile(x, 0, 2))
	// Output: [[1 2 1 2] [3 4 5 3 4 5] [] [6 6]]
}

func ExampleWindows() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Windows(x, 0, 0, 2, 0))
	fmt.Println(ops.Windows(x, 0, -1, 3, nil))
	// Output:
	// [[[1 2] [2 0]] [[3 4] [4 5] [5 0]] [] [[6 0]]]
	// [[[null 1 2] [1 2 null]] [[null 3 4] [3 4 5] [4 5 null]] [] [[null 6 null]]]
}

func ExampleConcatWithin() {
	a := ragged.Of([][][2]int{{{1, 2}, {3, 4}}, {{5, 6}}})
	b := ragged.Of([][][1]int{{{7}, {8}}, {{9}}})
	fmt.Println(ops.ConcatWithin(ops.Columns, a, b))
	// Output: [[[1 2 7] [3 4 8]] [[5 6 9]]]
}

func ExampleStack() {
	a, b := ragged.Of([][]int{{1, 2}, {3}}), ragged.Of([][]int{{}, {4, 5}})
	fmt.Println(ops.Stack(ops.Whole, a, b))
	fmt.Println(ops.Stack(0, a, b))
	// Output:
	// [[[1 2] [3]] [[] [4 5]]]
	// [[[1 2] []] [[3] [4 5]]]
}
