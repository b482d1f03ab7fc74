package ops_test

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func ExampleListPush() {
	l := ops.ListPush(ragged.NewList(ragged.Int64, nil), ragged.Of([]int{1, 2}))
	fmt.Println(ops.ListPush(l, ragged.Of([]int{3})))
	// Output: list[[1 2] [3]]
}

func ExampleListPop() {
	l := ops.ListFromTensor(ragged.Of([]int{1, 2, 3}))
	fmt.Println(ops.ListPop(l))
	// Output: list[1 2] 3
}

func ExampleListPopList() {
	lists := ops.ListPush(ragged.ListOfLists(nil), ops.ListFromTensor(ragged.Of([]int{1, 2})))
	fmt.Println(ops.ListPopList(lists))
	// Output: list[unset] list[1 2]
}

func ExampleListGet() {
	l := ragged.NewList(ragged.Int64, nil, ragged.Of([]int{1, 2}), nil)
	fmt.Println(ops.ListGet(l, 0), ops.ListGet(l, 1))
	// Output: [1 2] [0 0]
}

func ExampleListSet() {
	l := ops.ListFromTensor(ragged.Of([]int{1, 2, 3}))
	fmt.Println(ops.ListSet(l, 1, ragged.Of(9)))
	// Output: list[1 9 3]
}

func ExampleListResize() {
	l := ops.ListFromTensor(ragged.Of([]int{1, 2, 3}))
	fmt.Println(ops.ListResize(l, 2), ops.ListResize(l, 4))
	// Output: list[1 2] list[1 2 3 unset]
}

func ExampleListJoin() {
	l := ops.ListFromTensor(ragged.Of([]int{1, 2, 3}))
	fmt.Println(ops.ListJoin(l, l))
	// Output: list[1 2 3 1 2 3]
}

func ExampleListScatterInto() {
	l := ops.ListFromTensor(ragged.Of([]int{1, 2, 3}))
	fmt.Println(ops.ListScatterInto(l, []int{0, 4}, ragged.Of([]int{8, 9})))
	// Output: list[8 2 3 unset 9]
}
