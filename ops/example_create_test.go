package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleZeros() {
	fmt.Println(ops.Zeros(ragged.Float32, 2, 3))
	// Output: [[0 0 0] [0 0 0]]
}

func ExampleZerosLike() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.ZerosLike(x))
	// Output: [[0 0] [0 0 0] [] [0]]
}

func ExampleRange() {
	fmt.Println(ops.Range(0, 5, 2))
	fmt.Println(ops.Range(0, []int{3, 0, 2}, 1))
	// Output:
	// [0 2 4]
	// [[0 1 2] [] [0 1]]
}

func ExampleVar() {
	x := ops.Normal(1, ragged.Float32, 5, ops.Var(0, 4), 8)
	fmt.Println(x.Lengths(0), x.Shape())
	// Output: [3 4 2 4 1] [14 8]
}

func ExampleUniform() {
	fmt.Println(ops.Uniform(1, ragged.Float32, 3))
	// Output: [0.6935121 0.9717668 0.4265688]
}

func ExampleNormal() {
	fmt.Println(ops.Normal(1, ragged.Float32, 2, 2))
	// Output: [[2.1653886 -1.2240881] [0.47500318 -1.114678]]
}

func ExampleRandomInts() {
	fmt.Println(ops.RandomInts(1, 10, 4, ops.Var(0, 3)))
	// Output: [[0 8 0] [] [9] [1]]
}
