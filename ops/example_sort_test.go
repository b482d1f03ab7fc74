package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleSort() {
	x := ragged.Of([][]int{{3, 1, 3}, {}, {5, 4}})
	fmt.Println(ops.Sort(x, 0, ops.Ascending))
	fmt.Println(ops.Slice(ops.Sort(x, 0, ops.Descending), 0, 0, 2))
	// Output:
	// [[1 3 3] [] [4 5]]
	// [[3 3] [] [5 4]]
}

func ExampleArgSort() {
	x := ragged.Of([][]int{{3, 1, 3}, {}, {5, 4}})
	fmt.Println(ops.ArgSort(x, 0, ops.Descending))
	// Output: [[0 2 1] [] [0 1]]
}

func ExampleSortBy() {
	names := ragged.Of([][]string{{"a", "b", "c"}, {"d", "e"}})
	fmt.Println(ops.SortBy(names, [][]float64{{0.5, 0.9, 0.1}, {0.2, 0.3}}, ops.Descending))
	// Output: [["b" "a" "c"] ["e" "d"]]
}

func ExampleGroupBy() {
	wind := ragged.Of([]int{30, 65, 45, 70})
	storm := ragged.Of([]string{"Bob", "Amy", "Bob", "Amy"})
	fmt.Println(ops.Unique(storm, ops.Whole), ops.GroupBy(wind, storm))
	// Output: ["Amy" "Bob"] [[65 70] [30 45]]
}

func ExampleUnique() {
	x := ragged.Of([][]int{{3, 1, 3}, {}, {5, 4}})
	fmt.Println(ops.Unique(x, 0))
	// Output: [[1 3] [] [4 5]]
}

func ExampleRunLengths() {
	x := ragged.Of([]string{"a", "a", "b", "a"})
	lengths := ops.RunLengths(x, ops.Whole)
	fmt.Println(lengths, ops.Unflatten(x, lengths))
	// Output: [2 1 1] [["a" "a"] ["b"] ["a"]]
}

func ExampleVocabulary() {
	text := ragged.Of([][]string{{"the", "cat"}, {"saw", "the", "dog"}})
	words, counts := ops.Vocabulary(text)
	fmt.Println(words, counts)
	fmt.Println(ops.IndexOf(words, text))
	// Output:
	// ["the" "cat" "dog" "saw"] [2 1 1 1]
	// [[0 1] [3 0 2]]
}

func ExampleIndexOf() {
	ids := ops.IndexOf([]string{"<unk>", "the", "cat"}, [][]string{{"the", "cat"}, {"the", "dog"}})
	fmt.Println(ids, ops.FillNull(ids, 0))
	// Output: [[1 2] [1 null]] [[1 2] [1 0]]
}

func ExamplePartition() {
	parts := ops.Partition(ragged.Of([]int{1, 2, 3, 4}), []int{2, 0, 2, 0}, 3)
	fmt.Println(parts, ops.Sum(parts, 0))
	// Output: [[2 4] [] [1 3]] [6 0 4]
}

func ExampleStitch() {
	fmt.Println(ops.Stitch([]int{2, 0, 2, 0}, ragged.Of([][]int{{2, 4}, {}, {1, 3}})))
	// Output: [1 2 3 4]
}

func ExampleBucket() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.Bucket(x, 0, 2))
	// Output: [[[] [6]] [[1 2] [3 4 5]]]
}

func ExamplePaddingWaste() {
	x := ragged.Of([][]int{{1, 2}, {3, 4, 5}, {}, {6}})
	fmt.Println(ops.PaddingWaste(x, 0))
	fmt.Println(ops.PaddingWaste(ops.Chunk(ops.Reorder(x, ops.Rank(x, 0)), ops.Whole, 2), 1))
	// Output:
	// 6 12
	// 2 8
}
