package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleSub() {
	x := ragged.Of([][]float64{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Sub(10, x))
	fmt.Println(ops.Sub(x, ops.Mean(x, 0)))
	// Output:
	// [[9 8] [7 6 5] [] [4]]
	// [[-0.5 0.5] [-1 0 1] [] [0]]
}

func ExampleDiv() {
	x := ragged.Of([][]float64{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Div(x, ops.Max(x, 0)))
	fmt.Println(ops.Div([]int{7, -7}, 2))
	// Output:
	// [[0.5 1] [0.6 0.8 1] [] [1]]
	// [3 -3]
}

func ExampleMod() {
	fmt.Println(ops.Mod([]int{7, -7, 6}, 3))
	// Output: [1 -1 0]
}

func ExamplePow() {
	x := ragged.Of([][]float64{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Pow(x, 2))
	fmt.Println(ops.Pow(2, x))
	// Output:
	// [[1 4] [9 16 25] [] [36]]
	// [[2 4] [8 16 32] [] [64]]
}

func ExampleAtan2() {
	fmt.Println(ops.Atan2([]float32{0, 1}, []float32{1, 0}))
	// Output: [0 1.5707964]
}

func ExampleMaximum() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Maximum(x, 3))
	// Output: [[3 3] [3 4 5] [] [6]]
}

func ExampleMinimum() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Minimum(ops.Maximum(x, 2), 4))
	// Output: [[2 2] [3 4 4] [] [4]]
}
