package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleScan() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	states, final := ops.Scan(x, 0, 0, func(state, input *ragged.Tensor) *ragged.Tensor {
		return ops.Add(ops.Mul(state, 10), input)
	})
	fmt.Println(states, final)
	// Output: [[1 12] [3 34 345] [] [6]] [12 345 0 6]
}

func ExamplePack() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Pack(x))
	// Output: {data: [3 1 6 4 2 5], batch_sizes: [3 2 1], sorted_indices: [1 0 3 2], unsorted_indices: [1 0 3 2]}
}

func ExampleUnpack() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	packed := ops.Pack(x)
	fmt.Println(ops.Unpack(ops.WithField(packed, "data", ops.Mul(packed.Field("data"), 10))))
	// Output: [[10 20] [30 40 50] [] [60]]
}

func ExampleBeamStep() {
	beams := ops.Zip("token", [][]int{{-1}}, "score", 0.0)
	beams = ops.BeamStep(beams, ragged.Of([][][3]float64{{{-1, -2, -5}}}), 2, 0)
	fmt.Println(beams)
	fmt.Println(ops.BeamStep(beams, ragged.Of([][][3]float64{{{-9, -9, -9}, {-4, -3, -1}}}), 2, 0))
	// Output:
	// [[{token: 0, score: -1, parent: 0} {token: 1, score: -2, parent: 0}]]
	// [[{token: 0, score: -1, parent: 0} {token: 2, score: -3, parent: 1}]]
}

func ExampleBeamDecode() {
	beams := ops.Zip("token", [][]int{{-1}}, "score", 0.0)
	first := ops.BeamStep(beams, ragged.Of([][][3]float64{{{-1, -2, -5}}}), 2, 0)
	second := ops.BeamStep(first, ragged.Of([][][3]float64{{{-9, -9, -9}, {-4, -3, -1}}}), 2, 0)
	fmt.Println(ops.BeamDecode([]*ragged.Tensor{first, second}, 0))
	// Output: [[{tokens: [0], score: -1} {tokens: [1 2], score: -3}]]
}
