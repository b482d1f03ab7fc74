package device

import (
	"math"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// The functions in this file allocate a result and run a primitive into it, so that plans read as formulas.

// Iota returns the n values start, start+step, and so on.
func Iota(dev Backend, n, start, step int) Buffer {
	dst := dev.Alloc(dtype.Int64, n)
	dev.Iota(dst, start, step)
	return dst
}

// Progress fills sequence s with firsts[s] + shift, that plus step, and so on. Absent firsts are zeros.
func Progress(firsts, offsets Buffer, shift, step int) Buffer {
	dst := offsets.Device().Alloc(dtype.Int64, offsets.Int(offsets.Len()-1))
	dst.Device().Progress(dst, firsts, offsets, shift, step)
	return dst
}

// Constant returns one element of dtype t, which must hold v exactly.
func Constant(dev Backend, t dtype.DType, v int) Buffer {
	if t.IsFloat() {
		return FromBits(dev, t, dtype.FloatBits(t, float64(v)))
	}
	return FromBits(dev, t, uint64(v))
}

// FromBits returns one element of dtype t, given as the low bytes of bits.
func FromBits(dev Backend, t dtype.DType, bits uint64) Buffer {
	dst := dev.Alloc(t, 1)
	if dst.count&inHost != 0 {
		copy(unsafe.Slice((*byte)(dst.memory), t.Size()), Bytes([]uint64{bits}))
	} else {
		dev.Write(dst, Bytes([]uint64{bits})[:t.Size()])
	}
	return dst
}

// Repeat returns n elements that repeat pattern.
func Repeat(pattern Buffer, n int) Buffer {
	dst := pattern.Device().Alloc(pattern.DType(), n)
	dst.Device().Map(Second, dst, dst, pattern)
	return dst
}

// Filled returns n elements of dtype t that equal v.
func Filled(dev Backend, t dtype.DType, n, v int) Buffer { return Repeat(Constant(dev, t, v), n) }

// Map applies fn elementwise. The shorter operand repeats; b is absent for a function of one argument.
func Map(fn Func, a, b Buffer) Buffer {
	n := max(a.Len(), b.Len())
	if a.Len() == 0 || b.Present() && b.Len() == 0 {
		n = 0
	}
	dst := a.Device().Alloc(fn.Result(a.DType()), n)
	a.Device().Map(fn, dst, a, b)
	return dst
}

// MapConstant applies fn to each element and v.
func MapConstant(fn Func, a Buffer, v int) Buffer {
	return Map(fn, a, Constant(a.Device(), a.DType(), v))
}

// Spread applies fn to each row of a and the row of b that belongs to its sequence.
func Spread(fn Func, a, b, offsets Buffer) Buffer {
	dst := a.Device().Alloc(fn.Result(a.DType()), a.Len())
	a.Device().Spread(fn, dst, a, b, offsets)
	return dst
}

// Expand repeats row s of rows for every row of sequence s, giving n elements.
func Expand(rows, offsets Buffer, n int) Buffer {
	dst := rows.Device().Alloc(rows.DType(), n)
	dst.Device().Spread(Second, dst, dst, rows, offsets)
	return dst
}

// Select picks each element from yes or no.
func Select(mask, yes, no Buffer) Buffer {
	dst := yes.Device().Alloc(yes.DType(), mask.Len())
	dst.Device().Select(dst, mask, yes, no)
	return dst
}

// Cast returns b's values in dtype t.
func Cast(b Buffer, t dtype.DType) Buffer {
	if b.DType() == t {
		return b
	}
	dst := b.Device().Alloc(t, b.Len())
	b.Device().Cast(dst, b)
	return dst
}

// Join returns the parts end to end. There is at least one.
func Join(parts ...Buffer) Buffer {
	n := 0
	for i := range parts {
		n += parts[i].Len()
	}
	dst := parts[0].Device().Alloc(parts[0].DType(), n)
	dst.Device().Join(dst, parts)
	return dst
}

// Reduce folds each sequence's rows, of width elements, into one.
func Reduce(kind Reduction, src, offsets Buffer, width int) Buffer {
	dst := src.Device().Alloc(src.DType(), Product(offsets.Len()-1, width))
	src.Device().Reduce(kind, dst, src, offsets)
	return dst
}

// Fold folds all rows, of width elements, into one.
func Fold(kind Reduction, src Buffer, width int) Buffer {
	return Reduce(kind, src, Iota(src.Device(), 2, 0, src.Len()/max(width, 1)), width)
}

// All reports whether a mask is true throughout.
func All(mask Buffer) bool { return mask.Len() == 0 || Get[bool](Fold(Least, mask, 1), 0) }

// Scan turns lengths into offsets.
func Scan(lengths Buffer) Buffer {
	dst := lengths.Device().Alloc(dtype.Int64, lengths.Len()+1)
	dst.Device().Scan(dst, lengths)
	return dst
}

// Lengths turns offsets into lengths.
func Lengths(offsets Buffer) Buffer { return Map(Sub, offsets.Ends(), offsets.Starts()) }

// Occupied returns a mask of the sequences that are not empty.
func Occupied(offsets Buffer) Buffer { return Map(Less, offsets.Starts(), offsets.Ends()) }

// Extent returns the least and greatest of a[i] - minus[i], or 0 and 0 if there are none.
func Extent(a, minus Buffer) (least, greatest int) {
	if a.Len() == 0 {
		return 0, 0
	}
	return a.Device().Extent(a, minus)
}

// LengthRange returns the lengths of the shortest and the longest sequence.
func LengthRange(offsets Buffer) (shortest, longest int) {
	return Extent(offsets.Ends(), offsets.Starts())
}

// NeverDecrease reports whether untrusted offsets, of which the first and the last are not negative, are in order.
func NeverDecrease(offsets Buffer) bool {
	// Differences that are too short to add up to an overflow have not wrapped around.
	shortest, longest := LengthRange(offsets)
	return shortest >= 0 && longest <= math.MaxInt/offsets.Len()
}

// SameInts reports whether two Int64 buffers are equal.
func SameInts(a, b Buffer) bool {
	if a == b || a.Len() != b.Len() {
		return a.Len() == b.Len()
	}
	least, greatest := Extent(a, b)
	return least == 0 && greatest == 0
}

// Partition returns the positions where mask is true, then those where it is false.
func Partition(mask Buffer) (order Buffer, trues int) {
	order = mask.Device().Alloc(dtype.Int64, mask.Len())
	return order, mask.Device().Partition(order, mask)
}

// LastPositions returns where each number below n last occurs among values, or -1.
func LastPositions(values Buffer, n int) Buffer {
	dst := Iota(values.Device(), n, -1, 0)
	dst.Device().Invert(dst, values, 0)
	return dst
}

// Inverse returns the permutation that undoes order.
func Inverse(order Buffer) Buffer { return LastPositions(order, order.Len()) }

// StableOrder returns the positions of Int64 keys in stable ascending order.
func StableOrder(keys Buffer) Buffer {
	order := keys.Device().Alloc(dtype.Int64, keys.Len())
	least, greatest := Extent(keys, Buffer{})
	keys.Device().Sort(order, keys, least, greatest)
	return order
}

// Trues returns the positions where mask is true.
func Trues(mask Buffer) Buffer { return mask.Device().Compact(Buffer{}, mask, Buffer{}) }

// BothTrue returns the conjunction of two masks, where an absent one is true throughout.
func BothTrue(a, b Buffer) Buffer {
	switch {
	case !b.Present():
		return a
	case !a.Present():
		return b
	}
	return Map(Min, a, b)
}
