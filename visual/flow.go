package visual

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
)

// follow runs an op that moves the items of x, and charts the plan that the op itself recorded, so that the
// chart cannot disagree with it. Describe adds a note. Where the op did more than move items, the chart is that of [Op].
func follow(name fault.Op, x *ragged.Tensor, op func(), describe func(*figure.Flow) string) *Chart {
	run, call := runOne(name, op)
	before := (*array.Array)(x)
	after, source := run.Sources(call, before)
	if !source.Present() {
		return &Chart{run.Picture(call)}
	}
	dev := before.Device()
	uses := dev.Alloc(dtype.Int64, before.Len())
	dev.ScatterAdd(uses, device.Buffer{}, source, device.Iota(dev, source.Len(), 1, 0), 1)
	flow := &figure.Flow{Before: side(before), After: side(after), Source: source, Uses: uses}
	flow.Heading = figure.Heading{Title: string(name), Notes: []string{listing.Type(before), describe(flow)}}
	return &Chart{flow}
}

// trues counts on a mask's device where it is true.
func trues(mask device.Buffer) int {
	return device.Fold(device.Sum, device.Cast(mask, dtype.Int64), 1).Int(0)
}

func side(a *array.Array) figure.Side {
	s := figure.Side{Count: a.Len(), Preview: preview(a), Null: a.IsNull}
	if level := itemLevel(a); level != nil {
		s.Lengths = device.Lengths(level.Offsets())
	}
	if a.Kind() == array.Level && (a.Child().Kind() == array.Leaf || a.Child().Kind() == array.Text) {
		element := preview(a.Child())
		s.Cells = func(i int) (cells []string) {
			const widest = 32 // more than a box could show
			for k, end := a.Span(i); k < end; k++ {
				cells = append(cells, element(k, widest).String())
			}
			return cells
		}
	}
	return s
}

// itemLevel returns the level that gives an item its length: its own, or that of a record's only sequence.
func itemLevel(a *array.Array) *array.Array {
	if a.Kind() == array.Level {
		return a
	}
	var only *array.Array
	for _, field := range a.Fields() {
		if field.Kind() == array.Level {
			if only != nil {
				return nil
			}
			only = field
		}
	}
	return only
}
