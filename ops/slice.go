package ops

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Slice keeps the entries from start up to end of each sequence of a level, as Python's [start:end] does:
// a negative position counts from the end, nil leaves that side open, and a sequence that is too short
// gives what it has. Slice(x, level, 0, k) is the first k. Start and end may give one position for each sequence.
func Slice(x *ragged.Tensor, level int, start, end any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Slice", func() *ragged.Tensor { return Slice(x, level, start, end) }, "x level start end", x, level, start, end)
	}
	const op fault.Op = "Slice"
	if band, ok := sliceOfColumns(tree(x), level, start, end); ok {
		return tensor(band)
	}
	l := levelOf(op, "x", x, level)
	firsts, sizes := l.span(op, start, end)
	if level == Whole {
		first := firsts.Int(0)
		return tensor(l.x.Slice(first, first+sizes.Int(0)))
	}
	plan := device.Spans(add(l.Offsets().Starts(), firsts), sizes)
	entries := array.Take(plan, l.Child())
	if start != nil && !isScalar(start) || end != nil && !isScalar(end) {
		return l.regrouped(plan.Bounds, entries)
	}
	return l.resized(plan.Bounds, entries, func(columns int) int {
		// Cutting a stand-in for one row gives the size even if x has no rows.
		_, sizes := levelOf(op, "x", tensor(blanks(l.Device(), columns)), Whole).span(op, start, end)
		return sizes.Int(0)
	})
}

// sliceOfColumns takes the same columns from every row, if that needs no plan.
func sliceOfColumns(a *array.Array, level int, start, end any) (*array.Array, bool) {
	if level != Columns || !hasBlockOfColumns(a) {
		return nil, false
	}
	rows := a.Rows()
	bounds := [2]int{0, rows.Size()}
	for k, given := range [2]any{start, end} {
		switch position, ok := given.(int); {
		case ok && position < 0:
			bounds[k] = max(position+rows.Size(), 0)
		case ok:
			bounds[k] = min(position, rows.Size())
		case given != nil:
			return nil, false
		}
	}
	shape, elements := rows.Dims(), rows.Elements()
	if shape[1] = bounds[1] - bounds[0]; shape[1] <= 0 || elements.Len() == 0 {
		return nil, false
	}
	each := rows.Child().Width()
	columns := device.Columns{First: bounds[0] * each, Count: shape[1] * each, Width: rows.Size() * each}
	band := array.Derive(columns.Of(elements.Data()), trace.Relation{}, func(g device.Buffer, in trace.Inputs) { in.AddColumns(0, columns, g) }, elements)
	return a.WithUnder(a.Levels(), array.NewDense(band, shape)), true
}

// hasBlockOfColumns reports whether an argument, as yet unchecked, has dense rows that are a block.
func hasBlockOfColumns(a *array.Array) bool {
	return a != nil && !a.IsScalar() && a.Rows().Kind() == array.Axis && isBlock(a.Rows())
}

// isBlock reports whether rows are one buffer of values that cannot be null, and no recording needs a plan for moving them.
func isBlock(rows *array.Array) bool {
	return rows.Elements().Kind() == array.Leaf && !canBeNull(rows) && trace.Current() == nil
}

// span returns where the slice of each sequence starts in it, and its size.
func (l level) span(op fault.Op, start, end any) (firsts, sizes device.Buffer) {
	lengths := device.Lengths(l.Offsets())
	position := func(name string, v any) device.Buffer {
		switch at, ok := v.(int); {
		case !ok:
			return clamped(l.integers(op, name, v), lengths)
		case at < 0:
			return device.MapConstant(device.Max, device.MapConstant(device.Add, lengths, at), 0)
		default:
			return device.MapConstant(device.Min, lengths, at)
		}
	}
	if start == nil {
		start = 0
	}
	firsts, ends := position("start", start), lengths
	if end != nil {
		ends = position("end", end)
	}
	return firsts, sub(device.Map(device.Max, ends, firsts), firsts)
}

// clamped counts negative positions from the end, and keeps every position within its sequence.
func clamped(positions, lengths device.Buffer) device.Buffer {
	if least, _ := device.Extent(positions, device.Buffer{}); least < 0 {
		fromEnd := device.MapConstant(device.Max, add(positions, lengths), 0)
		positions = device.Select(less(positions, constant(positions, 0)), fromEnd, positions)
	}
	return device.Map(device.Min, positions, lengths)
}

// Stride keeps every step-th entry of each sequence of a level, as Python's [::step] does.
// A negative step goes backwards from the last entry, so -1 reverses.
func Stride(x *ragged.Tensor, level, step int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Stride", func() *ragged.Tensor { return Stride(x, level, step) }, "x level step", x, level, step)
	}
	const op fault.Op = "Stride"
	l := levelOf(op, "x", x, level)
	if step == 0 {
		panic(op.Errorf("step is 0; want a positive step, or a negative one to go backwards"))
	}
	firsts, shift, size := l.Offsets().Starts(), 0, step
	if step < 0 {
		firsts, shift, size = l.Offsets().Ends(), -1, -max(step, -math.MaxInt)
	}
	offsets := strided(l.Offsets(), size)
	return l.resized(offsets, l.take(device.Progress(firsts, offsets, shift, step)), func(columns int) int {
		return min((columns-1)/size+1, columns)
	})
}
