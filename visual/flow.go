package visual

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
)

// follow runs an op that moves the items of x, and describes the plan that the op itself recorded, so
// that the chart cannot disagree with it.
func follow(name fault.Op, x *ragged.Tensor, op func(*ragged.Tensor) *ragged.Tensor) *figure.Flow {
	before := (*array.Array)(x).WithItems(name, "x")
	after, plan := array.Sources(before, func(a *array.Array) *array.Array { return (*array.Array)(op((*ragged.Tensor)(a))) })
	if !plan.Present() {
		panic(name.Errorf("x is %s, which holds no values to follow", listing.Type(before)))
	}
	source := device.Download[int](plan)
	return &figure.Flow{
		Heading: figure.Heading{Title: string(name), Notes: []string{listing.Type(before)}},
		Before:  side(before), After: side(after), Source: source, Uses: figure.Uses(source, before.Len()),
	}
}

func side(a *array.Array) figure.Side {
	s := figure.Side{Count: a.Len(), Preview: preview(a), Null: a.IsNull}
	if level := itemLevel(a); level != nil {
		s.Lengths = lengthsOf(level)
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
