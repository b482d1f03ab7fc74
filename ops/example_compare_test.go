package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleEqual() {
	words := ragged.Of([][]string{{"the", "cat"}, {"saw", "the", "dog"}})
	fmt.Println(ops.Equal(words, "the"))
	// Output: [[true false] [false true false]]
}

func ExampleNotEqual() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Filter(x, ops.NotEqual(x, 4)))
	// Output: [[1 2] [3 5] [] [6]]
}

func ExampleLess() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Less(x, 4))
	fmt.Println(ops.Less([]string{"ant", "bee"}, "b"))
	// Output:
	// [[true true] [true false false] [] [false]]
	// [true false]
}

func ExampleLessEqual() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.LessEqual(x, 4))
	// Output: [[true true] [true true false] [] [false]]
}

func ExampleGreater() {
	x := ragged.Of([][]float64{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Greater(x, ops.Mean(x, 0)))
	// Output: [[false true] [false false true] [] [false]]
}

func ExampleGreaterEqual() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.GreaterEqual(x, 4))
	// Output: [[false false] [false true true] [] [true]]
}

func ExampleAnd() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.And(ops.Greater(x, 1), ops.Less(x, 5)))
	// Output: [[false true] [true true false] [] [false]]
}

func ExampleOr() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Or(ops.Less(x, 2), ops.Greater(x, 4)))
	// Output: [[true false] [false false true] [] [true]]
}

func ExampleNot() {
	fmt.Println(ops.Not(ragged.Of([]bool{true, false})))
	// Output: [false true]
}

func ExampleWhere() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Where(ops.Greater(x, 3), x, 0))
	fmt.Println(ops.Where([]bool{true, false, true, true}, x, nil))
	// Output:
	// [[0 0] [0 4 5] [] [6]]
	// [[1 2] null [] [6]]
}

func ExampleFilter() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Filter(x, ops.Greater(x, 3)))
	fmt.Println(ops.Filter(x, ops.Greater(ops.Count(x, 0), 1)))
	// Output:
	// [[] [4 5] [] [6]]
	// [[1 2] [3 4 5]]
}

func ExampleIsNull() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	last := ops.Last(x)
	fmt.Println(last, ops.IsNull(last, ops.Whole))
	// Output: [2 5 null 6] [false false true false]
}
