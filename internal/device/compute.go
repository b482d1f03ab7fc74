package device

import (
	"encoding/binary"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// The functions in this file allocate a result and run a primitive into it, so that plans read as formulas.

// Iota returns the n values start, start+step, and so on.
func Iota(dev Backend, n, start, step int) Buffer {
	dst := dev.Alloc(dtype.Int64, n)
	dev.Iota(dst, start, step)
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
	return UploadBytes(dev, t, binary.LittleEndian.AppendUint64(make([]byte, 0, 8), bits)[:t.Size()])
}

// Repeat returns n elements that repeat pattern.
func Repeat(pattern Buffer, n int) Buffer {
	dst := pattern.dev.Alloc(pattern.dtype, n)
	dst.dev.Map(Second, dst, dst, pattern)
	return dst
}

// Filled returns n elements of dtype t that equal v.
func Filled(dev Backend, t dtype.DType, n, v int) Buffer { return Repeat(Constant(dev, t, v), n) }

// Map applies fn elementwise. The shorter operand repeats; b is absent for a function of one argument.
func Map(fn Func, a, b Buffer) Buffer {
	n := max(a.n, b.n)
	if a.n == 0 || b.Present() && b.n == 0 {
		n = 0
	}
	dst := a.dev.Alloc(fn.Result(a.dtype), n)
	a.dev.Map(fn, dst, a, b)
	return dst
}

// MapConstant applies fn to each element and v.
func MapConstant(fn Func, a Buffer, v int) Buffer { return Map(fn, a, Constant(a.dev, a.dtype, v)) }

// Spread applies fn to each row of a and the row of b that belongs to its sequence.
func Spread(fn Func, a, b, offsets Buffer) Buffer {
	dst := a.dev.Alloc(fn.Result(a.dtype), a.n)
	a.dev.Spread(fn, dst, a, b, offsets)
	return dst
}

// Expand repeats row s of rows for every row of sequence s, giving n elements.
func Expand(rows, offsets Buffer, n int) Buffer {
	dst := rows.dev.Alloc(rows.dtype, n)
	dst.dev.Spread(Second, dst, dst, rows, offsets)
	return dst
}

// Select picks each element from yes or no.
func Select(mask, yes, no Buffer) Buffer {
	dst := yes.dev.Alloc(yes.dtype, mask.n)
	dst.dev.Select(dst, mask, yes, no)
	return dst
}

// Cast returns b's values in dtype t.
func Cast(b Buffer, t dtype.DType) Buffer {
	if b.dtype == t {
		return b
	}
	dst := b.dev.Alloc(t, b.n)
	b.dev.Cast(dst, b)
	return dst
}

// Join returns the parts end to end. There is at least one.
func Join(parts ...Buffer) Buffer {
	n := 0
	for i := range parts {
		n += parts[i].n
	}
	dst := parts[0].dev.Alloc(parts[0].dtype, n)
	dst.dev.Join(dst, parts)
	return dst
}

// Reduce folds each sequence's rows, of width elements, into one.
func Reduce(kind Reduction, src, offsets Buffer, width int) Buffer {
	dst := src.dev.Alloc(src.dtype, Product(offsets.n-1, width))
	src.dev.Reduce(kind, dst, src, offsets)
	return dst
}

// Fold folds all rows, of width elements, into one.
func Fold(kind Reduction, src Buffer, width int) Buffer {
	return Reduce(kind, src, Iota(src.dev, 2, 0, src.n/max(width, 1)), width)
}

// All reports whether a mask is true throughout.
func All(mask Buffer) bool { return mask.n == 0 || Get[bool](Fold(Least, mask, 1), 0) }

// Scan turns lengths into offsets.
func Scan(lengths Buffer) Buffer {
	dst := lengths.dev.Alloc(dtype.Int64, lengths.n+1)
	dst.dev.Scan(dst, lengths)
	return dst
}

// Lengths turns offsets into lengths.
func Lengths(offsets Buffer) Buffer { return Map(Sub, offsets.Ends(), offsets.Starts()) }

// Occupied returns a mask of the sequences that are not empty.
func Occupied(offsets Buffer) Buffer { return Map(Less, offsets.Starts(), offsets.Ends()) }

// Extent returns the least and greatest of a[i] - minus[i], or 0 and 0 if there are none.
func Extent(a, minus Buffer) (least, greatest int) {
	if a.n == 0 {
		return 0, 0
	}
	return a.dev.Extent(a, minus)
}

// LengthRange returns the lengths of the shortest and the longest sequence.
func LengthRange(offsets Buffer) (shortest, longest int) {
	return Extent(offsets.Ends(), offsets.Starts())
}

// SameInts reports whether two Int64 buffers are equal.
func SameInts(a, b Buffer) bool {
	if a == b || a.n != b.n {
		return a.n == b.n
	}
	least, greatest := Extent(a, b)
	return least == 0 && greatest == 0
}

// Partition returns the positions where mask is true, then those where it is false.
func Partition(mask Buffer) (order Buffer, trues int) {
	order = mask.dev.Alloc(dtype.Int64, mask.n)
	return order, mask.dev.Partition(order, mask)
}

// Inverse returns the permutation that undoes order.
func Inverse(order Buffer) Buffer {
	dst := Iota(order.dev, order.n, -1, 0)
	dst.dev.Invert(dst, order, 0)
	return dst
}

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
