package ops

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// sortKeys returns [keysOf] the argument called name, which must hold no nulls.
func sortKeys(op fault.Op, name string, entries *array.Array) device.Keys {
	entries.RefuseNulls(op, name)
	return keysOf(entries)
}

// keysOf returns entries in a form that devices compare: strings as they are, and the rest as [ordinals].
func keysOf(entries *array.Array) device.Keys {
	if entries.Kind() == array.Text {
		return device.Keys{Values: entries.Child().Data(), Offsets: entries.Offsets()}
	}
	return device.Keys{Values: ordinals(entries)}
}

// dictionary is the distinct strings of a column, numbered as they first occur.
type dictionary struct {
	ids    device.Buffer // of each string of the column
	firsts device.Buffer // where each id first occurs
	order  device.Buffer // the ids, sorted by their strings
}

func dictionaryOf(strings device.Keys) dictionary {
	dev := strings.Values.Device()
	ids := dev.Alloc(dtype.Int64, strings.Len())
	firsts := dev.Encode(ids, strings)
	plan := device.Rows(firsts).Descend(strings.Offsets)
	distinct := device.Keys{Values: plan.Move(1, strings.Values), Offsets: plan.Bounds}
	return dictionary{ids, firsts, keyOrder(distinct, evenOffsets(dev, 1, firsts.Len()), Ascending)}
}

// ordinals returns a number for each entry that sorts, and ties, as the entry does. Strings, rows and
// sequences sort by their first difference, the shorter first, and records by their first field that differs.
func ordinals(entries *array.Array) device.Buffer {
	switch entries.Kind() {
	case array.Leaf:
		return entries.Data()
	case array.Axis:
		return spell(ordinals(entries.Child()), evenOffsets(entries.Device(), entries.Len(), entries.Size()))
	case array.Text:
		d := dictionaryOf(keysOf(entries))
		return lookUp(device.Inverse(d.order), d.ids)
	case array.Level:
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

// compact returns Int64 numbers from 0 up to count that sort and tie as keys do.
// Count is at most the number of keys, or 256.
func compact(keys device.Buffer) (numbers device.Buffer, count int) {
	if t := keys.DType(); t.IsFloat() || t == dtype.Uint64 {
		return denseRanks(keys)
	}
	keys = device.Cast(keys, dtype.Int64)
	if least, greatest := device.Extent(keys, device.Buffer{}); least >= 0 && greatest < min(max(keys.Len(), 256), device.MostKeys) {
		return keys, greatest + 1
	}
	return denseRanks(keys)
}

// denseRanks returns, for each key, how many distinct keys are less.
func denseRanks(keys device.Buffer) (ranks device.Buffer, count int) {
	g := groupsOf(keys, evenOffsets(keys.Device(), 1, keys.Len()))
	device.CheckKeys(g.bounds.Len() - 1)
	return lookUp(owners(g.bounds), device.Inverse(g.order)), g.bounds.Len() - 1
}
