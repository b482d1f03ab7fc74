package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleReverse() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Reverse(x))
	// Output: [[2 1] [5 4 3] [] [6]]
}

func ExampleExpand() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Expand(ragged.Of([]string{"a", "b", "c", "d"}), x))
	// Output: [["a" "a"] ["b" "b" "b"] [] ["d"]]
}

func ExampleFlatten() {
	books := ragged.Of([][][]int{{{1, 2}, {3}}, {{4}}})
	fmt.Println(ops.Flatten(books, 0))
	fmt.Println(ops.Flatten(books, 1))
	// Output:
	// [[1 2] [3] [4]]
	// [[1 2 3] [4]]
}

func ExampleConcat() {
	fmt.Println(ops.Concat(ragged.Of([][]int{{1}, {2, 3}}), ragged.Of([][]int{{4}})))
	// Output: [[1] [2 3] [4]]
}

func ExampleConcatSequences() {
	fmt.Println(ops.ConcatSequences(ragged.Of([][]int{{1}, {2, 3}}), ragged.Of([][]int{{8, 9}, {}})))
	// Output: [[1 8 9] [2 3]]
}

func ExamplePad() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Pad(x, -1))
	// Output: [[1 2 -1] [3 4 5] [-1 -1 -1] [6 -1 -1]]
}

func ExamplePadTo() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.PadTo(x, 2, nil))
	// Output: [[1 2] [3 4] [null null] [6 null]]
}

func ExampleUnpad() {
	fmt.Println(ops.Unpad(ragged.Dense([]int{1, 2, 0, 3, 0, 0}, 2, 3), []int{2, 1}))
	// Output: [[1 2] [3]]
}

func ExampleFillNull() {
	fmt.Println(ops.FillNull(ragged.Of([]any{[]any{1, nil}, nil}), 0))
	// Output: [[1 0] []]
}

func ExampleDropNull() {
	fmt.Println(ops.DropNull(ragged.Of([]any{[]any{1, nil}, nil})))
	// Output: [[1]]
}
