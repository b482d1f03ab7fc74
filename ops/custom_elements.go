package ops

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// hostFloats is every float of a small value, column after column, for working on one at a time.
type hostFloats struct {
	operand
	values []float64 // zero for a null
	valid  []bool
}

func floatsOf(x operand) hostFloats {
	h := hostFloats{operand: x}
	for _, column := range floatColumns(inheritNulls(x.Array)) {
		valid := slices.Repeat([]bool{true}, column.Len())
		if column.Valid().Present() {
			valid = device.Download[bool](column.Valid())
		}
		values := device.Cast(orConstant(column.Valid(), column.Data(), 0), dtype.Float64)
		h.values, h.valid = append(h.values, device.Download[float64](values)...), append(h.valid, valid...)
	}
	return h
}

// holding returns the value with other floats in it.
func (h hostFloats) holding(values []float64) *array.Array {
	return mapFloats(h.Array, func(_ int, column *array.Array) *array.Array {
		own := device.Upload(column.Device(), values[:column.Len()]...)
		values = values[column.Len():]
		return array.NewLeaf(device.Cast(own, column.DType()))
	})
}

// place names float i, as in x.w[2][0].
func (h hostFloats) place(i int) string {
	path, _ := floatPath(h.Array, i, true)
	return h.name + path
}

// floatPath returns the entry of a node that holds its float i, and the way there from that entry.
// The way starts with the entry's own index if the node is a whole value.
func floatPath(a *array.Array, i int, whole bool) (path string, entry int) {
	switch a.Kind() {
	case array.Leaf:
		entry = i
	case array.Axis:
		path, entry = floatPath(a.Child(), i, false)
		path, entry = fmt.Sprintf("[%d]%s", entry%a.Size(), path), entry/a.Size()
	case array.Level:
		path, entry = floatPath(a.Child(), i, false)
		owner := firstAbove(a.Offsets(), entry) - 1
		path, entry = fmt.Sprintf("[%d]%s", entry-a.Offsets().Int(owner), path), owner
	default:
		k := 0
		for ; i >= countFloats(a.Fields()[k]); k++ {
			i -= countFloats(a.Fields()[k])
		}
		path, entry = floatPath(a.Fields()[k], i, a.Kind() == array.Bundle)
		path = fieldName("", a.Names()[k]) + path
	}
	if whole && !a.IsScalar() && a.Kind() != array.Bundle {
		path = fmt.Sprintf("[%d]%s", entry, path)
	}
	return path, entry
}

func countFloats(a *array.Array) (n int) {
	for _, column := range floatColumns(a) {
		n += column.Len()
	}
	return n
}
