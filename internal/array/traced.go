package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// Mark returns a Leaf's place in the trace.
func (a *Array) Mark() *trace.Mark { return a.mark }

// WithData returns a Leaf with other values, as many as before, that have the given place in the trace.
func (a *Array) WithData(data device.Buffer, mark *trace.Mark) *Array {
	b := *a
	b.data, b.mark = data, mark
	return &b
}

// Leaves returns every Leaf of the tree, the bytes of strings included, depth first.
func (a *Array) Leaves() []*Array {
	var leaves []*Array
	a.MapLeaves(func(leaf *Array) *Array {
		leaves = append(leaves, leaf)
		return leaf
	})
	return leaves
}

// MapLeaves returns the tree with each Leaf replaced, in the order of [Array.Leaves].
func (a *Array) MapLeaves(replace func(leaf *Array) *Array) *Array {
	switch {
	case a.kind == Leaf:
		return replace(a)
	case a.child != nil:
		return a.WithChild(a.child.MapLeaves(replace))
	}
	return a.WithFields(func(_ int, field *Array) *Array { return field.MapLeaves(replace) })
}

// Traced reports whether any of the leaves is on an open tape, so that [Derive] would record a step.
func Traced(leaves ...*Array) bool {
	for _, leaf := range leaves {
		if leaf.mark.Live() {
			return true
		}
	}
	return false
}

// Derive returns a Leaf of data that was computed from other leaves. Pull is its gradient.
func Derive(data device.Buffer, pull func(cotangent device.Buffer, inputs trace.Inputs), from ...*Array) *Array {
	leaf := NewLeaf(data)
	if Traced(from...) {
		leaf.record(trace.Step{Pull: pull}, from)
	}
	return leaf
}

// record marks a Leaf that is still being built.
func (a *Array) record(step trace.Step, from []*Array) {
	marks := make([]*trace.Mark, len(from))
	for i, leaf := range from {
		marks[i] = leaf.mark
	}
	a.mark = trace.Record(step, a.n, marks...)
}

// Sources runs an op that moves items on x, and returns its result with the plan that the op recorded:
// for each item of the result, the item of x that it is. The plan is absent if the op moved no items.
func Sources(x *Array, op func(*Array) *Array) (result *Array, sources device.Buffer) {
	var tape trace.Tape
	defer tape.Close()
	result = op(x.MapLeaves(func(leaf *Array) *Array { return leaf.WithData(leaf.data, tape.Watch(leaf.mark, leaf.n)) }))
	for _, leaf := range result.Leaves() {
		if step, ok := tape.Step(leaf.mark); ok && step.Items.Starts.Present() {
			return result, step.Items.Indices()
		}
	}
	return result, device.Absent(x.Device())
}

// To returns the tree on another device.
func (a *Array) To(dev device.Backend) *Array {
	from := a.Device()
	if from == dev {
		return a
	}
	b := a.WithFields(func(_ int, field *Array) *Array { return field.To(dev) })
	b.data, b.valid = a.data.To(dev), a.valid.To(dev)
	if a.child != nil {
		b.child = a.child.To(dev)
	}
	if a.mark.Live() {
		b.record(trace.Step{Pull: func(g device.Buffer, in trace.Inputs) { in.Add(0, g.To(from)) }}, []*Array{a})
	}
	return b
}
