package ops

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// This file is the vocabulary of index plans. Everything in it runs on the device of its arguments.

// evenOffsets returns the offsets of n sequences of one size.
func evenOffsets(dev device.Backend, n, size int) device.Buffer {
	device.Product(n, size)
	return device.Iota(dev, n+1, 0, size)
}

// total returns the number of entries in all sequences.
func total(offsets device.Buffer) int { return offsets.Int(offsets.Len() - 1) }

// lookUp returns values[positions[i]] for each i.
func lookUp(values, positions device.Buffer) device.Buffer {
	return device.Rows(positions).Move(1, values)
}

// progressions fills sequence s with firsts[s], firsts[s]+step, and so on.
func progressions(firsts, offsets device.Buffer, step int) device.Buffer {
	return device.Progress(firsts, offsets, 0, step)
}

// grid returns a row of size values for each of firsts, counting up from it by step.
func grid(firsts device.Buffer, size, step int) device.Buffer {
	return progressions(firsts, evenOffsets(firsts.Device(), firsts.Len(), size), step)
}

// transposition returns the plan that turns a row-major matrix into its transpose.
func transposition(dev device.Backend, rows, columns int) device.Buffer {
	return grid(device.Iota(dev, columns, 0, 1), rows, columns)
}

// owners returns the number of the sequence that each entry is in.
func owners(offsets device.Buffer) device.Buffer {
	return device.Expand(device.Iota(offsets.Device(), offsets.Len()-1, 0, 1), offsets, total(offsets))
}

// prefixes returns the plan that fills each sequence from the start of one source.
func prefixes(offsets device.Buffer) device.Runs {
	return device.Runs{Starts: device.Iota(offsets.Device(), offsets.Len()-1, 0, 0), Bounds: offsets, Total: total(offsets)}
}

// local turns positions that count through all sequences, one for each entry, into positions within them.
func local(positions, offsets device.Buffer) device.Buffer {
	return device.Spread(device.Sub, positions, offsets.Starts(), offsets)
}

// reversal returns the plan that reverses each sequence.
func reversal(offsets device.Buffer) device.Buffer {
	return device.Progress(offsets.Ends(), offsets, -1, -1)
}

// strides returns how many steps of a positive size fit each length, counting one that is only begun.
func strides(lengths device.Buffer, step int) device.Buffer {
	if step == 1 {
		return lengths
	}
	// Rounding down from one less cannot overflow, however long the step.
	full := device.MapConstant(device.Div, device.MapConstant(device.Sub, lengths, 1), step)
	return device.Map(device.Min, device.MapConstant(device.Add, full, 1), lengths)
}

// strided returns the offsets that sequences would have with only every step-th entry.
func strided(offsets device.Buffer, step int) device.Buffer {
	return device.Scan(device.ByRows(offsets.Device(), dtype.Int64, offsets.Len()-1, 1, func(p device.Piece) device.Buffer {
		return strides(sub(p.Rows(offsets.Ends()), p.Rows(offsets.Starts())), step)
	}))
}

// chunks cuts each sequence into pieces of a size, the last perhaps shorter. Offsets groups the pieces, and bounds their entries.
func chunks(sequences device.Buffer, size int) (offsets, bounds device.Buffer) {
	offsets = strided(sequences, size)
	end := sequences.Slice(sequences.Len()-1, sequences.Len())
	return offsets, device.Join(progressions(sequences.Starts(), offsets, size), end)
}

// compacted returns the offsets that sequences would have with only the entries where mask is true, and the
// positions of those.
func compacted(offsets, mask device.Buffer) (kept, positions device.Buffer) {
	kept = mask.Device().Alloc(dtype.Int64, offsets.Len())
	return kept, mask.Device().Compact(kept, mask, offsets)
}

// lengthsAt returns the lengths of some sequences.
func lengthsAt(offsets, some device.Buffer) device.Buffer {
	return sub(lookUp(offsets.Ends(), some), lookUp(offsets, some))
}

// grouped returns the positions of ids in a sequence for each number below n.
func grouped(ids device.Buffer, n int) (order, offsets device.Buffer) {
	dev := ids.Device()
	order, offsets = dev.Alloc(dtype.Int64, ids.Len()), dev.Alloc(dtype.Int64, n+1)
	dev.Group(order, offsets, ids)
	return order, offsets
}

// sequenceOrder returns the positions of numbers or bools, stably sorted within each sequence.
func sequenceOrder(keys, offsets device.Buffer, order Order) device.Buffer {
	positions := keys.Device().Alloc(dtype.Int64, keys.Len())
	keys.Device().SortSequences(positions, keys, offsets, order == Descending)
	return positions
}

// repeated returns entry s once for each entry of sequence s.
func repeated(entries *array.Array, offsets device.Buffer) *array.Array {
	if !isPlain(entries) {
		return array.Take(device.Rows(owners(offsets)), entries)
	}
	shape := entries.Dims()
	shape[0] = total(offsets)
	values := device.Expand(entries.Elements().Data(), offsets, device.Product(shape[0], entries.Width()))
	return array.NewDense(array.NewLeaf(values), shape)
}

// repeatedEvenly returns each entry so many times.
func repeatedEvenly(entries *array.Array, times int) *array.Array {
	const few = 16 // more copies fill whole vectors, and then repay their offsets
	switch dev, n := entries.Device(), entries.Len(); {
	case times <= few && isPlainLeaf(entries) && entries.DType().Size() >= 4:
		return array.NewLeaf(device.Stuttered(entries.Data(), times))
	case times <= few && !isPlain(entries):
		return array.Take(device.Rows(device.Stuttered(device.Iota(dev, n, 0, 1), times)), entries)
	default:
		return repeated(entries, evenOffsets(dev, n, times))
	}
}

// copies returns n copies of the only entry.
func copies(entry *array.Array, n int) *array.Array {
	if n == 1 {
		return entry
	}
	if entry.Kind() == array.Leaf && isPlain(entry) {
		return array.NewLeaf(device.Repeat(entry.Data(), n))
	}
	return repeated(entry, evenOffsets(entry.Device(), 1, n))
}

// nullUnless returns a with its entries null where valid is false, and with no more null flags than that takes.
func nullUnless(valid device.Buffer, a *array.Array) *array.Array {
	if valid = device.BothTrue(a.Valid(), valid); device.All(valid) {
		valid = device.Buffer{}
	}
	return a.WithValid(valid)
}

// blockSize returns how many of n elements to work on at once, where each needs scratch space: few enough
// to keep that small, and enough to keep a GPU busy.
func blockSize(n int) int { return max(1<<16, n/32) }

// firstAbove returns the number of the first offset that is above row.
func firstAbove(offsets device.Buffer, row int) int {
	return sort.Search(offsets.Len(), func(s int) bool { return offsets.Int(s) > row })
}
