package cpu

import (
	"math"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func checkCopyBlock[T dtype.Number](t trial) {
	b := device.Block{Rows: t.size() + 1, Columns: t.width(), ColumnStep: 1}
	b.RowStep, b.DstStep = b.Columns+t.IntN(3), b.Columns+t.IntN(3)
	if t.IntN(2) == 0 {
		b.RowStep, b.ColumnStep = 1, b.Rows+t.IntN(3)
	}
	if t.IntN(3) == 0 {
		b.RowStep, b.ColumnStep, b.DstStep = 1, 0, b.Columns
	}
	values := numbersOf[T](t, (b.Rows-1)*b.RowStep+(b.Columns-1)*b.ColumnStep+1)
	want := slices.Repeat([]T{99}, (b.Rows-1)*b.DstStep+b.Columns)
	for i := range b.Rows {
		for j := range b.Columns {
			want[i*b.DstStep+j] = values[i*b.RowStep+j*b.ColumnStep]
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.CopyBlock(dst, place(t, values), b) })
}

func TestCopyBlock(t *testing.T) {
	onEveryPath(t, func(t trial) {
		[]func(trial){checkCopyBlock[uint8], checkCopyBlock[float32], checkCopyBlock[int64]}[t.IntN(3)](t)
	})
}

func checkMatMul[T float32 | float64](t trial) {
	s := device.MatMulShape{M: t.IntN(20), K: t.size(), N: t.IntN(80), TransposeA: t.IntN(2) == 0, TransposeB: t.IntN(2) == 0}
	switch t.IntN(12) {
	case 0:
		s.K += 2 * panelDepth
	case 1:
		s.M, s.K, s.N = s.M+200, t.IntN(9), s.N+256
	}
	a, b, want := numbersOf[T](t, s.M*s.K), numbersOf[T](t, s.K*s.N), make([]T, s.M*s.N)
	if len(b) > 0 {
		b[t.IntN(len(b))] = T(math.Inf(1)) // times a zero in a, this makes NaN
	}
	at := func(values []T, row, column, rows, columns int, transposed bool) T {
		if transposed {
			return values[column*rows+row]
		}
		return values[row*columns+column]
	}
	for i := range want {
		for k := range s.K {
			want[i] += at(a, i/s.N, k, s.M, s.K, s.TransposeA) * at(b, k, i%s.N, s.K, s.N, s.TransposeB)
		}
	}
	expect(t, want, func(dst device.Buffer) { Device.MatMul(dst, place(t, a), place(t, b), s) })
}

func TestMatMul(t *testing.T) {
	onEveryPath(t, checkMatMul[float32])
	onEveryPath(t, checkMatMul[float64])
}
