package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleGather() {
	x := ragged.Of([][]int{{1, 2, 3}, {}, {4, 5}})
	fmt.Println(ops.Gather(x, []int{2, 1, 2}))
	fmt.Println(ragged.Try(func() { ops.Gather(x, []int{0, 3}) }))
	// Output:
	// [[4 5] [] [4 5]]
	// Gather: indices[1] is 3, but x has 3 items; want 0 to 2
}

func ExampleGather_records() {
	x := ragged.Record("id", []int{7, 8, 9}, "words", [][]string{{"a"}, {}, {"b", "c"}})
	fmt.Println(ops.Gather(x, []int{2, 0}))
	// Output: [{id: 9, words: ["b" "c"]} {id: 7, words: ["a"]}]
}

func ExampleScatter() {
	x := ragged.Of([][]int{{1, 2, 3}, {}, {4, 5}})
	fmt.Println(ops.Scatter(x, []int{1}, ragged.Of([][]int{{8, 9}})))
	// Output: [[1 2 3] [8 9] [4 5]]
}

func ExampleScatterAdd() {
	counts := ragged.Of([]int{0, 0, 0})
	fmt.Println(ops.ScatterAdd(counts, []int{2, 0, 2}, ragged.Of([]int{1, 1, 1})))
	// Output: [1 0 2]
}
