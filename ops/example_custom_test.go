package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleDefine() {
	cube := ops.Define("Cube",
		func(x *ragged.Tensor) *ragged.Tensor { return ops.Pow(x, 3) },
		func(x, _, dy *ragged.Tensor) *ragged.Tensor { return ops.Mul(dy, ops.Mul(3, ops.Mul(x, x))) })
	x := ragged.Of([][]float64{{1, 2}, {}, {3}})
	fmt.Println(cube(x))
	fmt.Println(ops.Grad(func(x *ragged.Tensor) *ragged.Tensor { return ops.Total(cube(x)) }, x))
	// Output:
	// [[1 8] [] [27]]
	// [[3 12] [] [27]]
}

func ExampleCheckGrad() {
	square := ops.Define("Square",
		func(x *ragged.Tensor) *ragged.Tensor { return ops.Mul(x, x) },
		func(x, _, dy *ragged.Tensor) *ragged.Tensor { return ops.Mul(dy, x) }) // it lacks a factor of 2
	x := ragged.Of([][]float64{{0}, {}, {3}})
	fmt.Println(ops.CheckGrad(ops.Tanh, x))
	fmt.Println(ops.CheckGrad(square, x))
	// Output:
	// <nil>
	// CheckGrad: ∂result[2][0]/∂x[2][0] is 3 by the gradient, but 6 by finite differences, where x[2][0] is 3
}
