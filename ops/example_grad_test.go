package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleGrad() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	loss := func(x *ragged.Tensor) *ragged.Tensor { return ops.Total(ops.Gather(ops.Mul(x, x), []int{0, 0, 3})) }
	fmt.Println(ops.Grad(loss, x))
	// Output: [[4 8] [0 0 0] [] [12]]
}

func ExampleVJP() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.VJP(ops.Last, x, ragged.Of([]float32{10, 20, 30, 40})))
	// Output: [[0 10] [0 0 20] [] [40]]
}
