package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleSplit() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Split(x, []bool{true, false, false, true}))
	// Output: [[1 2] [6]] [[3 4 5] []]
}

func ExampleMerge() {
	fmt.Println(ops.Merge([]bool{true, false, true}, ragged.Of([]int{1, 2}), ragged.Of([]int{9})))
	// Output: [1 9 2]
}

func ExampleCond() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	double := func(x *ragged.Tensor) *ragged.Tensor { return ops.Mul(x, 2) }
	fmt.Println(ops.Cond([]bool{true, false, false, true}, x, double, ops.Reverse))
	// Output: [[2 4] [5 4 3] [] [12]]
}
