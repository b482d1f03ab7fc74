package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleListFromTensor() {
	fmt.Println(ops.ListFromTensor(ragged.Dense([]int{1, 2, 3, 4}, 2, 2)))
	// Output: list[[1 2] [3 4]]
}

func ExampleListStack() {
	l := ragged.NewList(ragged.Int64, []int{-1}, ragged.Of([]int{1, 2}), nil)
	fmt.Println(l, ops.ListStack(l))
	// Output: list[[1 2] unset] [[1 2] [0 0]]
}

func ExampleListGather() {
	l := ops.ListFromTensor(ragged.Dense([]int{1, 2, 3, 4}, 2, 2))
	fmt.Println(ops.ListGather(l, []int{1, 1, 0}))
	// Output: [[3 4] [3 4] [1 2]]
}

func ExampleListScatter() {
	fmt.Println(ops.ListScatter(ragged.Dense([]int{1, 2, 3, 4}, 2, 2), []int{2, 0}, -1))
	// Output: list[[3 4] unset [1 2]]
}

func ExampleListAdd() {
	v := ragged.Of([]int{1, 2})
	fmt.Println(ops.ListAdd(ragged.NewList(ragged.Int64, nil, v, v), ragged.NewList(ragged.Int64, nil, v, nil)))
	// Output: list[[2 4] [1 2]]
}

func ExampleListZerosLike() {
	l := ragged.NewList(ragged.Int64, nil, ragged.Of([]int{1, 2}), nil)
	fmt.Println(ops.ListZerosLike(ragged.ListOfLists(l)))
	// Output: list[list[[0 0] unset]]
}

func ExampleListPushBackBatch() {
	empty := ragged.NewList(ragged.Int64, []int{2})
	fmt.Println(ops.ListPushBackBatch([]*ragged.List{empty, empty}, ragged.Dense([]int{1, 2, 3, 4}, 2, 2)))
	// Output: [list[[1 2]] list[[3 4]]]
}

func ExampleListConcat() {
	fmt.Println(ops.ListConcat(ragged.NewList(ragged.Int64, nil, ragged.Of([]int{1, 2}), ragged.Of([]int{3}))))
	// Output: [[1 2] [3]]
}

func ExampleListSplit() {
	fmt.Println(ops.ListSplit(ragged.Of([]int{1, 2, 3}), []int{2, 0, 1}))
	// Output: list[[1 2] [] [3]]
}
