package ops

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// sortKeys returns [ordinals] for the argument called name, which must hold no nulls.
func sortKeys(op fault.Op, name string, entries *array.Array) device.Buffer {
	entries.RefuseNulls(op, name)
	return ordinals(entries)
}

// ordinals returns a number for each entry that sorts, and ties, as the entry does. Strings, rows and
// sequences sort by their first difference, the shorter first, and records by their first field that differs.
func ordinals(entries *array.Array) device.Buffer {
	switch entries.Kind() {
	case array.Leaf:
		return entries.Data()
	case array.Axis:
		return spell(ordinals(entries.Child()), evenOffsets(entries.Device(), entries.Len(), entries.Size()))
	case array.Level, array.Text:
		return spell(ordinals(entries.Child()), entries.Offsets())
	}
	keys := device.Iota(entries.Device(), entries.Len(), 0, 0)
	for _, field := range entries.Fields() {
		major, _ := compact(keys)
		minor, base := compact(ordinals(field))
		keys = add(device.MapConstant(device.Mul, major, base), minor)
	}
	return keys
}

// spell returns the ordinals of sequences of keys. Each round packs as many neighbours as fit into one
// Int64 and numbers the distinct results afresh, so the rounds shrink geometrically, however long the
// prefixes that sequences share.
func spell(keys, offsets device.Buffer) device.Buffer {
	digits, count := compact(keys)
	for {
		weights := placeValues(keys.Device(), count+1)
		var bounds device.Buffer
		offsets, bounds = chunks(offsets, weights.Len())
		terms := prefixes(bounds).Move(1, weights)
		terms.Device().Map(device.Mul, terms, terms, digits)
		// Adding 1 to each digit leaves 0 for the end of a sequence.
		words := add(device.Reduce(device.Sum, terms, bounds, 1), lookUp(device.Scan(weights), device.Lengths(bounds)))
		if _, longest := device.LengthRange(offsets); longest <= 1 {
			digits, _ = compact(device.Reduce(device.Sum, words, offsets, 1))
			return digits
		}
		digits, count = compact(words)
	}
}

// placeValues returns the powers of base, the greatest first, for as many digits as fit an Int64.
func placeValues(dev device.Backend, base int) device.Buffer {
	base = max(base, 2)
	powers := []int{base, 1}
	for powers[0] <= math.MaxInt/base/base {
		powers = slices.Insert(powers, 0, powers[0]*base)
	}
	return device.Upload(dev, powers...)
}

// mostKeys keeps the product of two counts of distinct keys within an Int64.
const mostKeys = 1 << 31

// compact returns Int64 numbers from 0 up to count that sort and tie as keys do.
// Count is at most the number of keys, or 256.
func compact(keys device.Buffer) (numbers device.Buffer, count int) {
	if t := keys.DType(); t.IsFloat() || t == dtype.Uint64 {
		return denseRanks(keys)
	}
	keys = device.Cast(keys, dtype.Int64)
	if least, greatest := device.Extent(keys, device.Buffer{}); least >= 0 && greatest < min(max(keys.Len(), 256), mostKeys) {
		return keys, greatest + 1
	}
	kept, standIns := thinned(keys)
	numbers, count = denseRanks(lookUp(keys, kept))
	return lookUp(numbers, standIns), count
}

// denseRanks returns, for each key, how many distinct keys are less.
func denseRanks(keys device.Buffer) (ranks device.Buffer, count int) {
	g := groupsOf(keys, evenOffsets(keys.Device(), 1, keys.Len()))
	if g.bounds.Len() > mostKeys {
		panic(fault.Op("").Errorf("cannot order more than %d distinct values", mostKeys))
	}
	return lookUp(owners(g.bounds), device.Inverse(g.order)), g.bounds.Len() - 1
}

// thinned spares a sort most of the duplicates among Int64 keys. It returns the positions of the keys to
// keep, and for every key, the number of a kept one that equals it. Keys compete for the slots of a hash
// table, and one that loses its slot to a different key is simply kept.
func thinned(keys device.Buffer) (kept, standIns device.Buffer) {
	const golden = -0x61c8864680b583eb // 2⁶⁴ divided by the golden ratio
	dev, n := keys.Device(), keys.Len()
	power := max(bits.Len(uint(n)), 2)
	slots := device.MapConstant(device.Mul, keys, golden)
	dev.Map(device.Div, slots, slots, constant(keys, 1<<(64-power)))
	dev.Map(device.Add, slots, slots, constant(keys, 1<<(power-1)))

	winners, own := lookUp(lastPositions(slots, 1<<power), slots), device.Iota(dev, n, 0, 1)
	dev.Select(winners, equal(lookUp(keys, winners), keys), winners, own)
	kept = trues(equal(winners, own))
	return kept, lookUp(lastPositions(kept, n), winners)
}

// runs cuts each sequence wherever the key changes. Offsets groups the runs, and bounds their entries.
// NaN ties with NaN.
func runs(keys, sequences device.Buffer) (offsets, bounds device.Buffer) {
	dev, n := keys.Device(), keys.Len()
	cuts := maskAt(sequences, n+1)
	if n > 1 {
		inner, changed := cuts.Slice(1, n), not(equal(keys.Slice(0, n-1), keys.Slice(1, n)))
		if keys.DType().IsFloat() {
			isNumber := equal(keys, keys)
			changed = device.BothTrue(changed, device.Map(device.Max, isNumber.Starts(), isNumber.Ends()))
		}
		dev.Map(device.Max, inner, inner, changed)
	}
	return keptOffsets(sequences, cuts), trues(cuts)
}
