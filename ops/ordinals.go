package ops

import (
	"math"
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
	dev := keys.Device()
	for {
		digits, base := compact(keys)
		base++ // the digit 0 is the end of a sequence
		weights := []int{1}
		for len(weights) < 2 || weights[0] <= math.MaxInt/base/base && len(weights) < 62 {
			weights = slices.Insert(weights, 0, weights[0]*base)
		}
		var bounds device.Buffer
		offsets, bounds = chunks(offsets, len(weights))
		places := device.Runs{Starts: device.Iota(dev, bounds.Len()-1, 0, 0), Bounds: bounds, Total: digits.Len()}
		terms := places.Move(1, device.Upload(dev, weights...))
		dev.Map(device.Add, digits, digits, constant(digits, 1))
		dev.Map(device.Mul, terms, terms, digits)
		keys = device.Reduce(device.Sum, terms, bounds, 1)
		if _, longest := device.LengthRange(offsets); longest <= 1 {
			return device.Reduce(device.Sum, keys, offsets, 1)
		}
	}
}

// mostKeys keeps the product of two counts of distinct keys within an Int64.
const mostKeys = 1 << 31

// compact returns a new buffer of numbers from 0 up to count that sort and tie as keys do.
// Count is at most the number of keys, or 256.
func compact(keys device.Buffer) (numbers device.Buffer, count int) {
	if t := keys.DType(); !t.IsFloat() && t != dtype.Uint64 {
		values := device.Cast(keys, dtype.Int64)
		least, greatest := device.Extent(values, device.Buffer{})
		if span := uint(greatest - least); span < uint(min(max(keys.Len(), 256), mostKeys)) {
			return device.MapConstant(device.Sub, values, least), int(span) + 1
		}
	}
	whole := evenOffsets(keys.Device(), 1, keys.Len())
	order := sequenceOrder(keys, whole, Ascending)
	_, bounds := runs(lookUp(keys, order), whole)
	if bounds.Len() > mostKeys {
		panic(fault.Op("").Errorf("cannot order more than %d distinct values", mostKeys))
	}
	return lookUp(owners(bounds), device.Inverse(order)), bounds.Len() - 1
}

// runs cuts each sequence wherever the key changes. Offsets groups the runs, and bounds their entries.
// NaN ties with NaN.
func runs(keys, sequences device.Buffer) (offsets, bounds device.Buffer) {
	dev, n := keys.Device(), keys.Len()
	marks := device.Iota(dev, n+1, -1, 0)
	dev.Invert(marks, sequences, 0)
	cuts := less(constant(marks, -1), marks)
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
