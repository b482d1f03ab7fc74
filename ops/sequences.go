package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Reverse reverses the rows within each innermost sequence. For another level, see [Stride].
func Reverse(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Reverse", func() *ragged.Tensor { return Reverse(x) }, "x", x)
	}
	sequences, level := innermost("Reverse", "x", x)
	rows, plan := sequences.Child(), device.Rows(reversal(sequences.Offsets()))
	if !rows.OnTape() || !isBlock(rows) {
		return tensor(tree(x).WithUnder(level+1, array.Take(plan, rows)))
	}
	// The plan undoes itself, so the gradient needs no sums.
	width, elements := rows.Width(), rows.Elements()
	pull := func(g device.Buffer, in trace.Inputs) { in.Add(0, plan.Move(width, g)) }
	return tensor(tree(x).WithElements(array.Derive(plan.Move(width, elements.Data()), trace.Relation{}, pull, elements)))
}

// Expand repeats item i of x once for each row of like's innermost sequence i, inside the levels of like.
// If x has as many levels as like has outer ones, or more, its first are like's, as they are after pooling
// like's innermost level, and the entries under them are repeated.
func Expand(x, like *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Expand", func() *ragged.Tensor { return Expand(x, like) }, "x like", x, like)
	}
	const op fault.Op = "Expand"
	sequences, level := innermost(op, "like", like)
	items := tree(x).WithItems(op, "x").On(op, "x", sequences.Device())
	outer := tree(like)
	if level > 0 && items.Levels() >= level {
		checkLevels(op, operand{"like", outer}, operand{"x", items}, level)
		outer, items = withNullsOf(outer, level, items), items.Under(level)
	}
	if items.Len() != sequences.Len() {
		panic(op.Errorf("x has %s, but like has %s; want one for each",
			fault.Count(items.Len(), "item"), fault.Count(sequences.Len(), "innermost sequence")))
	}
	return tensor(outer.WithUnder(level+1, repeated(items, sequences.Offsets())))
}

// Repeat repeats each entry of a level's sequences in place. Times is one count for all, or has the
// structure of x down to those entries, or down to any level above them.
func Repeat(x *ragged.Tensor, level int, times any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Repeat", func() *ragged.Tensor { return Repeat(x, level, times) }, "x level times", x, level, times)
	}
	const op fault.Op = "Repeat"
	l := levelOf(op, "x", x, level)
	given := countsIn(op, "times", l.Device(), times)
	if given.IsScalar() || level == Columns {
		count := sameCount(op, given)
		entries := repeatedEvenly(l.Child(), count.Int(0))
		return l.resized(mul(l.Offsets(), count), entries, multiplying(op, given))
	}
	depth := l.above + 1
	if level == Whole {
		depth = 0
	}
	counts := entriesAt(op, given, l.x, depth).Integers(op, "times")
	checkSum(counts)
	bounds := device.Scan(counts)
	return l.regrouped(lookUp(bounds, l.Offsets()), repeated(l.Child(), bounds))
}

// Tile joins copies of each sequence of a level end to end. Times is one count for all, or one for each sequence.
func Tile(x *ragged.Tensor, level int, times any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Tile", func() *ragged.Tensor { return Tile(x, level, times) }, "x level times", x, level, times)
	}
	const op fault.Op = "Tile"
	l := levelOf(op, "x", x, level)
	given := countsIn(op, "times", l.Device(), times)
	lengths := device.Lengths(l.Offsets())
	counts := orConstant(device.Occupied(l.Offsets()), l.integers(op, "times", tensor(given.Array)), 0)
	checkSum(counts)
	tiles := device.Scan(counts)
	sizes := device.Expand(lengths, tiles, total(tiles))
	checkSum(sizes)
	plan := device.Spans(device.Expand(l.Offsets().Starts(), tiles, sizes.Len()), sizes)
	return l.resized(lookUp(plan.Bounds, tiles), array.Take(plan, l.Child()), multiplying(op, given))
}

// multiplying returns how the number of columns grows.
func multiplying(op fault.Op, times operand) func(before int) int {
	return func(before int) int { return device.Product(before, sameCount(op, times).Int(0)) }
}

func sameCount(op fault.Op, times operand) device.Buffer {
	if !times.IsScalar() {
		panic(op.Errorf("times is %s, but all rows must keep one number of columns; want one integer", times.Type()))
	}
	return times.Data()
}

// Windows replaces each entry of a level's sequences with a dense window of size entries that begins start
// entries after it, or before it if start is negative. Beyond the ends of the sequence is fill: a scalar,
// one entry, or nil for null. Windows(x, -1, -1, 3, 0) is the context of a convolution of width 3.
func Windows(x *ragged.Tensor, level, start, size int, fill any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Windows", func() *ragged.Tensor { return Windows(x, level, start, size, fill) }, "x level start size fill", x, level, start, size, fill)
	}
	const op fault.Op = "Windows"
	l := levelOf(op, "x", x, level)
	checkPositive(op, "size", size)
	entries, n := l.Child(), l.Child().Len()
	blank := rowLike(op, "fill", entries, fill)
	device.Product(n+1, size)
	dev, cells := l.Device(), n*size
	windows := func(values, fill device.Buffer) device.Buffer {
		dst := dev.Alloc(values.DType(), device.Product(cells, fill.Len()))
		dev.Windows(dst, values, l.Offsets(), fill, min(max(start, -n-size), n))
		return dst
	}
	var result *array.Array
	if isPlain(entries) && isPlain(blank.WithValid(device.Buffer{})) {
		shape := entries.Dims()
		shape[0] = cells
		result = array.NewDense(array.NewLeaf(windows(entries.Elements().Data(), blank.Elements().Data())), shape)
		if blank.Valid().Present() {
			result = result.WithValid(windows(device.Filled(dev, dtype.Bool, n, 1), blank.Valid()))
		}
	} else {
		// The windows of the entries' positions are the plan for entries of any type.
		plan := device.Rows(windows(device.Iota(dev, n, 0, 1), device.Constant(dev, dtype.Int64, n)))
		if n > 0 && trace.Current() != nil { // an explanation follows only so many runs
			plan, blank = windowRuns(plan.Starts, n, size), copies(blank, size)
		}
		result = array.Take(plan, entries, blank)
	}
	return l.refilled(array.NewAxis(n, size, result))
}

// windowRuns joins the positions in n windows into runs, of entries or of the blanks that start at position n.
func windowRuns(positions device.Buffer, n, size int) device.Runs {
	dev, cells := positions.Device(), positions.Len()
	shifts := orConstant(less(positions, constant(positions, n)), sub(positions, device.Iota(dev, cells, 0, 1)), n)
	_, bounds := runs(device.Keys{Values: shifts}, evenOffsets(dev, n, size))
	return device.Runs{Starts: lookUp(positions, bounds.Starts()), Bounds: bounds, Total: cells}
}
