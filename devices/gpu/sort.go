package gpu

import (
	"math"
	"math/bits"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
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
			spare[i] = sorting{d.integers(keys.Len()), d.integers(keys.Len())}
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

// SortSequences implements [device.Backend].
func (d *Device) SortSequences(dst, keys, offsets device.Buffer, descending bool) {
	// The first pass sorts runs of 2^firstBits keys, and each later one merges 2^laterBits runs.
	const firstBits, laterBits = 6, 2
	n := keys.Len()
	if n == 0 {
		return
	}
	ordinals := d.integers(n)
	d.launch("ordinals", perThread(n), out(ordinals), in(keys), num(keys.DType()), num(n), num(infinityBits(keys.DType())), flag(descending))
	lengthBits := bits.Len(uint(longest(offsets, n, 1<<(firstBits+2*laterBits)) - 1))
	run := 1
	d.inPasses(sorting{order: dst}, ordinals, 1+ceilDiv(max(lengthBits-firstBits, 0), laterBits), func(i int, to, from sorting) {
		merged := 1 << (firstBits + i*laterBits)
		d.launch("merge", perThread(n), out(to.order), out(to.keys), in(from.order), in(from.keys),
			in(offsets), num(offsets.Len()-1), num(n), num(run), num(merged))
		run = merged
	})
}

func infinityBits(t dtype.DType) int {
	infinity := math.Inf(1)
	switch {
	case t.IsHalf():
		return int(dtype.Narrow(t, float32(infinity)))
	case t == dtype.Float32:
		return int(math.Float32bits(float32(infinity)))
	}
	return int(math.Float64bits(infinity))
}
