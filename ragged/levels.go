package ragged

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// FromLengths groups rows into sequences of the given lengths, with one slice or tensor of lengths for each
// level, outermost first. Rows is a tensor, whose items are grouped, or a Go value as [Of] takes.
func FromLengths(rows any, lengths ...any) *Tensor {
	return group("FromLengths", "lengths", rows, lengths, array.Grouping.CheckLengths)
}

// FromOffsets groups rows into sequences that start at the given offsets, with one slice or tensor of
// offsets for each level, outermost first. Each starts at 0, never decreases, and ends at the number of
// entries in the next level, or of rows.
func FromOffsets(rows any, offsets ...any) *Tensor {
	return group("FromOffsets", "offsets", rows, offsets, array.Grouping.CheckOffsets)
}

type groupingCheck func(array.Grouping, device.Buffer) device.Buffer

func group(op fault.Op, what string, rows any, levels []any, check groupingCheck) *Tensor {
	base := valueOf(op, "rows", rows).WithItems(op, "rows")
	build := func(levels []any) *array.Array {
		a, noun := base, "row"
		for level, v := range slices.Backward(levels) {
			name := fmt.Sprintf("the %s of level %d", what, level)
			if v == nil {
				panic(op.Errorf("%s are nil; want a slice or a tensor of integers", name))
			}
			values := valueOn(op, name, a.Device(), v).Integers(op, name)
			a = array.NewLevel(check(array.Grouping{Op: op, Name: name, Count: a.Len(), Noun: noun}, values), a)
			noun = fmt.Sprintf("level-%d sequence", level)
		}
		return a
	}
	var a *array.Array
	err := fault.Catch(func() { a = build(levels) })
	if err == nil {
		return (*Tensor)(a)
	}
	reversed := slices.Clone(levels)
	slices.Reverse(reversed)
	if fault.Catch(func() { build(reversed) }) == nil {
		panic(op.Errorf("the levels fit only in reverse order; give the %s of the outermost level first", what))
	}
	panic(err)
}
