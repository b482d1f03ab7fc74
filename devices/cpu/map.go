package cpu

import (
	"math"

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
	parallelSequences(bounds, width*a.DType().Size(), func(lo, hi int) {
		from, to := bounds[lo]*width, bounds[hi]*width
		kernelsOf(a.DType()).spread(fn, dst.Slice(from, to), a.Slice(from, to), b.Slice(lo*width, hi*width), bounds[lo:hi+1], width)
	})
}

func (numbers[T]) apply(fn device.Func, dst, a, b device.Buffer) {
	cyclic(fn, outputOf[T](fn, dst), 0, dst.Len(), view[T](a), view[T](b))
}

// spread and reduce are given the rows from offsets[0] on.
func (numbers[T]) spread(fn device.Func, dst, a, b device.Buffer, offsets []int, width int) {
	out, left, right := outputOf[T](fn, dst), view[T](a), view[T](b)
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
	if fn == device.Less || fn == device.Equal {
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
		case b == nil:
			transcendental(fn, out.values[lo+at:][:step], x)
		default:
			arithmetic(fn, out.values[lo+at:][:step], x, y)
		}
	}
}

// indexMask lets one loop serve both kinds of operand: i&mask is i, or 0 for a single element.
func indexMask[T any](operand []T) int { return (1 - len(operand)) >> 63 }

func arithmeticGo[T dtype.Number | int](fn device.Func, dst, a, b []T) {
	p, q := indexMask(a), indexMask(b)
	switch fn {
	case device.Add:
		for i := range dst {
			dst[i] = a[i&p] + b[i&q]
		}
	case device.Sub:
		for i := range dst {
			dst[i] = a[i&p] - b[i&q]
		}
	case device.Mul:
		for i := range dst {
			dst[i] = a[i&p] * b[i&q]
		}
	case device.Div:
		for i := range dst {
			dst[i] = a[i&p] / b[i&q]
		}
	case device.Max:
		for i := range dst {
			dst[i] = max(a[i&p], b[i&q])
		}
	case device.Min:
		for i := range dst {
			dst[i] = min(a[i&p], b[i&q])
		}
	case device.Second:
		for i := range dst {
			dst[i] = b[i&q]
		}
	}
}

func compare[T dtype.Number](fn device.Func, dst []bool, a, b []T) {
	p, q := indexMask(a), indexMask(b)
	if fn == device.Less {
		for i := range dst {
			dst[i] = a[i&p] < b[i&q]
		}
		return
	}
	for i := range dst {
		dst[i] = a[i&p] == b[i&q]
	}
}

var transcendentals = [...]func(float64) float64{
	device.Exp: math.Exp, device.Sqrt: math.Sqrt, device.Tanh: math.Tanh, device.Sigmoid: sigmoid,
}

func sigmoid(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

func transcendental[T dtype.Number](fn device.Func, dst, a []T) {
	f := transcendentals[fn]
	for i, v := range a {
		dst[i] = T(f(float64(v)))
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
