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
	// Output: [0 1 1 4 3] [9 8]
}

func ExampleUniform() {
	fmt.Println(ops.Uniform(1, ragged.Float32, 3))
	// Output: [0.10903531 0.28055656 0.20471913]
}

func ExampleNormal() {
	fmt.Println(ops.Normal(1, ragged.Float32, 2, 2))
	// Output: [[0.8652292 1.0389848] [0.42366102 -0.5303275]]
}

func ExampleRandomInts() {
	fmt.Println(ops.RandomInts(1, 10, 4, ops.Var(0, 3)))
	// Output: [[7 7] [0 0] [8 8 8] [2 1]]
}
