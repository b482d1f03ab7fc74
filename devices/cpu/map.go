package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Map(fn device.Func, dst, a, b device.Buffer) {
	n, k := dst.Len(), kernelsOf(a.DType())
	step := grain(a.DType().Size())
	if n <= step {
		if n > 0 {
			k.apply(fn, dst, a, b)
		}
		return
	}
	row := 1
	for _, length := range [...]int{a.Len(), b.Len()} {
		if length < n {
			row = max(row, length)
		}
	}
	parallel(n, (step+row-1)/row*row, func(lo, hi int) {
		k.apply(fn, dst.Slice(lo, hi), window(a, n, lo, hi), window(b, n, lo, hi))
	})
}

// window returns the part of a cyclic operand that goes with elements [lo, hi) of n.
func window(operand device.Buffer, n, lo, hi int) device.Buffer {
	if operand.Len() < n {
		return operand
	}
	return operand.Slice(lo, hi)
}

func (host) Spread(fn device.Func, dst, a, b, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	bounds := view[int](offsets)
	width := b.Len() / (len(bounds) - 1)
	parallelPieces(bounds, width*a.DType().Size(), func(lo, hi int) {
		from, to := bounds[lo]*width, bounds[hi]*width
		kernelsOf(a.DType()).spread(fn, dst.Slice(from, to), a.Slice(from, to), b.Slice(lo*width, hi*width), bounds[lo:hi+1], width)
	}, func(s int) {
		from, to := bounds[s]*width, bounds[s+1]*width
		Device.Map(fn, dst.Slice(from, to), a.Slice(from, to), b.Slice(s*width, (s+1)*width))
	})
}

func (numbers[T]) apply(fn device.Func, dst, a, b device.Buffer) {
	cyclic(fn, outputOf[T](fn, dst), 0, dst.Len(), view[T](a), view[T](b))
}

// spread and reduce are given the rows from offsets[0] on.
func (numbers[T]) spread(fn device.Func, dst, a, b device.Buffer, offsets []int, width int) {
	out, left, right := outputOf[T](fn, dst), view[T](a), view[T](b)
	if width == 1 && spreadScalars(fn, out.values, left, right, offsets) {
		return
	}
	for s := range len(offsets) - 1 {
		lo, hi := (offsets[s]-offsets[0])*width, (offsets[s+1]-offsets[0])*width
		cyclic(fn, out, lo, hi, left[lo:hi], right[s*width:][:width])
	}
}

// output is where a function writes: numbers, or the flags of a comparison.
type output[T dtype.Number] struct {
	values []T
	flags  []bool
}

func outputOf[T dtype.Number](fn device.Func, dst device.Buffer) output[T] {
	if fn.Compares() {
		return output[T]{flags: view[bool](dst)}
	}
	return output[T]{values: view[T](dst)}
}

// cyclic fills elements [lo, hi) of out, a row at a time if one operand is a row.
func cyclic[T dtype.Number](fn device.Func, out output[T], lo, hi int, a, b []T) {
	n := hi - lo
	step := n
	if 1 < len(a) && len(a) < n {
		step = len(a)
	} else if 1 < len(b) && len(b) < n {
		step = len(b)
	}
	for at := 0; at < n; at += step {
		x, y := a, b
		if len(a) == n {
			x = a[at : at+step]
		}
		if len(b) == n {
			y = b[at : at+step]
		}
		switch {
		case out.flags != nil:
			compare(fn, out.flags[lo+at:][:step], x, y)
		case fn >= device.Pow:
			transcendental(fn, out.values[lo+at:][:step], x, y)
		default:
			arithmetic(fn, out.values[lo+at:][:step], x, y)
		}
	}
}

func (host) Select(dst, mask, yes, no device.Buffer) {
	n := dst.Len()
	parallel(n, grain(dst.DType().Size()), func(lo, hi int) {
		kernelsOf(dst.DType()).choose(dst.Slice(lo, hi), mask.Slice(lo, hi), window(yes, n, lo, hi), window(no, n, lo, hi))
	})
}

func (numbers[T]) choose(dst, mask, yes, no device.Buffer) {
	out, a, b := view[T](dst), view[T](yes), view[T](no)
	p, q := indexMask(a), indexMask(b)
	for i, flag := range view[uint8](mask) {
		out[i] = [2]T{b[i&q], a[i&p]}[flag&1]
	}
}
