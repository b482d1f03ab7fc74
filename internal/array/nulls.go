package array

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// HasNulls reports whether any entry at any depth is null.
func (a *Array) HasNulls() bool {
	return !device.All(a.valid) || a.child != nil && a.child.HasNulls() || slices.ContainsFunc(a.Fields(), (*Array).HasNulls)
}

// RefuseNulls panics if the argument called name holds a null.
func (a *Array) RefuseNulls(op fault.Op, name string) {
	if a.HasNulls() {
		panic(op.Errorf("%s holds nulls; replace them with ops.FillNull or remove them with ops.DropNull", name))
	}
}

// Masked returns a with its entries also null where valid, if present, is false, and every sequence under those emptied.
func (a *Array) Masked(valid device.Buffer) *Array {
	return a.emptied(valid).WithValid(device.BothTrue(a.valid, valid))
}

func (a *Array) emptied(valid device.Buffer) *Array {
	if !valid.Present() || !a.HasSequences() {
		return a
	}
	switch a.kind {
	case Record:
		return a.WithFields(func(_ int, field *Array) *Array { return field.emptied(valid) })
	case Axis:
		return a.WithChild(a.child.emptied(spread(valid, a.size)))
	}
	if device.All(device.Map(device.LessEqual, device.Occupied(a.data), valid)) {
		return a
	}
	plan := device.Spans(a.data.Starts(), device.Select(valid, device.Lengths(a.data), device.Constant(a.Device(), dtype.Int64, 0)))
	b := NewLevel(plan.Bounds, Take(plan, a.child))
	b.valid, b.scalar = a.valid, a.scalar
	return b
}

// HasSequences reports whether there is a Level at any depth.
func (a *Array) HasSequences() bool {
	return a.kind == Level || a.kind == Axis && a.child.HasSequences() || slices.ContainsFunc(a.Fields(), (*Array).HasSequences)
}

// spread repeats each flag size times.
func spread(flags device.Buffer, size int) device.Buffer {
	return device.Expand(flags, device.Iota(flags.Device(), flags.Len()+1, 0, size), flags.Len()*size)
}

// Inheriting returns a with the nulls of the entries above it, each of which covers size of a's.
func (a *Array) Inheriting(valid device.Buffer, size int) *Array {
	if !valid.Present() {
		return a
	}
	return a.WithValid(device.BothTrue(a.valid, spread(valid, size)))
}

// Zeros returns n entries of a's type that hold zeros, false, empty strings and empty sequences.
func (a *Array) Zeros(n int) *Array {
	dev := a.Device()
	switch a.kind {
	case Leaf:
		return NewLeaf(device.Filled(dev, a.data.DType(), n, 0)).Constant()
	case Axis:
		return NewAxis(n, a.size, a.child.Zeros(device.Product(n, a.size)))
	case Record:
		return NewRecord(dev, n, a.Names(), a.WithFields(func(_ int, field *Array) *Array { return field.Zeros(n) }).Fields())
	}
	return (&Array{kind: a.kind, n: n, data: device.Iota(dev, n+1, 0, 0), child: a.child.Zeros(0)}).Constant()
}

// Empty returns a column of no elements of a dtype other than Record and Variant.
func Empty(dev device.Backend, t dtype.DType) *Array {
	if t == dtype.String {
		return NewText(device.Iota(dev, 1, 0, 0), dev.Alloc(dtype.Uint8, 0))
	}
	return NewLeaf(dev.Alloc(t, 0))
}

// ZerosLike returns a's structure, nulls included, holding zeros, false and empty strings.
func (a *Array) ZerosLike() *Array {
	switch a.kind {
	case Leaf, Text:
		zeros := a.Zeros(a.n).Following(a)
		zeros.valid, zeros.scalar = a.valid, a.scalar
		return zeros
	case Axis, Level:
		return a.WithChild(a.child.ZerosLike())
	}
	return a.WithFields(func(_ int, field *Array) *Array { return field.ZerosLike() })
}

// Flat returns the elements of a node that has no level, null wherever an axis above them is.
func (a *Array) Flat() *Array {
	for a.kind == Axis {
		a = a.child.Inheriting(a.valid, a.size)
	}
	return a
}
