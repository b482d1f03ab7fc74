package cpu

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func (host) MatMul(dst, a, b device.Buffer, shape device.MatMulShape) {
	switch {
	case dst.Len() == 0 || shape.K == 0:
		clear(view[byte](dst))
	case dst.DType() == dtype.Float64:
		productOf[float64](dst, a, b, shape).shareOut()
	case dst.DType() == dtype.Float32:
		productOf[float32](dst, a, b, shape).shareOut()
	default:
		narrowed(dst, func(wide device.Buffer) { Device.MatMul(wide, widened(a), widened(b), shape) })
	}
}

// product is out = a·b, or a block of that.
type product[T float32 | float64] struct {
	out, a, b          matrix[T]
	rows, width, depth int
}

func productOf[T float32 | float64](dst, a, b device.Buffer, s device.MatMulShape) product[T] {
	return product[T]{matrixOf[T](dst, s.M, s.N, false), matrixOf[T](a, s.M, s.K, s.TransposeA), matrixOf[T](b, s.K, s.N, s.TransposeB), s.M, s.N, s.K}
}

// A panel is the part of b that stays in the cache while every row of a block passes it.
const panelDepth, panelBytes = 256, 256

// shareOut cuts the product into tasks, by its sizes alone.
func (p product[T]) shareOut() {
	// A task is worth as much as a copy of taskBytes, at some 64 bytes multiplied for each byte copied.
	size, work := sizeOf[T](), 64*taskBytes
	rowBytes := max(p.width*size, cacheLine) // less than a vector, or than a tile of rows, takes as long as a whole one
	if max(p.rows, avx.TileRows)*rowBytes <= work/p.depth {
		p.multiply()
		return
	}
	// A small result of a deep sum, as the gradient of a layer's weights is, is shared out by depth.
	if shares := min(p.depth/panelDepth, 16*taskBytes/(p.rows*p.width*size), 16); shares > 1 && p.depth > max(p.rows, p.width) {
		p.shareDepth(shares)
		return
	}
	// Tall blocks repay the copying of a panel, and wide ones the reading of a's rows.
	rows := min(max(work/(p.depth*rowBytes), 192)/avx.TileRows*avx.TileRows, p.rows)
	width := (work/(max(rows, avx.TileRows)*p.depth*panelBytes) + 1) * panelBytes / size
	across := (p.width + width - 1) / width
	parallel((p.rows+rows-1)/rows*across, 1, func(task, _ int) {
		i, j := task/across*rows, task%across*width
		product[T]{p.out.from(i, j), p.a.from(i, 0), p.b.from(0, j), min(rows, p.rows-i), min(width, p.width-j), p.depth}.multiply()
	})
}

func (p product[T]) shareDepth(shares int) {
	n := p.rows * p.width
	partial := scratch[T](shares * n)
	defer release(partial)
	parallel(shares, 1, func(share, _ int) {
		lo, hi := share*p.depth/shares, (share+1)*p.depth/shares
		product[T]{matrix[T]{partial[share*n:], p.width, 1}, p.a.from(0, lo), p.b.from(lo, 0), p.rows, p.width, hi - lo}.multiply()
	})
	foldJob[T]{src: partial, offsets: []int{0, shares}, width: n}.fold(p.out.data)
}

// multiply works on one thread, a panel at a time.
func (p product[T]) multiply() {
	panelWidth := panelBytes / sizeOf[T]()
	// The rows of a panel must be runs of memory, and far apart they would crowd each other out of the cache.
	var room matrix[T]
	if p.b.columnStep != 1 || p.b.rowStep >= 4*panelWidth && p.rows >= 8*avx.TileRows {
		memory := borrowArena()
		defer memory.giveBack()
		room = matrix[T]{view[T](memory.Alloc(dtypeOf[T](), panelDepth*panelWidth)), panelWidth, 1}
	}
	interrupt := fault.NewWatch()
	for k := 0; k < p.depth; k += panelDepth {
		interrupt.Check()
		for j := 0; j < p.width; j += panelWidth {
			part := product[T]{p.out.from(0, j), p.a.from(0, k), p.b.from(k, j), p.rows, min(panelWidth, p.width-j), min(panelDepth, p.depth-k)}
			if room.data != nil {
				copyMatrix(room, part.b, part.depth, part.width)
				part.b = room
			}
			part.multiplyPanel(k > 0)
		}
	}
}

func (p product[T]) multiplyPanel(add bool) {
	if !avx.Enabled() {
		p.multiplyPanelGo(add)
		return
	}
	size, kernel := sizeOf[T](), avx.Multiply64
	if size == 4 {
		kernel = avx.Multiply32
	}
	kernel(start(p.out.data), start(p.a.data), start(p.b.data),
		p.a.rowStep*size, p.a.columnStep*size, p.b.rowStep*size, p.out.rowStep*size, p.rows, p.width, p.depth, add)
}

func (p product[T]) multiplyPanelGo(add bool) {
	axpy, single := any(gonum.Implementation{}.Saxpy).(axpyOf[T])
	if !single {
		axpy = any(gonum.Implementation{}.Daxpy).(axpyOf[T])
	}
	sums := make([]T, p.width)
	for i := range p.rows {
		clear(sums)
		for k := range p.depth {
			v, row := p.a.from(i, k).data[0], p.b.from(k, 0).data[:p.width]
			if v != 0 {
				axpy(p.width, v, row, 1, sums, 1)
				continue
			}
			for j, w := range row { // BLAS skips a zero factor, which would hide a NaN in b
				sums[j] += v * w
			}
		}
		if out := p.out.from(i, 0).data[:p.width]; add {
			combine(device.Add, out, out, sums)
		} else {
			copy(out, sums)
		}
	}
}

type axpyOf[T float32 | float64] = func(n int, alpha T, x []T, xStep int, y []T, yStep int)
