package ragged_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleOf() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(x.Len(), x.Offsets(0), x.Values())
	// Output: 4 [0 2 5 5 6] [1 2 3 4 5 6]
}

func ExampleDense() {
	fmt.Println(ragged.Dense([]int{1, 2, 3, 4, 5, 6}, 2, 3))
	// Output: [[1 2 3] [4 5 6]]
}

func ExampleFromLengths() {
	fmt.Println(ragged.FromLengths([]int{1, 2, 3, 4}, []int{2, 1}, []int{3, 0, 1}))
	// Output: [[[1 2 3] []] [[4]]]
}

func ExampleFromOffsets() {
	fmt.Println(ragged.FromOffsets([]int{1, 2, 3, 4}, []int{0, 3, 3, 4}))
	// Output: [[1 2 3] [] [4]]
}

func ExampleRecord() {
	x := ragged.Record("id", []int{7, 8}, "words", [][]string{{"a", "b"}, {}})
	fmt.Println(x, x.Field("words"))
	// Output: [{id: 7, words: ["a" "b"]} {id: 8, words: []}] [["a" "b"] []]
}

func ExampleBundle() {
	fmt.Println(ragged.Bundle("w", [][2]float32{{1, 2}}, "rate", 0.1))
	// Output: {w: [[1 2]], rate: 0.1}
}

func ExampleTensor_Int() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}})
	fmt.Println(x.At(1, 2).Int() + 1)
	// Output: 6
}

func ExampleNewList() {
	fmt.Println(ragged.NewList(ragged.Int64, []int{-1}, ragged.Of([]int{1, 2}), nil))
	// Output: list[[1 2] unset]
}

func ExampleDiff() {
	fmt.Println(ragged.Diff(ragged.Of([][]int{{1}, {2, 3}}), ragged.Of([][]int{{1}, {2, 4}})))
	// Output: [1][1]: a is 3, b is 4
}

func ExampleTry() {
	fmt.Println(ragged.Try(func() { ragged.FromLengths([]int{1, 2, 3}, []int{2, 2}) }))
	// Output: FromLengths: the lengths of level 0 must sum to the 3 rows that they group, but [2 2] sums to 4
}
