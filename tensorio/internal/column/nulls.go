package column

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Nulls returns n entries of a's type that are all null.
func Nulls(f *source.File, a *array.Array, n int) *array.Array {
	f.Spend(n, entrySize(a))
	return a.Zeros(n).WithValid(device.Filled(cpu.Device, dtype.Bool, n, 0))
}

// entrySize returns the bytes that an entry takes without what its sequences hold.
func entrySize(a *array.Array) int {
	size := 1 + a.Data().DType().Size()
	if a.Kind() == array.Axis {
		size += device.Product(a.Size(), entrySize(a.Child()))
	}
	for _, field := range a.Fields() {
		size += entrySize(field)
	}
	return size
}

// Lookup returns the entries of a at indices, which it may change, and null where valid is false.
func Lookup(f *source.File, a *array.Array, indices []int, valid device.Buffer) *array.Array {
	flags := View[bool](valid)
	for i, index := range indices {
		if flags != nil && !flags[i] {
			indices[i] = a.Len()
		} else if index < 0 || index >= a.Len() {
			panic(source.Errorf("entry %d refers to value %d of %d: the file is damaged", i, index, a.Len()))
		}
	}
	sources := []*array.Array{a}
	if flags != nil {
		sources = append(sources, Nulls(f, a, 1))
	}
	spendOnRepeats(f, a, func(yield func(lo, hi int)) {
		for _, index := range indices {
			if index < a.Len() {
				yield(index, index+1)
			}
		}
	})
	f.Spend(len(indices), entrySize(a))
	return array.Take(device.Rows(Adopt(dtype.Int64, indices)), sources...)
}

// spendOnRepeats counts what the sequences in some spans of a hold, since a span may come many times.
func spendOnRepeats(f *source.File, a *array.Array, spans func(yield func(lo, hi int))) {
	switch a.Kind() {
	case array.Level, array.Text:
		offsets, total := View[int](a.Offsets()), 0
		inner := func(yield func(lo, hi int)) { spans(func(lo, hi int) { yield(offsets[lo], offsets[hi]) }) }
		inner(func(lo, hi int) { total += hi - lo })
		f.Spend(total, entrySize(a.Child()))
		spendOnRepeats(f, a.Child(), inner)
	case array.Axis:
		spendOnRepeats(f, a.Child(), func(yield func(lo, hi int)) { spans(func(lo, hi int) { yield(lo*a.Size(), hi*a.Size()) }) })
	}
	for _, field := range a.Fields() {
		spendOnRepeats(f, field, spans)
	}
}

// Spans returns a sequence of lengths[i] entries of child from each of starts.
func Spans(f *source.File, child *array.Array, starts, lengths []int) *array.Array {
	for i, start := range starts {
		if start < 0 || lengths[i] < 0 || lengths[i] > child.Len()-start {
			panic(source.Errorf("sequence %d lies outside its %d values: the file is damaged", i, child.Len()))
		}
		f.Spend(lengths[i], entrySize(child))
	}
	spendOnRepeats(f, child, func(yield func(lo, hi int)) {
		for i, start := range starts {
			yield(start, start+lengths[i])
		}
	})
	plan := device.Spans(Adopt(dtype.Int64, starts), Adopt(dtype.Int64, lengths))
	return array.NewLevel(plan.Bounds, array.Take(plan, child))
}

// EmptyUnderNulls returns a with every sequence emptied that is null or lies under a null entry. Files may
// keep anything there.
func EmptyUnderNulls(a *array.Array) *array.Array { return emptied(a, device.Buffer{}) }

func emptied(a *array.Array, above device.Buffer) *array.Array {
	if !hasOffsets(a) {
		return a
	}
	valid := device.BothTrue(a.Valid(), above)
	switch a.Kind() {
	case array.Record, array.Bundle:
		return a.WithFields(func(_ int, field *array.Array) *array.Array { return emptied(field, valid) })
	case array.Axis:
		if valid.Present() {
			valid = device.Expand(valid, device.Iota(cpu.Device, a.Len()+1, 0, a.Size()), a.Child().Len())
		}
		return a.WithChild(emptied(a.Child(), valid))
	}
	level := array.NewLevel(a.Offsets(), a.Child()).Masked(valid)
	if a.Kind() == array.Text {
		return array.NewText(level.Offsets(), level.Child().Data()).WithValid(a.Valid())
	}
	return level.WithChild(EmptyUnderNulls(level.Child())).WithValid(a.Valid())
}

func hasOffsets(a *array.Array) bool {
	return a.Kind() == array.Level || a.Kind() == array.Text || a.Kind() == array.Axis && hasOffsets(a.Child()) ||
		slices.ContainsFunc(a.Fields(), hasOffsets)
}
