package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// deepened returns v with the first depth levels of model. Where v has fewer, which must be model's, each
// of its entries goes with everything under the matching sequence; a scalar goes with everything.
func deepened(op fault.Op, v, model operand, depth int) *array.Array {
	if v.IsScalar() {
		return model.WithUnder(depth, copies(v.AsEntry(), model.Under(depth).Len()))
	}
	shared := min(v.WithItems(op, v.name).Levels(), depth)
	checkLevels(op, model, v, shared)
	if shared == depth {
		return v.Array
	}
	sequences := model.Under(shared)
	offsets := sequences.Offsets()
	for k := shared + 1; k < depth; k++ {
		offsets = lookUp(model.Under(k).Offsets(), offsets)
	}
	// A null for an empty sequence, as Mean gives, goes with nothing.
	entries := nullUnless(device.Buffer{}, repeated(v.Under(shared), offsets))
	return v.WithUnder(shared, sequences.WithUnder(depth-shared, entries))
}

// entriesAt returns one entry of v for each entry under the first depth levels of model.
func entriesAt(op fault.Op, v, model operand, depth int) *array.Array {
	return deepened(op, v, model, depth).Under(depth)
}

// underElements returns one entry of v for each element of model.
func underElements(op fault.Op, v, model operand) *array.Array {
	if v.IsScalar() {
		return copies(v.AsEntry(), model.Elements().Len())
	}
	if model.IsScalar() {
		return v.AsEntry()
	}
	entries := entriesAt(op, v, model, model.Levels())
	for axis := model.Rows(); axis.Kind() == array.Axis; axis = axis.Child() {
		if entries.Kind() != array.Axis || entries.Size() != axis.Size() {
			panic(op.Errorf("%s is %s, but %s is %s; their rows differ in shape", v.name, v.Type(), model.name, model.Type()))
		}
		entries = entries.Child().Inheriting(entries.Valid(), entries.Size())
	}
	return entries
}

// broadcast returns v in the structure of model, or as it is if it is not a smaller form of that.
//
// Only types decide how a value is read, never its sizes: a tensor of one axis is one row beside wide
// rows even if it happens to be as long as the batch.
func broadcast(op fault.Op, v, model operand) *array.Array {
	if v.IsScalar() || model.IsScalar() || v.Kind() == array.Bundle || model.Kind() == array.Bundle || v.Levels() > model.Levels() {
		return v.Array
	}
	rows, want := v.Rows(), model.Rows()
	if array.SameType(rows, want) {
		return deepened(op, v, model, model.Levels())
	}
	if !fillsRow(v.Array, want) {
		return v.Array
	}
	deep := deepened(op, v, model, model.Levels())
	elements := repeated(deep.Rows().Flat(), evenOffsets(want.Device(), want.Len(), want.Width()))
	return deep.WithUnder(deep.Levels(), array.NewDense(elements, want.Dims()))
}

// fillsRow reports whether each row of v is one element that goes with every element of such a row as these.
func fillsRow(v, rows *array.Array) bool {
	if v.Rows().Width() != 1 || v.DType() != rows.DType() || v.DType() == dtype.Record {
		return false
	}
	axes := len(v.Rows().Dims()) - 1
	return axes == 0 && v.Levels() > 0 || axes == len(rows.Dims())-1
}
