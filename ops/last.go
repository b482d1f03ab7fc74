package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// First returns the first row of each innermost sequence, or a null row for an empty one.
// The levels above stay.
func First(x *ragged.Tensor) *ragged.Tensor { return endRows("First", x, true) }

// Last returns the last row of each innermost sequence, or a null row for an empty one.
// The levels above stay.
func Last(x *ragged.Tensor) *ragged.Tensor { return endRows("Last", x, false) }

func endRows(op fault.Op, x *ragged.Tensor, first bool) *ragged.Tensor {
	if trace.Wanted() {
		return recorded(op, func() *ragged.Tensor { return endRows(op, x, first) }, "x", x)
	}
	sequences, level := innermost(op, "x", x)
	rows, occupied := takeEnds(sequences.Offsets(), sequences.Child(), first, false)
	return tensor(tree(x).WithUnder(level, rows.WithValid(device.BothTrue(rows.Valid(), occupied))))
}

// LastOptions configures [LastInstance]. The zero value takes the last row under each outermost sequence.
type LastOptions struct {
	Level      int                                 // whose sequences give one row each
	First      bool                                // take the first row instead
	Bias       *ragged.Tensor                      // one row to add, or nil
	Activation func(*ragged.Tensor) *ragged.Tensor // such as ops.Tanh, or nil
}

// LastInstance is Paddle's layer of that name: the last row under each sequence of a level, or a zero row
// where there is none, plus a bias, through an activation. The levels above stay.
func LastInstance(x *ragged.Tensor, o LastOptions) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("LastInstance", func() *ragged.Tensor { return LastInstance(x, o) }, "x options", x, o)
	}
	const op fault.Op = "LastInstance"
	level := tree(x).Level(op, "x", o.Level)
	sequences := tree(x).Under(level)
	rows, _ := takeEnds(sequences.RowOffsets(), sequences.Rows(), o.First, true)
	rows = rows.WithValid(device.BothTrue(rows.Valid(), sequences.Valid()))
	if o.Bias != nil {
		rows = pairWithRow(op, operand{"x", rows}, operand{"the bias", rowLike(op, "the bias", rows, o.Bias)}, addition().columns)
	}
	result := tensor(tree(x).WithUnder(level, rows))
	if o.Activation != nil {
		activated := calling("activation", -1, func() *ragged.Tensor { return o.Activation(result) }, result)
		result = tensor(tree(activated).Given(op, "the result of the activation"))
	}
	return result
}

// takeEnds takes one end row of each sequence. If some are empty, occupied says which, and they get a row of
// zeros or, unless zeros are wanted, any row.
func takeEnds(offsets device.Buffer, rows *array.Array, first, zeros bool) (ends *array.Array, occupied device.Buffer) {
	plan := device.Rows(offsets.Starts())
	if !first {
		plan.Starts, plan.Shift = offsets.Ends(), -1
	}
	if noneEmpty(offsets, rows.Len()) {
		return array.Take(plan, rows), device.Buffer{}
	}
	occupied = device.Occupied(offsets)
	if !zeros && rows.Len() > 0 && isFlat(rows) {
		return array.Take(plan, rows), occupied // an empty sequence gets a neighbour's row, or from outside the rows the last
	}
	plan.Starts = orConstant(occupied, plan.Starts, rows.Len()-plan.Shift)
	return array.Take(plan, rows, rows.Zeros(1)), occupied
}

// noneEmpty reports whether every sequence holds something, given the entries that they hold in all.
func noneEmpty(offsets device.Buffer, entries int) bool {
	n := offsets.Len() - 1
	if entries < n {
		return false
	}
	shortest, _ := device.LengthRange(offsets)
	return shortest > 0 || n == 0
}

// isFlat reports whether every column of rows has one number or bool for each, and none is traced.
func isFlat(rows *array.Array) bool {
	if rows.Kind() == array.Record {
		return !slices.ContainsFunc(rows.Fields(), func(field *array.Array) bool { return !isFlat(field) })
	}
	return rows.Kind() == array.Leaf && !array.Traced(rows)
}
