package library_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func TestListsHoldNullRowsAndSequences(t *testing.T) {
	_, w, ns := samples()
	last := ops.Last(w)
	rows, sequences := ops.ListFromTensor(last), ops.ListFromTensor(ns)
	requireEqual(t, ops.ListStack(rows.WithElementShape([]int{2})), last)
	requireEqual(t, ops.ListConcat(sequences), ns)
	requirePrints(t, ops.ListConcat(rows), "[[3 4] null [5 6]]")
	requirePrints(t, ops.ListGather(rows, []int{1, 2}), "[null [5 6]]")
	requirePrints(t, ops.ListGather(rows, []int{1}).Shape(), "[1 2]")
	requirePrints(t, ops.ListGather(sequences, []int{1, 0}), "[null [1 2]]")
	requirePrints(t, ops.ListStack(ops.ListResize(rows, 4)), "[[3 4] null [5 6] [0 0]]")
	requirePrints(t, ops.ListGet(ragged.NewList(ragged.Float32, nil, last.At(1), nil, last.At(0)), 1), "[0 0]")
	requirePrints(t, ops.ListAdd(rows, ops.ListFromTensor(ops.Gather(last, []int{1, 0, 2}))), "list[null null [10 12]]")
	requirePrints(t, ops.ListAdd(sequences, sequences), "list[[2 4] null [6]]")
	empty := ragged.NewList(ragged.Float32, []int{2})
	requirePrints(t, ops.ListPushBackBatch([]L{empty, empty, empty}, last), "[list[[3 4]] list[null] list[[5 6]]]")
	requireRefusal(t, func() { ragged.NewList(ragged.Float32, []int{3}, last.At(1)) }, "has shape [2]")
	requireRefusal(t, func() { ragged.NewList(ragged.Float32, []int{3, 2}, ns) }, "has shape [3 ?]")
}

func TestListsOfListsCanBeEdited(t *testing.T) {
	a, b := ops.ListFromTensor(ragged.Of([]int{1})), ops.ListFromTensor(ragged.Of([]string{"b"}))
	lists := ops.ListSet(ops.ListPush(ragged.ListOfLists(nil), a), 0, b)
	rest, last := ops.ListPopList(lists)
	requirePrints(t, []L{lists, last, ops.ListResize(rest, 2)}, `[list[list["b"] list[1]] list[1] list[list["b"] unset]]`)
	requireRefusal(t, func() { ops.ListPush(lists, 1) }, "x is not one")
	requireRefusal(t, func() { ops.ListPush(a, b) }, "x is a list")
	requireRefusal(t, func() { ops.ListPop(lists) }, "ListPopList")
}

func TestEveryVersionOfAListKeepsItsItems(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	lists, models := []L{ops.ListFromTensor(ops.ZerosLike(ops.Range(0, 60, 1)))}, [][]int{make([]int, 60)}
	for v := 1; v < 600; v++ {
		from := max(len(lists)-1-r.IntN(3), 0)
		l, model := lists[from], slices.Clone(models[from])
		switch i := r.IntN(len(model)); r.IntN(4) {
		case 0:
			l, model = ops.ListPush(l, v), append(model, v)
		case 1:
			l, model[i] = ops.ListSet(l, i, v), v
		case 2:
			l, _ = ops.ListPop(l)
			model = model[:len(model)-1]
		default:
			size := max(len(model)+r.IntN(21)-10, 40)
			l, model = ops.ListResize(l, size), append(model, make([]int, 40)...)[:size]
		}
		lists, models = append(lists, l), append(models, model)
	}
	for i, l := range lists {
		requireEqual(t, ops.ListStack(l), ragged.Of(models[i]))
	}
}

func TestLoopsAllocateInProportionToTheirLength(t *testing.T) {
	one := ragged.Of(1)
	for name, loop := range map[string]func(n int) int{
		"set": func(n int) int {
			l := ops.ListResize(ragged.NewList(ragged.Int64, nil), n)
			return heapAllocated(func() {
				for i := range n {
					l = ops.ListSet(l, i, one)
				}
			})
		},
		"push, push, pop": func(n int) int {
			l := ragged.NewList(ragged.Int64, nil)
			return heapAllocated(func() {
				for range n {
					l, _ = ops.ListPop(ops.ListPush(ops.ListPush(l, one), one))
				}
			})
		},
		"gradient of Gather": func(n int) int {
			return metered(t, ops.Normal(1, ragged.Float32, n, 4), func(x T) T {
				gradient := ops.Grad(func(v T) T {
					sum := ops.Total(v)
					for i := range n {
						sum = ops.Add(sum, ops.Total(ops.Gather(v, []int{i, i})))
					}
					return sum
				}, x)
				requirePrints(t, ops.Unique(gradient, ops.Whole), "[[3 3 3 3]]")
				return gradient
			}).total
		},
	} {
		if short, long := loop(500), loop(4000); long > 16*short {
			t.Errorf("%s: 8 times the steps allocate %d times as much", name, long/short)
		}
	}
}
