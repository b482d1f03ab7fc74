package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Two more values for an argument called level, besides 0 for the outermost level and -1 for the innermost.
const (
	// Whole treats the tensor as one sequence of its items: Max(x, Whole) is the greatest of all rows.
	Whole = array.Whole
	// Columns treats each row as a sequence along its first dense axis: Sum(x, Columns) adds up each row.
	Columns = array.Columns
)

// level is the sequences that an op works within, and the way back to the tensor around them.
type level struct {
	*array.Array // the sequences; Child holds their entries. With Columns, a null one is not empty
	x            operand
	above        int // levels of x above the sequences
	number       int // above again, or Whole or Columns
}

func levelOf(op fault.Op, name string, x *ragged.Tensor, number int) level {
	a := tree(x).WithItems(op, name)
	l := level{x: operand{name, a}, number: number}
	switch rows := a.Rows(); {
	case number == Whole:
		l.Array = array.NewLevel(evenOffsets(a.Device(), 1, a.Len()), a)
	case number == Columns && rows.Kind() == array.Axis:
		l.above = a.Levels()
		l.Array = array.NewLevel(evenOffsets(a.Device(), rows.Len(), rows.Size()), rows.Child().Inheriting(rows.Valid(), rows.Size())).WithValid(rows.Valid())
	case number == Columns:
		panic(op.Errorf("%s is %s, whose rows have no columns; pass -1 for the innermost level, or ops.Whole%s", name, a.Type(), array.DenseHint(a)))
	case a.Levels() == 0 && a.Kind() != array.Record:
		panic(op.Errorf("%s has no levels: it is %s; pass the level ops.Whole to treat it as one sequence, "+
			"or group its rows into sequences with ragged.FromLengths", name, a.Type()))
	default:
		l.above = a.Level(op, name, number)
		l.Array, l.number = a.Under(l.above), l.above
	}
	return l
}

// levelOver returns the level whose entries lie under the first depth levels of x.
func levelOver(op fault.Op, x operand, depth int) level {
	if depth == 0 {
		return levelOf(op, x.name, tensor(x.Array), Whole)
	}
	return levelOf(op, x.name, tensor(x.Array), depth-1)
}

// size returns the length of every sequence of Whole or Columns.
func (l level) size() int {
	if l.number == Columns {
		return l.x.Rows().Size()
	}
	return l.x.Len()
}

// each returns x with one entry of node in place of each sequence, and null for a null one.
func (l level) each(node *array.Array) *ragged.Tensor { return l.around(node.Masked(l.Valid())) }

// around returns the levels of x above the sequences, over node.
func (l level) around(node *array.Array) *ragged.Tensor {
	if l.number == Whole {
		return tensor(node.Item(0))
	}
	return tensor(l.x.WithUnder(l.above, node))
}

// regrouped returns x with other sequences in place of the level's.
func (l level) regrouped(offsets device.Buffer, entries *array.Array) *ragged.Tensor {
	return l.each(array.NewLevel(offsets, entries))
}

// resized is regrouped for an op under which columns stay dense, and come to the given number.
func (l level) resized(offsets device.Buffer, entries *array.Array, columns func(before int) int) *ragged.Tensor {
	if l.number == Columns {
		return l.each(array.NewAxis(l.Len(), columns(l.size()), entries))
	}
	return l.regrouped(offsets, entries)
}

// refilled returns x with as many other entries in each sequence.
func (l level) refilled(entries *array.Array) *ragged.Tensor {
	return l.resized(l.Offsets(), entries, func(before int) int { return before })
}

// take returns the entries at positions that count through all sequences.
func (l level) take(positions device.Buffer) *array.Array {
	return array.Take(device.Rows(positions), l.Child())
}

// path names sequence i, as in "x[2][0]".
func (l level) path(i int) string {
	if l.number == Whole {
		return l.x.name
	}
	return l.x.name + pathTo(l.x.Array, l.above, i)
}

// integers returns one integer for each sequence. V gives one for all, or one for each sequence of this level or one above.
func (l level) integers(op fault.Op, name string, v any) device.Buffer {
	values := integersIn(op, name, l.Device(), v)
	if values.IsScalar() {
		return device.Repeat(values.Data(), l.Len())
	}
	if l.number == Whole {
		panic(op.Errorf("%s is %s, but the level ops.Whole has one sequence; want one integer", name, values.Type()))
	}
	return entriesAt(op, operand{name, values}, l.x, l.above).Integers(op, name)
}
