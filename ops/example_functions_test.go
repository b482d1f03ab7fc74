package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleNeg() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Neg(x))
	// Output: [[-1 -2] [-3 -4 -5] [] [-6]]
}

func ExampleAbs() {
	fmt.Println(ops.Abs(ragged.Of([][]int{{-1, 2}, {-3}})))
	// Output: [[1 2] [3]]
}

func ExampleFloor() {
	fmt.Println(ops.Floor(ragged.Of([]float32{1.5, -1.5})))
	// Output: [1 -2]
}

func ExampleExp() {
	fmt.Println(ops.Exp(ragged.Of([]float32{0, 1})))
	// Output: [1 2.7182817]
}

func ExampleLog() {
	fmt.Println(ops.Log(ragged.Of([]float32{1, 0})))
	// Output: [0 -Inf]
}

func ExampleSqrt() {
	fmt.Println(ops.Sqrt(ragged.Of([]float32{4, 9})))
	// Output: [2 3]
}

func ExampleSin() {
	fmt.Println(ops.Sin(ragged.Of([]float32{0, 1})))
	// Output: [0 0.84147096]
}

func ExampleCos() {
	fmt.Println(ops.Cos(ragged.Of([]float32{0, 1})))
	// Output: [1 0.5403023]
}

func ExampleSinh() {
	fmt.Println(ops.Sinh(ragged.Of([]float32{0, 1})))
	// Output: [0 1.1752012]
}

func ExampleCosh() {
	fmt.Println(ops.Cosh(ragged.Of([]float32{0, 1})))
	// Output: [1 1.5430807]
}

func ExampleMatMul() {
	x := ragged.Of([][][2]float32{{{1, 2}, {3, 4}}, {}, {{5, 6}}})
	w := ragged.Dense([]float32{1, 0, 1, 0, 1, 1}, 2, 3)
	fmt.Println(ops.MatMul(x, w))
	// Output: [[[1 2 3] [3 4 7]] [] [[5 6 11]]]
}
