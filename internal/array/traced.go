package array

import (
	"sync/atomic"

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

// MapLeaves returns the tree with each Leaf replaced, the bytes of strings included, depth first.
func (a *Array) MapLeaves(replace func(leaf *Array) *Array) *Array {
	switch {
	case a.kind == Leaf:
		return replace(a)
	case a.child != nil:
		return a.WithChild(a.child.MapLeaves(replace))
	}
	return a.WithFields(func(_ int, field *Array) *Array { return field.MapLeaves(replace) })
}

// Columns returns every Leaf and Text of the tree, depth first: the nodes whose entries a recording follows.
func (a *Array) Columns() []*Array {
	switch a.kind {
	case Leaf, Text:
		return []*Array{a}
	case Axis, Level:
		return a.child.Columns()
	}
	var columns []*Array
	for _, field := range a.Fields() {
		columns = append(columns, field.Columns()...)
	}
	return columns
}

// TraceData returns a Leaf, a Text or a Level as a recording knows it.
func (a *Array) TraceData() trace.Data { return trace.Data{Buffer: a.data, Len: a.n, Serial: a.serial} }

// Traced reports whether a step from the columns would be kept: by a recording, or by a tape that one is on.
func Traced(columns ...*Array) bool {
	for _, column := range columns {
		if column.mark.Live() {
			return true
		}
	}
	return trace.Current() != nil
}

// Derive returns a Leaf of data that was computed from other leaves. Pull is its gradient.
func Derive(data device.Buffer, reads trace.Relation, pull func(cotangent device.Buffer, inputs trace.Inputs), from ...*Array) *Array {
	leaf := NewLeaf(data)
	if Traced(from...) {
		leaf.record(trace.Step{Pull: pull, Reads: reads}, from)
	}
	return leaf
}

// Computed is [Derive] for data that has no gradient.
func Computed(data device.Buffer, reads trace.Relation, from ...*Array) *Array {
	leaf := NewLeaf(data)
	if trace.Recording() {
		leaf.record(trace.Step{Reads: reads}, from)
	}
	return leaf
}

// Constant tells a recording that an op made a's values from those of no tensor, and returns a.
func (a *Array) Constant() *Array {
	if r := trace.Current(); r != nil {
		for _, column := range a.Columns() {
			r.Constant(column.TraceData())
		}
	}
	return a
}

var serials atomic.Uint32

// record notes the step that made a Leaf, a Text or a Level that is still being built.
func (a *Array) record(step trace.Step, from []*Array) {
	if r := trace.Current(); r != nil {
		inputs := make([]trace.Data, len(from))
		for i, column := range from {
			inputs[i] = column.TraceData()
		}
		a.serial = serials.Add(1)
		step.Recorded = r.Record(step, a.TraceData(), inputs...)
	}
	if step.Pull == nil {
		return
	}
	marks := make([]*trace.Mark, len(from))
	for i, leaf := range from {
		marks[i] = leaf.mark
	}
	a.mark = trace.Record(step, a.n, marks...)
}

// Following returns a with its floats put on every open tape that one of the inputs, which may be nil, is on.
// An op calls it when it read no value of its inputs, so that a gradient through it is zeros and not an error.
func (a *Array) Following(inputs ...*Array) *Array {
	var marks []*trace.Mark
	for _, input := range inputs {
		marks = input.liveMarks(marks)
	}
	if marks == nil {
		return a
	}
	return a.MapLeaves(func(leaf *Array) *Array {
		if !leaf.DType().IsFloat() {
			return leaf
		}
		step := trace.Step{Pull: func(g device.Buffer, in trace.Inputs) { in.Add(0, g) }}
		return leaf.WithData(leaf.data, trace.Record(step, leaf.n, append([]*trace.Mark{leaf.mark}, marks...)...))
	})
}

// OnTape reports whether a gradient is being taken with respect to anything that a depends on.
func (a *Array) OnTape() bool { return a.liveMarks(nil) != nil }

func (a *Array) liveMarks(marks []*trace.Mark) []*trace.Mark {
	if a == nil {
		return marks
	}
	if a.mark.Live() {
		marks = append(marks, a.mark)
	}
	for _, field := range a.Fields() {
		marks = field.liveMarks(marks)
	}
	return a.child.liveMarks(marks)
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
	if (a.kind == Leaf || a.kind == Text) && Traced(a) {
		b.record(trace.Step{Reads: trace.Shifted(0), Pull: func(g device.Buffer, in trace.Inputs) { in.Add(0, g.To(from)) }}, []*Array{a})
	}
	return b
}
