package gpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// sorting is keys and their first positions, part of the way through a sort. Either may be absent:
// the order before the first pass, and the keys after the last if nobody wants them.
type sorting struct{ order, keys device.Buffer }

// inPasses takes keys through some passes, alternating between two places, of which the last pass fills result.
func (d *Device) inPasses(result sorting, keys device.Buffer, passes int, pass func(i int, to, from sorting)) {
	var spare [2]sorting
	from := sorting{keys: keys}
	for i := range passes - 1 {
		if i < len(spare) {
			spare[i] = sorting{d.integers(result.order.Len()), d.integers(keys.Len())}
		}
		pass(i, spare[i%2], from)
		from = spare[i%2]
	}
	pass(passes-1, result, from)
}

// Sort implements [device.Backend].
func (d *Device) Sort(dst, keys device.Buffer, least, greatest int) {
	d.radixSort(sorting{order: dst}, keys, least, greatest)
}

// Group implements [device.Backend].
func (d *Device) Group(dst, offsets, keys device.Buffer) {
	sorted, values := sorting{dst, d.integers(keys.Len())}, offsets.Len()-1
	d.radixSort(sorted, keys, 0, values-1)
	d.launch("boundaries", perThread(values+1), out(offsets), in(sorted.keys), num(keys.Len()), num(values))
}

// Count implements [device.Backend].
func (d *Device) Count(dst, keys device.Buffer) {
	d.ScatterAdd(dst, device.Buffer{}, keys, device.Iota(d, keys.Len(), 1, 0), 1)
}

func (d *Device) radixSort(result sorting, keys device.Buffer, least, greatest int) {
	if keys.Len() > 0 {
		passes := max(ceilDiv(bits.Len(uint(greatest-least)), digitBits), 1)
		d.inPasses(result, keys, passes, func(i int, to, from sorting) { d.radixPass(to, from, least, i*digitBits, 1<<digitBits) })
	}
}

// radixPass sorts by one digit. It returns a view of how many keys have the digit 0.
func (d *Device) radixPass(to, from sorting, least, shift, digits int) (zeros device.Buffer) {
	n := from.keys.Len()
	groups := ceilDiv(n, Threads*radixItems)
	run := func(counts device.Buffer, to sorting, starts device.Buffer) {
		d.launch("radix", groups, out(counts), out(to.order), out(to.keys), in(starts), in(from.order),
			in(from.keys), num(from.keys.DType()), num(n), num(groups), num(least), num(shift), num(digits-1))
	}
	starts := d.integers(digits*groups + 1)
	if groups == 1 {
		run(starts.Ends(), to, absent)
	} else {
		run(starts.Ends(), sorting{}, absent)
		d.Scan(starts, starts.Ends())
		run(absent, to, starts)
	}
	return starts.Slice(groups, groups+1)
}

// Partition implements [device.Backend].
func (d *Device) Partition(dst, mask device.Buffer) (trues int) {
	if mask.Len() == 0 {
		return 0
	}
	// Counted from 1, true has the digit 0.
	return d.radixPass(sorting{order: dst}, sorting{keys: mask}, 1, 0, 2).Int(0)
}

// ordinals returns an Int64 for each number or bool that sorts and ties as it does.
func (d *Device) ordinals(keys device.Buffer, descending bool) device.Buffer {
	n, t := keys.Len(), keys.DType()
	ordinals := d.integers(n)
	d.launch("ordinals", perThread(n), out(ordinals), in(keys), num(t), num(n), num(device.InfinityBits(t)), flag(descending))
	return ordinals
}

// mergeSort orders the keys of each sequence in passes that turn sorted runs into longer ones.
func (d *Device) mergeSort(dst, keys, offsets device.Buffer, merge func(to, from sorting, run, merged int)) {
	// The first pass sorts runs of 2^firstBits keys, and each later one merges 2^laterBits runs.
	const firstBits, laterBits = 6, 2
	if dst.Len() == 0 {
		return
	}
	lengthBits := bits.Len(uint(longest(offsets, dst.Len(), 1<<(firstBits+2*laterBits)) - 1))
	run := 1
	d.inPasses(sorting{order: dst}, keys, 1+ceilDiv(max(lengthBits-firstBits, 0), laterBits), func(i int, to, from sorting) {
		merged := 1 << (firstBits + i*laterBits)
		merge(to, from, run, merged)
		run = merged
	})
}

// SortSequences implements [device.Backend].
func (d *Device) SortSequences(dst, keys, offsets device.Buffer, descending bool) {
	d.mergeSort(dst, d.ordinals(keys, descending), offsets, func(to, from sorting, run, merged int) {
		d.launch("merge", perThread(dst.Len()), out(to.order), out(to.keys), in(from.order), in(from.keys),
			in(offsets), num(offsets.Len()-1), num(dst.Len()), num(run), num(merged))
	})
}

// SortValues implements [device.Backend].
func (d *Device) SortValues(dst, values, offsets device.Buffer, descending bool) {
	order := d.integers(dst.Len())
	d.SortSequences(order, values, offsets, descending)
	d.Move(dst, []device.Buffer{values}, device.Rows(order), 1)
}

// SortStrings implements [device.Backend].
func (d *Device) SortStrings(dst device.Buffer, keys device.Keys, offsets device.Buffer, descending bool) {
	d.mergeSort(dst, absent, offsets, func(to, from sorting, run, merged int) {
		d.launch("merge_strings", perThread(dst.Len()), out(to.order), in(from.order), in(keys.Values), in(keys.Offsets),
			in(offsets), num(offsets.Len()-1), num(dst.Len()), num(run), num(merged), flag(descending))
	})
}
