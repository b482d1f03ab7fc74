package cpu

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) MatMul(dst, a, b device.Buffer, shape device.MatMulShape) {
	switch {
	case dst.Len() == 0 || shape.K == 0:
		clear(view[byte](dst))
	case dst.DType() == dtype.Float64:
		multiply(view[float64](dst), view[float64](a), view[float64](b), shape)
	case dst.DType() == dtype.Float32:
		multiply(view[float32](dst), view[float32](a), view[float32](b), shape)
	default:
		narrowed(dst, func(wide device.Buffer) { Device.MatMul(wide, widened(a), widened(b), shape) })
	}
}

// factor is a matrix whose element (i, j) is at data[i*rowStep+j*columnStep].
type factor[T float32 | float64] struct {
	data                []T
	rowStep, columnStep int
}

// tile is a part of a product: rows of out, each width long, summed over depth steps.
type tile[T float32 | float64] struct {
	out, b             []T // rows of both are stride apart
	a                  factor[T]
	rows, width, depth int
	stride             int
}

const (
	tileRows  = 6   // with four vectors across, this fills the registers
	tileDepth = 256 // keeps the part of b that the tiles share in the cache
)

func multiply[T float32 | float64](out, a, b []T, shape device.MatMulShape) {
	left := factor[T]{a, shape.K, 1}
	if shape.TransposeA {
		left = factor[T]{a, 1, shape.M}
	}
	if shape.TransposeB {
		b = transposed(b, shape.N, shape.K)
	}
	// A task is worth as much as a copy of taskBytes, at some 16 multiplications a byte.
	step := (grain(len(b)/16)/tileRows + 1) * tileRows
	if len(b)*sizeOf[T]() > taskBytes {
		step = max(step, 8*tileRows) // b comes from beyond the nearest caches, so use each part more often
	}
	parallel(shape.M, step, func(lo, hi int) {
		clear(out[lo*shape.N : hi*shape.N])
		tileWidth := 256 / sizeOf[T]()
		for k := 0; k < shape.K; k += tileDepth {
			for j := 0; j < shape.N; j += tileWidth {
				for i := lo; i < hi; i += tileRows {
					tile[T]{
						out: out[i*shape.N+j:], b: b[k*shape.N+j:], stride: shape.N,
						a:    factor[T]{a[i*left.rowStep+k*left.columnStep:], left.rowStep, left.columnStep},
						rows: min(tileRows, hi-i), width: min(tileWidth, shape.N-j), depth: min(tileDepth, shape.K-k),
					}.add()
				}
			}
		}
	})
}

func (t tile[T]) addGo() {
	axpy, single := any(gonum.Implementation{}.Saxpy).(axpyOf[T])
	if !single {
		axpy = any(gonum.Implementation{}.Daxpy).(axpyOf[T])
	}
	sums := make([]T, t.width)
	for i := range t.rows {
		clear(sums)
		for k := range t.depth {
			v, row := t.a.data[i*t.a.rowStep+k*t.a.columnStep], t.b[k*t.stride:][:t.width]
			if v != 0 {
				axpy(t.width, v, row, 1, sums, 1)
				continue
			}
			for j, w := range row { // BLAS skips a zero factor, which would hide a NaN in b
				sums[j] += v * w
			}
		}
		out := t.out[i*t.stride:][:t.width]
		arithmeticGo(device.Add, out, out, sums)
	}
}

type axpyOf[T float32 | float64] = func(n int, alpha T, x []T, xStep int, y []T, yStep int)

func transposed[T float32 | float64](matrix []T, rows, columns int) []T {
	const band = 16 // source rows at a time, so that each write fills a cache line
	out := scratch[T](len(matrix))
	parallel(rows, max(grain(columns*sizeOf[T]()), band), func(lo, hi int) {
		for ; lo < hi; lo += band {
			for j := range columns {
				for i := lo; i < min(lo+band, hi); i++ {
					out[j*rows+i] = matrix[i*columns+j]
				}
			}
		}
	})
	return out
}
