package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleCount() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Count(x, 0))
	// Output: [2 3 0 1]
}

func ExampleOffsets() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Cast(ops.Offsets(x, 0), ragged.Int32))
	// Output: [0 2 5 5 6]
}

func ExamplePositions() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Positions(x, 0))
	// Output: [[0 1] [0 1 2] [] [0]]
}

func ExampleSequenceIDs() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.SequenceIDs(x, 0).Values())
	// Output: [0 0 1 1 1 3]
}

func ExampleUnflatten() {
	x := ops.Unflatten(ops.Range(0, 6, 1), []int{2, 4})
	fmt.Println(x)
	fmt.Println(ops.Unflatten(x, [][]int{{2}, {1, 3}}))
	// Output:
	// [[0 1] [2 3 4 5]]
	// [[[0 1]] [[2] [3 4 5]]]
}

func ExampleChunk() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Chunk(x, 0, 2))
	fmt.Println(ops.Chunk(x, ops.Whole, 3))
	// Output:
	// [[[1 2]] [[3 4] [5]] [] [[6]]]
	// [[[1 2] [3 4 5] []] [[6]]]
}

func ExampleWithValues() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.WithValues(x, []string{"a", "b", "c", "d", "e", "f"}))
	// Output: [["a" "b"] ["c" "d" "e"] [] ["f"]]
}

func ExampleReshape() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5, 6}})
	fmt.Println(ops.Reshape(x, 2))
	fmt.Println(ragged.Try(func() { ops.Reshape(x, 4) }))
	// Output:
	// [[[1 2]] [[3 4] [5 6]]]
	// Reshape: x[0] holds 2 elements, which is not a whole number of rows of 4
}

func ExampleTranspose() {
	fmt.Println(ops.Transpose(ragged.Dense([]int{1, 2, 3, 4, 5, 6}, 2, 3)))
	// Output: [[1 4] [2 5] [3 6]]
}

func ExampleZip() {
	pt := ragged.Of([][]int{{10, 20}, {30}})
	fmt.Println(ops.Zip("pt", pt, "event", []int{7, 8}))
	// Output: [[{pt: 10, event: 7} {pt: 20, event: 7}] [{pt: 30, event: 8}]]
}

func ExampleWithField() {
	muons := ops.Zip("pt", [][]int{{10, 20}, {30}})
	fmt.Println(ops.WithField(muons, "fast", ops.Greater(muons.Field("pt"), 15)))
	// Output: [[{pt: 10, fast: false} {pt: 20, fast: true}] [{pt: 30, fast: true}]]
}

func ExampleCombinations() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Combinations(x, 0, "a", "b"))
	// Output: [[{a: 1, b: 2}] [{a: 3, b: 4} {a: 3, b: 5} {a: 4, b: 5}] [] []]
}

func ExampleCartesian() {
	fmt.Println(ops.Cartesian(0, "n", [][]int{{1, 2}, {3}}, "s", [][]string{{"a"}, {"b", "c"}}))
	// Output: [[{n: 1, s: "a"} {n: 2, s: "a"}] [{n: 3, s: "b"} {n: 3, s: "c"}]]
}
