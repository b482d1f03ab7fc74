package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleFirst() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.First(x))
	// Output: [1 3 null 6]
}

func ExampleLast() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Last(x))
	fmt.Println(ops.FillNull(ops.Last(x), 0))
	// Output:
	// [2 5 null 6]
	// [2 5 0 6]
}

func ExampleLastInstance() {
	x := ragged.Of([][][]float32{{{1, 2}, {3}}, {{}, {-4}}})
	fmt.Println(ops.LastInstance(x, ops.LastOptions{}))
	fmt.Println(ops.LastInstance(x, ops.LastOptions{Level: 1, Bias: ragged.Of(float32(0.5)), Activation: ops.ReLU}))
	// Output:
	// [3 -4]
	// [[2.5 3.5] [0.5 0]]
}
