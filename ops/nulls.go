package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// IsNull returns a mask of the null entries in each sequence of a level; with [Whole], of the null items.
func IsNull(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("IsNull", func() *ragged.Tensor { return IsNull(x, level) }, "x level", x, level)
	}
	l := levelOf("IsNull", "x", x, level)
	entries := l.Child()
	if !entries.Valid().Present() {
		return l.refilled(perEntry(device.Filled(l.Device(), dtype.Bool, entries.Len(), 0), entries))
	}
	return l.refilled(perEntry(not(entries.Valid()), entries))
}

// FillNull replaces each null row or element with fill, and each null sequence with an empty one.
// Fill is a scalar or one row. For records it is a scalar for every field that has nulls, or a struct or a
// map that gives the fill of the fields that it names.
func FillNull(x *ragged.Tensor, fill any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("FillNull", func() *ragged.Tensor { return FillNull(x, fill) }, "x fill", x, fill)
	}
	const op fault.Op = "FillNull"
	a := tree(x).Given(op, "x")
	if fill == nil {
		panic(op.Errorf("fill is nil; want a value to put in place of the nulls"))
	}
	return tensor(fillNulls(op, "fill", a, fill))
}

func fillNulls(op fault.Op, name string, a *array.Array, fill any) *array.Array {
	if a.IsScalar() {
		return fillNulls(op, name, a.AsEntry(), fill).Item(0)
	}
	if a.Kind() == array.Level {
		return a.WithValid(device.Buffer{}).WithChild(fillNulls(op, name, a.Child(), fill))
	}
	if a.DType() == dtype.Record {
		return shapedLike(a, fillFields(op, name, a.Flat(), fill))
	}
	blank := rowLike(op, name, a, fill)
	if !a.HasNulls() {
		return neverNull(a)
	}
	blank.RefuseNulls(op, name)
	if blank = neverNull(blank); a.Kind() == array.Axis && !a.Child().HasNulls() {
		return choose(a.Valid(), neverNull(a), blank)
	}
	elements, blanks := a.Flat(), blank.Elements()
	if isScalar(fill) {
		blanks = blanks.Slice(0, min(blanks.Len(), 1))
	} else {
		blanks = copies(blank, a.Len()).Elements()
	}
	return shapedLike(a, choose(elements.Valid(), neverNull(elements), blanks))
}

// shapedLike groups elements in the axes of rows.
func shapedLike(rows, elements *array.Array) *array.Array {
	if rows.Kind() != array.Axis {
		return elements
	}
	return array.NewDense(elements, rows.Dims())
}

// neverNull drops the null flags of dense rows and their elements.
func neverNull(rows *array.Array) *array.Array {
	return shapedLike(rows, rows.Elements().WithValid(device.Buffer{}))
}

func fillFields(op fault.Op, name string, records *array.Array, fill any) *array.Array {
	fillOf := func(string) (any, bool) { return fill, true }
	if !isScalar(fill) {
		fillOf = fieldFills(op, name, records, fill)
	}
	return records.WithFields(func(k int, _ *array.Array) *array.Array {
		field, label := records.Field(k), records.Names()[k]
		if fill, given := fillOf(label); given && field.HasNulls() {
			return fillNulls(op, name+" for the field "+array.Label(label), field, fill)
		}
		return field
	}).WithValid(device.Buffer{})
}

// fieldFills looks up the fill of each field in a struct or a map.
func fieldFills(op fault.Op, name string, records *array.Array, fill any) func(field string) (any, bool) {
	given := valueOn(op, name, records.Device(), fill)
	if given.Kind() != array.Bundle && (given.Kind() != array.Record || !given.IsScalar()) {
		panic(op.Errorf("%s is %s, but x holds records; want a scalar, or a struct or map of fills by field", name, given.Type()))
	}
	for _, field := range given.Names() {
		if !slices.Contains(records.Names(), field) {
			panic(op.Errorf("%s has the field %q, which %s lacks", name, field, records.Type()))
		}
	}
	_, isTensor := fill.(*ragged.Tensor)
	return func(field string) (any, bool) {
		k := slices.Index(given.Names(), field)
		if k < 0 {
			return nil, false
		}
		value := tensor(given.Field(k))
		if !isTensor && isScalar(value) {
			return value.Nested(), !tree(value).HasNulls() // a Go scalar again, to take on the field's dtype
		}
		return value, true
	}
}

// DropNull removes the null items of x, and the null entries of every sequence in it. A null field or a
// null inside a dense row has no sequence to leave, so it stays; see [FillNull].
func DropNull(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("DropNull", func() *ragged.Tensor { return DropNull(x) }, "x", x)
	}
	return tensor(dropEntries(dropWithin(tree(x).WithItems("DropNull", "x"))))
}

func dropEntries(a *array.Array) *array.Array {
	dense := a.WithValid(device.Buffer{})
	if device.All(a.Valid()) {
		return dense
	}
	return array.Take(device.Rows(device.Trues(a.Valid())), dense)
}

func dropWithin(a *array.Array) *array.Array {
	switch a.Kind() {
	case array.Axis:
		return a.WithChild(dropWithin(a.Child()))
	case array.Record:
		return a.WithFields(func(_ int, field *array.Array) *array.Array { return dropWithin(field) })
	case array.Level:
		entries := dropWithin(a.Child())
		if device.All(entries.Valid()) {
			return a.WithChild(entries.WithValid(device.Buffer{}))
		}
		offsets, kept := compacted(a.Offsets(), entries.Valid())
		return array.NewLevel(offsets, array.Take(device.Rows(kept), entries.WithValid(device.Buffer{}))).WithValid(a.Valid())
	}
	return a
}
