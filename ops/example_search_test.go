package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleAny() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Any(ops.Greater(x, 4), 0))
	// Output: [false true false true]
}

func ExampleAll() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.All(ops.Greater(x, 2), 0))
	// Output: [false true true true]
}

func ExampleArgMax() {
	x := ragged.Of([][]int{{3, 1, 3}, {}, {5, 4}})
	fmt.Println(ops.ArgMax(x, 0))
	// Output: [0 null 0]
}

func ExampleArgMin() {
	x := ragged.Of([][]int{{3, 1, 3}, {}, {5, 4}})
	fmt.Println(ops.ArgMin(x, 0))
	// Output: [1 null 1]
}

func ExampleMax_whole() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Max(x, ops.Whole))
	// Output: 6
}

func ExampleSum_columns() {
	x := ragged.Of([][][2]int{{{1, 2}, {3, 4}}, {{5, 6}}})
	fmt.Println(ops.Sum(x, ops.Columns))
	// Output: [[3 7] [11]]
}

func ExampleCumSum() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.CumSum(x, 0))
	fmt.Println(ops.CumSum(x, ops.Whole))
	// Output:
	// [[1 3] [3 7 12] [] [6]]
	// [[1 3] [6 10 15] [] [21]]
}

func ExampleLogSoftmax() {
	logits := ragged.Of([][2]float32{{0, 0}, {1000, 0}})
	fmt.Println(ops.LogSoftmax(logits, ops.Columns))
	// Output: [[-0.6931472 -0.6931472] [0 -1000]]
}
