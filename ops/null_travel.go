package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
)

// inheritNulls returns the same value with every element marked null that lies in a null row or record.
func inheritNulls(a *array.Array) *array.Array {
	if isUnflagged(a) {
		return a
	}
	switch a.Kind() {
	case array.Level:
		return a.WithChild(inheritNulls(a.Child()))
	case array.Axis:
		return a.WithChild(inheritNulls(a.Child().Inheriting(a.Valid(), a.Size())))
	case array.Record, array.Bundle:
		return a.WithFields(func(_ int, field *array.Array) *array.Array { return inheritNulls(field.Inheriting(a.Valid(), 1)) })
	}
	return a
}

// sharingNulls returns two values with the sequences of each emptied wherever the other has a null in their
// place, as far down as they are alike. What is null in either then makes no difference to their structures.
func sharingNulls(a, b *array.Array) (_, _ *array.Array) {
	if a.Kind() != b.Kind() || a.Len() != b.Len() || !a.HasSequences() || !a.HasNulls() && !b.HasNulls() {
		return a, b
	}
	a, b = a.Masked(b.Valid()), b.Masked(a.Valid())
	switch {
	case a.Kind() == array.Axis && a.Size() == b.Size(), a.Kind() == array.Level && device.SameInts(a.Offsets(), b.Offsets()):
		left, right := sharingNulls(a.Child(), b.Child())
		return a.WithChild(left), b.WithChild(right)
	case a.Child() == nil && slices.Equal(a.Names(), b.Names()):
		right := slices.Clone(b.Fields())
		a = a.WithFields(func(k int, left *array.Array) *array.Array {
			left, right[k] = sharingNulls(left, right[k])
			return left
		})
		return a, b.WithFields(func(k int, _ *array.Array) *array.Array { return right[k] })
	}
	return a, b
}

// withNullsOf returns a with each empty sequence of its first depth levels made null where it is in one of the others.
func withNullsOf(a *array.Array, depth int, others ...*array.Array) *array.Array {
	for _, other := range others {
		if depth == 0 || other.Levels() == 0 || other.Len() != a.Len() {
			continue
		}
		if other.Valid().Present() {
			a = a.Masked(device.Map(device.Max, other.Valid(), device.Occupied(a.Offsets())))
		}
		if depth > 1 {
			a = a.WithChild(withNullsOf(a.Child(), depth-1, other.Child()))
		}
	}
	return a
}

// isUnflagged reports whether a is one column, under levels and axes that have no null flags.
func isUnflagged(a *array.Array) bool {
	for (a.Kind() == array.Level || a.Kind() == array.Axis) && !a.Valid().Present() {
		a = a.Child()
	}
	return a.Kind() == array.Leaf
}
