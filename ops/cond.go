package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Split returns the items of x where mask is true and those where it is false, each in their original order.
func Split(x *ragged.Tensor, mask any) (yes, no *ragged.Tensor) {
	a, order, trues := partition("Split", x, mask)
	return split(a, order, trues)
}

// Merge undoes [Split]: item i is the next item of yes where mask[i] is true, else the next item of no.
func Merge(mask any, yes, no *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Merge"
	a := tree(yes).WithItems(op, "yes")
	b := tree(no).Like(op, "no", a, "yes")
	order, trues := device.Partition(maskOn(op, a.Device(), mask))
	if falses := order.Len() - trues; a.Len() != trues || b.Len() != falses {
		panic(op.Errorf("mask has %d true and %d false, but yes has %s and no has %d", trues, falses, fault.Count(a.Len(), "item"), b.Len()))
	}
	return merge(order, a, b)
}

// Cond runs then on the items of x where mask is true and otherwise on the rest, and merges their results
// in the original order. Each branch must return one item for each that it gets, and both the same type.
// A branch that would get no items is not called, unless neither gets any.
// Several inputs or outputs travel as a [ragged.Record].
func Cond(mask any, x *ragged.Tensor, then, otherwise func(*ragged.Tensor) *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Cond"
	const thenResult, otherwiseResult = "the result of then", "the result of otherwise"
	if then == nil || otherwise == nil {
		panic(op.Errorf("a branch is nil; for one that changes nothing, pass a function that returns its argument"))
	}
	a, order, trues := partition(op, x, mask)
	run := func(name string, branch func(*ragged.Tensor) *ragged.Tensor, part *ragged.Tensor) *array.Array {
		items := part.Len()
		result := tree(branch(part)).WithItems(op, name).On(op, name, order.Device())
		if result.Len() != items {
			panic(op.Errorf("%s has %s, but that branch was given %d; want one for each", name, fault.Count(result.Len(), "item"), items))
		}
		return result
	}
	switch {
	case a.Len() > 0 && trues == a.Len():
		return tensor(run(thenResult, then, x))
	case a.Len() > 0 && trues == 0:
		return tensor(run(otherwiseResult, otherwise, x))
	}
	yes, no := split(a, order, trues)
	first := run(thenResult, then, yes)
	return merge(order, first, run(otherwiseResult, otherwise, no).Like(op, otherwiseResult, first, thenResult))
}

func partition(op fault.Op, x *ragged.Tensor, mask any) (a *array.Array, order device.Buffer, trues int) {
	a = tree(x).WithItems(op, "x")
	flags := maskOn(op, a.Device(), mask)
	if flags.Len() != a.Len() {
		panic(op.Errorf("mask has %s, but x has %s; want one for each", fault.Count(flags.Len(), "value"), fault.Count(a.Len(), "item")))
	}
	order, trues = device.Partition(flags)
	return a, order, trues
}

func split(a *array.Array, order device.Buffer, trues int) (yes, no *ragged.Tensor) {
	yes = tensor(array.Take(device.Rows(order.Slice(0, trues)), a))
	return yes, tensor(array.Take(device.Rows(order.Slice(trues, order.Len())), a))
}

func merge(order device.Buffer, yes, no *array.Array) *ragged.Tensor {
	return tensor(array.Take(device.Rows(device.Inverse(order)), yes, no))
}
