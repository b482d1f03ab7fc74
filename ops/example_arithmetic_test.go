package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleAdd() {
	x := ragged.Of([][][2]int{{{1, 2}, {3, 4}}, {{5, 6}}})
	fmt.Println(ops.Add(x, 1))
	fmt.Println(ops.Add(x, []int{10, 20}))
	// Output:
	// [[[2 3] [4 5]] [[6 7]]]
	// [[[11 22] [13 24]] [[15 26]]]
}

func ExampleMul() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Mul(x, x))
	// Output: [[1 4] [9 16 25] [] [36]]
}

func ExampleTanh() {
	fmt.Println(ops.Tanh(ragged.Of([]float32{-20, 0, 20})))
	// Output: [-1 0 1]
}

func ExampleSigmoid() {
	fmt.Println(ops.Sigmoid(ragged.Of([]float32{0, 20})))
	// Output: [0.5 1]
}

func ExampleReLU() {
	fmt.Println(ops.ReLU(ragged.Of([][]int{{-1, 2}, {-3}})))
	// Output: [[0 2] [0]]
}

func ExampleCast() {
	x := ragged.Of([]float64{1.9, 300})
	fmt.Println(ops.Cast(x, ragged.Int32))
	fmt.Println(ragged.Try(func() { ops.Cast(x, ragged.Uint8) }))
	// Output:
	// [1 300]
	// Cast: x holds 300, which uint8 cannot hold
}
