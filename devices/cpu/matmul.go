package cpu

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) MatMul(dst, a, b device.Buffer, shape device.MatMulShape) {
	switch {
	case dst.Len() == 0 || shape.K == 0:
		clear(view[byte](dst))
	case dst.DType() == dtype.Float64:
		multiply(gonum.Implementation{}.Dgemm, view[float64](dst), view[float64](a), view[float64](b), shape)
	case dst.DType() == dtype.Float32:
		multiply(gonum.Implementation{}.Sgemm, view[float32](dst), view[float32](a), view[float32](b), shape)
	default:
		narrowed(dst, func(wide device.Buffer) { Device.MatMul(wide, widened(a), widened(b), shape) })
	}
}

type gemm[T float32 | float64] func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// multiply works in bands of rows, between which it can be interrupted.
func multiply[T float32 | float64](product gemm[T], out, a, b []T, shape device.MatMulShape) {
	const bandWork = 1 << 26
	tA, aStride, aRowStep := blas.NoTrans, shape.K, shape.K
	if shape.TransposeA {
		tA, aStride, aRowStep = blas.Trans, shape.M, 1
	}
	tB, bStride := blas.NoTrans, shape.N
	if shape.TransposeB {
		tB, bStride = blas.Trans, shape.K
	}
	serial(shape.M, max(bandWork/len(b), 1), func(lo, hi int) {
		product(tA, tB, hi-lo, shape.N, shape.K, 1, a[lo*aRowStep:], aStride, b, bStride, 0, out[lo*shape.N:], shape.N)
	})
}
