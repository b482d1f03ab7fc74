package explain

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// cotangents returns what the gradient of a call was given for its results and passed on for its arguments.
func (r *Run) cotangents(call *trace.Call) (given, passed []operand) {
	forward := r.step(call.Gradient.Of)
	for _, o := range forward.out {
		if cotangent, ok := o.given(call.Gradient); ok {
			given = append(given, cotangent)
		}
	}
	for _, o := range forward.in {
		if cotangent, ok := o.passed(call.Gradient); ok {
			passed = append(passed, cotangent)
		}
	}
	return given, passed
}

// given returns the cotangent of a result, and whether the walk reached it.
func (o operand) given(g *trace.Gradient) (operand, bool) {
	return o.cotangent(func(c *trace.Column) []trace.Part {
		if total := g.Totals[c]; total.Present() {
			return []trace.Part{{Values: total}}
		}
		return nil
	})
}

// passed returns a call's share of the cotangent of an argument, and whether it has one.
func (o operand) passed(g *trace.Gradient) (operand, bool) {
	return o.cotangent(func(c *trace.Column) []trace.Part { return g.Parts[c] })
}

// cotangent returns the operand with the sum of its parts in each column of floats.
func (o operand) cotangent(partsOf func(*trace.Column) []trace.Part) (cotangent operand, reached bool) {
	replace := func(leaf *array.Array) *array.Array {
		if !leaf.DType().IsFloat() {
			return leaf
		}
		parts := partsOf(o.run.column(leaf))
		if reached = reached || len(parts) > 0; len(parts) == 1 && parts[0].Values.Len() == leaf.Len() {
			return leaf.WithData(parts[0].Values, nil)
		}
		sum := device.Filled(leaf.Device(), leaf.DType(), leaf.Len(), 0)
		for _, part := range parts {
			window := sum.Slice(part.At, part.At+part.Values.Len())
			leaf.Device().Map(device.Add, window, window, part.Values)
		}
		return leaf.WithData(sum, nil)
	}
	cotangent = operand{run: o.run, name: "∂" + o.name}
	if o.list == nil {
		cotangent.tensor = o.tensor.MapLeaves(replace)
		return cotangent, reached
	}
	contents := o.list.Contents()
	contents.Items = make([]*array.Array, o.count())
	for i, item := range o.tensors() {
		if item != nil {
			contents.Items[i] = item.MapLeaves(replace)
		}
	}
	cotangent.list = array.NewList(contents)
	return cotangent, reached
}
