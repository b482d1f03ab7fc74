package ops

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Gather returns the items of x at indices, in that order. An item is taken whole, with every level and
// field under it. Indices may repeat; one that is negative or out of range is an error. Nested indices
// keep their structure, which makes this an embedding look-up. To index within sequences, see [GatherWithin].
func Gather(x *ragged.Tensor, indices any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Gather", func() *ragged.Tensor { return Gather(x, indices) }, "x indices", x, indices)
	}
	const op fault.Op = "Gather"
	a := tree(x).WithItems(op, "x")
	positions := integersIn(op, "indices", a.Device(), indices)
	if positions.IsScalar() {
		panic(op.Errorf("indices is the scalar %v; want a slice or a tensor, or take one item with At", positions))
	}
	checkIndices(op, operand{"indices", positions}, "x", a.Len())
	return tensor(positions.WithElements(array.Take(device.Rows(positions.Elements().Data()), a)))
}

// Scatter returns x with item indices[i] replaced by item i of updates, which may have another length.
// Where an index repeats, the last update wins.
func Scatter(x *ragged.Tensor, indices any, updates *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Scatter", func() *ragged.Tensor { return Scatter(x, indices, updates) }, "x indices updates", x, indices, updates)
	}
	return tensor(scatter(scatterArguments("Scatter", x, indices, updates)))
}

func scatter(a *array.Array, targets device.Buffer, u *array.Array) *array.Array {
	sources := device.Iota(a.Device(), a.Len(), 0, 1)
	a.Device().Invert(sources, targets, a.Len())
	return array.Take(device.Rows(sources), a, u)
}

// ScatterAdd returns dense x with row i of updates added to row indices[i].
// Where an index repeats, its updates accumulate.
func ScatterAdd(x *ragged.Tensor, indices any, updates *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ScatterAdd", func() *ragged.Tensor { return ScatterAdd(x, indices, updates) }, "x indices updates", x, indices, updates)
	}
	const op fault.Op = "ScatterAdd"
	a, targets, u := scatterArguments(op, x, indices, updates)
	if a.Levels() > 0 {
		panic(op.Errorf("x is %s, but only dense rows can be added to%s", a.Type(), cmp.Or(array.DenseHint(a), "; take its rows with Values")))
	}
	return tensor(scatterAdd(op, a, targets, u))
}

func scatterAdd(op fault.Op, a *array.Array, targets device.Buffer, u *array.Array) *array.Array {
	needNumbers(op, "x", a)
	u.RefuseNulls(op, "updates")
	base, addends, width := a.Elements(), u.Elements(), a.Width()
	sums := a.Device().Alloc(a.DType(), base.Len())
	a.Device().ScatterAdd(sums, base.Data(), targets, addends.Data(), width)
	result := array.Derive(sums, trace.Scattered(targets, width), func(g device.Buffer, in trace.Inputs) {
		in.Add(0, g)
		if in.Wants(1) {
			in.Add(1, device.Rows(targets).Move(width, g))
		}
	}, base, addends)
	return a.WithElements(result.WithValid(base.Valid()))
}

func scatterArguments(op fault.Op, x *ragged.Tensor, indices any, updates *ragged.Tensor) (a *array.Array, targets device.Buffer, u *array.Array) {
	a = tree(x).WithItems(op, "x")
	u = tree(updates).Like(op, "updates", a, "x")
	targets = indicesInto(op, indices, a.Device(), "x", a.Len())
	if targets.Len() != u.Len() {
		panic(op.Errorf("got %s, but updates has %s; want one for each", fault.Count(targets.Len(), "index"), fault.Count(u.Len(), "item")))
	}
	return a, targets, u
}
