package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Define returns an op of your own, which [Grad] differentiates by your rule and Explain shows as one step.
//
// Forward makes the result y from x in any way, with ops or through Data and plain Go. Gradient is given x, y and dy,
// the cotangent of y, and returns the cotangent of x, structured like x. [CheckGrad] tests it.
// Several inputs or results travel as a [ragged.Bundle]; the gradient may leave out an input that holds no floats.
// It is called once for each column of floats in y that is used, with zeros in the other columns of dy.
func Define(name string, forward func(x *ragged.Tensor) *ragged.Tensor, gradient func(x, y, dy *ragged.Tensor) *ragged.Tensor) func(*ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Define"
	switch {
	case array.Label(name) != name:
		panic(op.Errorf("the name is %s; want a short word of letters, digits and underscores", array.Label(name)))
	case forward == nil:
		panic(op.Errorf("forward is nil"))
	case gradient == nil:
		panic(op.Errorf("gradient is nil"))
	}
	return custom{fault.Op(name), forward, gradient}.apply
}

// custom is an op that a user defined.
type custom struct {
	op       fault.Op
	forward  func(x *ragged.Tensor) *ragged.Tensor
	gradient func(x, y, dy *ragged.Tensor) *ragged.Tensor
}

func (c custom) apply(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(c.op, func() *ragged.Tensor { return c.apply(x) }, "x", x)
	}
	in := offTape(tree(x).Given(c.op, "x"))
	out := tree(c.forward(tensor(in))).Given(c.op, "the result")
	if out.OnTape() {
		panic(c.op.Errorf("the result depends on a tensor that is being differentiated but is no part of x, " +
			"so its gradient would be lost; pass it in x, as a member of a ragged.Bundle"))
	}
	if !tree(x).OnTape() {
		return tensor(out)
	}
	inputs := floatColumns(tree(x))
	return tensor(mapFloats(out, func(number int, column *array.Array) *array.Array {
		pull := func(cotangent device.Buffer, to trace.Inputs) {
			for i, part := range c.pullBack(in, out, number, cotangent) {
				to.Add(1+i, part)
			}
		}
		// The column itself comes first, so that a recording follows rows through what forward did.
		return array.Derive(column.Data(), trace.Shifted(0), pull, slices.Concat([]*array.Array{column}, inputs)...)
	}))
}

// pullBack returns the cotangent of each column of floats in x, given that of one such column of y.
func (c custom) pullBack(x, y *array.Array, number int, cotangent device.Buffer) (parts []device.Buffer) {
	unrecorded(func() {
		floats := 0
		dy := mapColumns(operand{Array: y}, func(column operand) *array.Array {
			if column.DType().IsFloat() {
				if floats++; floats-1 == number {
					return array.NewLeaf(cotangent)
				}
			}
			return column.Zeros(column.Len())
		})
		dx := tree(c.gradient(tensor(x), tensor(y), tensor(dy))).Given(c.op, "the gradient")
		parts = c.align(operand{"x", x}, operand{"the gradient of x", dx})
	})
	return parts
}

// align checks a gradient against its input, and returns its columns of floats with zeros for the nulls of either.
func (c custom) align(x, dx operand) (parts []device.Buffer) {
	if x.Kind() != array.Bundle || dx.Kind() != array.Bundle {
		dx.On(c.op, dx.name, x.Device())
		x.Array, dx.Array = inheritNulls(x.Array), inheritNulls(dx.Array)
		pair(c.op, x, dx, func(_ fault.Op, column, part operand) *array.Array {
			if column.DType().IsFloat() {
				parts = append(parts, orConstant(device.BothTrue(column.Valid(), part.Valid()), part.Data(), 0))
			}
			return column.Array
		})
		for i, column := range floatColumns(x.Array) {
			if parts[i].Len() != column.Len() {
				panic(c.op.Errorf("%s has a null where %s has a sequence; want zeros there", dx.name, x.name))
			}
		}
		return parts
	}
	for _, name := range dx.Names() {
		if !slices.Contains(x.Names(), name) {
			panic(c.op.Errorf("%s has a member %s, but %s has none", dx.name, array.Label(name), x.name))
		}
	}
	for i, name := range x.Names() {
		member := operand{fieldName(x.name, name), x.Fields()[i]}
		switch k := slices.Index(dx.Names(), name); {
		case len(floatColumns(member.Array)) == 0:
		case k < 0:
			panic(c.op.Errorf("%s has no member %s; every input with floats needs one, if only from ops.ZerosLike", dx.name, array.Label(name)))
		default:
			parts = append(parts, c.align(member, operand{fieldName(dx.name, name), dx.Fields()[k]})...)
		}
	}
	return parts
}

// offTape returns a value that no gradient flows through.
func offTape(a *array.Array) *array.Array {
	if !a.OnTape() {
		return a
	}
	return a.MapLeaves(func(leaf *array.Array) *array.Array { return leaf.WithData(leaf.Data(), nil) })
}

// unrecorded runs f out of the sight of the goroutine's recording.
func unrecorded(f func()) {
	if trace.Current() == nil {
		f()
		return
	}
	new(trace.Recorder).Run(f, func() {})
}

// floatColumns returns the columns of floats in a value, depth first.
func floatColumns(a *array.Array) []*array.Array {
	return slices.DeleteFunc(a.Columns(), func(column *array.Array) bool { return !column.DType().IsFloat() })
}

// mapFloats is mapColumns for those that floatColumns returns, which it numbers.
func mapFloats(a *array.Array, replace func(number int, column *array.Array) *array.Array) *array.Array {
	count := 0
	return mapColumns(operand{Array: a}, func(column operand) *array.Array {
		if !column.DType().IsFloat() {
			return column.Array
		}
		count++
		return replace(count-1, column.Array)
	})
}
