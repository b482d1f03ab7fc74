package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleSum() {
	x := ragged.Of([][][]int{{{1, 2}, {3}}, {{}, {4}}})
	fmt.Println(ops.Sum(x, 1), ops.Sum(x, 0))
	// Output: [[3 3] [0 4]] [6 4]
}

func ExampleMean() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Mean(x, 0))
	// Output: [1.5 4 null 6]
}

func ExampleMax() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Max(x, 0))
	// Output: [2 5 null 6]
}

func ExampleMin() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Min(x, 0))
	// Output: [1 3 null 6]
}

func ExampleSqrtN() {
	fmt.Println(ops.SqrtN(ragged.Of([][]float32{{1, 2, 3, 4}, {}}), 0))
	// Output: [5 0]
}

func ExampleTotal() {
	x := ragged.Of([][]float32{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Total(x))
	// Output: 21
}

func ExampleSoftmax() {
	fmt.Println(ops.Softmax(ragged.Of([][]float32{{1, 1}, {}, {7}})))
	// Output: [[0.5 0.5] [] [1]]
}

func ExampleEmbeddingBag() {
	table := ragged.Dense([]float32{1, 2, 10, 20, 100, 200}, 3, 2)
	fmt.Println(ops.EmbeddingBag(table, [][]int{{0, 2}, {}, {1, 1}}))
	// Output: [[101 202] [0 0] [20 40]]
}
