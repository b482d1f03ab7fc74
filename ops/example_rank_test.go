package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleRank() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	table := ops.Rank(x, 0)
	fmt.Println(table.Indices(), table.Lengths())
	// Output: [1 0 3 2] [3 2 1 0]
}

func ExampleReorder() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	table := ops.Rank(x, 0)
	fmt.Println(ops.Reorder(x, table))
	fmt.Println(ops.Reorder(ragged.Of([]string{"a", "b", "c", "d"}), table))
	// Output:
	// [[3 4 5] [1 2] [6] []]
	// ["b" "a" "d" "c"]
}

func ExampleRestore() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	table := ops.Rank(x, 0)
	sums := ops.Sum(ops.Reorder(x, table), 0)
	fmt.Println(sums, ops.Restore(sums, table))
	// Output: [12 3 6 0] [3 12 0 6]
}

func ExampleToSteps() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.ToSteps(x, ops.Rank(x, 0)))
	// Output: list[[3 1 6] [4 2] [5]]
}

func ExampleFromSteps() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	table := ops.Rank(x, 0)
	fmt.Println(ops.FromSteps(ops.ToSteps(x, table), table))
	// Output: [[1 2] [3 4 5] [] [6]]
}
