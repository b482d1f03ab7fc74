package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// matrix has its element (i, j) at data[i*rowStep+j*columnStep]. One of the steps is 1.
type matrix[T dtype.Number] struct {
	data                []T
	rowStep, columnStep int
}

func matrixOf[T dtype.Number](b device.Buffer, rows, columns int, transposed bool) matrix[T] {
	if transposed {
		return matrix[T]{view[T](b), 1, rows}
	}
	return matrix[T]{view[T](b), columns, 1}
}

// from returns the part that starts at element (i, j).
func (m matrix[T]) from(i, j int) matrix[T] {
	m.data = m.data[i*m.rowStep+j*m.columnStep:]
	return m
}

func (host) CopyBlock(dst, src device.Buffer, b device.Block) {
	if b.ColumnStep == 0 && b.DstStep == b.Columns && b.Columns > 0 {
		done := stutter(dst.Slice(0, b.Rows*b.Columns), src.Slice(0, b.Rows), b.Columns)
		dst, src, b.Rows = dst.Slice(done*b.Columns, dst.Len()), src.Slice(done, src.Len()), b.Rows-done
	}
	if b.Rows == 0 || b.Columns == 0 {
		return
	}
	// A transposing task is no narrower than a few cache lines on either side.
	const narrowest = 64
	size := dst.DType().Size()
	job := blockCopy{dst, src, b, grain(b.Columns * size), grain(size)}
	if b.ColumnStep != 1 {
		job.rows = min(max(job.rows, narrowest), b.Rows)
		job.columns = max(grain(job.rows*size), narrowest)
	}
	share((b.Rows+job.rows-1)/job.rows*job.across(), 1, job, blockCopy.fill)
}

type blockCopy struct {
	dst, src      device.Buffer
	whole         device.Block
	rows, columns int // in a task
}

func (job blockCopy) across() int { return (job.whole.Columns + job.columns - 1) / job.columns }

func (job blockCopy) fill(task, _ int) {
	b, i, j := job.whole, task/job.across()*job.rows, task%job.across()*job.columns
	b.Rows, b.Columns = min(job.rows, b.Rows-i), min(job.columns, b.Columns-j)
	kernelsOf(job.dst.DType()).copyBlock(job.dst.Slice(i*b.DstStep+j, job.dst.Len()), job.src.Slice(i*b.RowStep+j*b.ColumnStep, job.src.Len()), b)
}

func (numbers[T]) copyBlock(dst, src device.Buffer, b device.Block) {
	copyMatrix(matrix[T]{view[T](dst), b.DstStep, 1}, matrix[T]{view[T](src), b.RowStep, b.ColumnStep}, b.Rows, b.Columns)
}

// copyMatrix fills dst, whose rows are runs of memory.
func copyMatrix[T dtype.Number](dst, src matrix[T], rows, columns int) {
	switch size := sizeOf[T](); {
	case src.columnStep != 1:
		transpose(dst, src, rows, columns)
	case avx.Enabled() && columns*size%4 == 0:
		avx.CopyRows(start(dst.data), start(src.data), dst.rowStep*size, src.rowStep*size, rows, columns*size)
	default:
		for i := range rows {
			copy(dst.from(i, 0).data[:columns], src.from(i, 0).data)
		}
	}
}

// transpose is copyMatrix from a matrix whose columns are runs of memory.
func transpose[T dtype.Number](dst, src matrix[T], rows, columns int) {
	size, doneRows, doneColumns := sizeOf[T](), 0, 0
	if side := 32 / size; avx.Enabled() && size >= 4 && min(rows, columns) >= side {
		kernel := avx.Transpose64
		if size == 4 {
			kernel = avx.Transpose32
		}
		doneRows, doneColumns = rows-rows%side, columns-columns%side
		kernel(start(dst.data), start(src.data), dst.rowStep*size, src.columnStep*size, doneColumns, doneRows)
	}
	for i := range rows {
		first := doneColumns
		if i >= doneRows {
			first = 0
		}
		for j := first; j < columns; j++ {
			dst.data[i*dst.rowStep+j] = src.data[i+j*src.columnStep]
		}
	}
}
