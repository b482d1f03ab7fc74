package ops

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Pad turns the innermost level into a dense axis as long as its longest sequence, making up the others
// with fill: a scalar, one row, or nil for null. The levels above stay.
func Pad(x *ragged.Tensor, fill any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Pad", func() *ragged.Tensor { return Pad(x, fill) }, "x fill", x, fill)
	}
	const op fault.Op = "Pad"
	sequences, _ := innermost(op, "x", x)
	_, longest := device.LengthRange(sequences.Offsets())
	return pad(op, x, longest, fill)
}

// PadTo is [Pad] to a given length. Longer sequences are cut short.
func PadTo(x *ragged.Tensor, length int, fill any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("PadTo", func() *ragged.Tensor { return PadTo(x, length, fill) }, "x length fill", x, length, fill)
	}
	const op fault.Op = "PadTo"
	if length < 0 {
		panic(op.Errorf("length is %d; want 0 or more, or use Pad for the longest", length))
	}
	return pad(op, x, length, fill)
}

func pad(op fault.Op, x *ragged.Tensor, length int, fill any) *ragged.Tensor {
	sequences, level := innermost(op, "x", x)
	rows, dev := sequences.Child(), sequences.Device()
	blank, slots := rowLike(op, "fill", rows, fill), device.Product(sequences.Len(), length)
	padded := func(values, blank device.Buffer) device.Buffer {
		dst := dev.Alloc(values.DType(), device.Product(slots, blank.Len()))
		dev.Pad(dst, values, sequences.Offsets(), blank)
		return dst
	}
	var result *array.Array
	if offsets := sequences.Offsets(); isBare(blank) && (isBare(rows) || isBlock(rows) && fits(offsets, length)) {
		shape := rows.Dims()
		shape[0] = slots
		values, fill := rows.Elements(), blank.Elements()
		result = array.NewDense(array.Derive(padded(values.Data(), fill.Data()), trace.Padded(offsets, length, fill.Len()), func(g device.Buffer, in trace.Inputs) {
			filled := device.Runs{Starts: device.Iota(dev, sequences.Len(), 0, length), Bounds: offsets, Total: rows.Len()}
			in.Add(0, filled.Move(fill.Len(), g))
		}, values, fill), shape)
	} else {
		// Padding the rows' positions gives the plan for rows of any type.
		sources := padded(device.Iota(dev, rows.Len(), 0, 1), device.Constant(dev, dtype.Int64, rows.Len()))
		result = array.Take(device.Rows(sources), rows, blank)
	}
	return tensor(tree(x).WithUnder(level, array.NewAxis(sequences.Len(), length, result).Masked(sequences.Valid())))
}

// fits reports whether no sequence is above a length.
func fits(offsets device.Buffer, length int) bool {
	_, longest := device.LengthRange(offsets)
	return longest <= length
}

// canBeNull reports whether dense rows or their elements have null flags.
func canBeNull(rows *array.Array) bool {
	return rows.Valid().Present() || rows.Kind() == array.Axis && canBeNull(rows.Child())
}

// isPlain reports whether rows are bare, with no need for a recorded plan.
func isPlain(rows *array.Array) bool { return isBare(rows) && trace.Current() == nil }

// isBare reports whether rows are one buffer of values, with no nulls and no gradient.
func isBare(rows *array.Array) bool {
	return !canBeNull(rows) && rows.Kind() != array.Level && rows.Elements().Kind() == array.Leaf && !rows.Elements().Mark().Live()
}

// Unpad undoes [Pad]: it turns the first dense axis into a level, keeping the first lengths[i] entries of row i.
// Lengths is flat, or has the levels of x, as [Count] gives.
func Unpad(x *ragged.Tensor, lengths any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Unpad", func() *ragged.Tensor { return Unpad(x, lengths) }, "x lengths", x, lengths)
	}
	const op fault.Op = "Unpad"
	a := tree(x).WithItems(op, "x")
	rows, dev := a.Rows(), a.Device()
	if rows.Kind() != array.Axis {
		panic(op.Errorf("x is %s, which has no dense axis to cut%s", a.Type(), cmp.Or(array.DenseHint(a), "; to group rows, use ragged.FromLengths")))
	}
	given := operand{"lengths", valueOn(op, "lengths", dev, lengths)}
	if given.Levels() > 0 {
		checkLevels(op, operand{"x", a}, given, max(a.Levels(), given.Levels()))
	}
	counts := given.Rows()
	if counts.Len() == rows.Len() && counts.Valid().Present() && rows.Valid().Present() {
		counts = counts.WithValid(device.Map(device.LessEqual, rows.Valid(), counts.Valid())) // a null row needs no length
	}
	kept := counts.Integers(op, "lengths")
	if kept.Len() != rows.Len() {
		panic(op.Errorf("got %s, but x has %s; want one for each", fault.Count(kept.Len(), "length"), fault.Count(rows.Len(), "row")))
	}
	kept = orConstant(rows.Valid(), kept, 0)
	if i, length, found := outside(kept, rows.Size()); found {
		panic(op.Errorf("%s is %d, but x is padded to %d; want 0 to %[3]d", elementName(given, i), length, rows.Size()))
	}
	plan := device.Spans(device.Iota(dev, rows.Len(), 0, rows.Size()), kept)
	return tensor(a.WithUnder(a.Levels(), array.NewLevel(plan.Bounds, array.Take(plan, rows.Child())).WithValid(rows.Valid())))
}
