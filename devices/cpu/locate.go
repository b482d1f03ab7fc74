package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Locate(kind device.Reduction, dst, src, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	out, bounds := view[int](dst), view[int](offsets)
	width := len(out) / (len(bounds) - 1)
	parallelPieces(bounds, width*src.DType().Size(), func(lo, hi int) {
		locate(kind, out[lo*width:hi*width], src.Slice(bounds[lo]*width, bounds[hi]*width), bounds[lo:hi+1])
	}, func(s int) {
		locateLong(kind, out[s*width:][:width], src.Slice(bounds[s]*width, bounds[s+1]*width))
	})
}

// locateLong finds the extremes of the pieces of one sequence apart, and then the first piece that has the best.
func locateLong(kind device.Reduction, out []int, src device.Buffer) {
	width := len(out)
	rows, piece := src.Len()/width, pieceRows(width*src.DType().Size())
	pieces := (rows + piece - 1) / piece
	found := Device.Alloc(dtype.Int64, pieces*width)
	elements := view[int](found)
	parallel(rows, piece, func(lo, hi int) {
		mine := elements[lo/piece*width:][:width]
		locate(kind, mine, src.Slice(lo*width, hi*width), []int{lo, hi})
		for column, row := range mine {
			mine[column] = (lo+row)*width + column
		}
	})
	locate(kind, out, device.Rows(found).Move(1, src), []int{0, pieces})
	for column, best := range out {
		out[column] = elements[best*width+column] / width
	}
}

// locate does sequences that fit the cache. Src starts at offsets[0].
func locate(kind device.Reduction, out []int, src device.Buffer, offsets []int) {
	t, width := src.DType(), len(out)/(len(offsets)-1)
	if kernel := locateKernel(t); kernel != nil && width == 1 && src.Len() > 0 {
		kernel(&out[0], &view[byte](src)[0], &offsets[0], len(out), kind == device.Least)
		return
	}
	// Equal values have equal ordinals, NaNs too.
	extremes, values, wanted := Device.Alloc(t, len(out)), scratch[int](src.Len()), scratch[int](len(out))
	kernelsOf(t).reduce(kind, extremes, src, offsets, width)
	ordinals(values, src, false)
	ordinals(wanted, extremes, false)
	clear(out)
	for s, start := range offsets[:len(offsets)-1] {
		firstMatches(out[s*width:][:width], wanted[s*width:][:width], values[(start-offsets[0])*width:(offsets[s+1]-offsets[0])*width])
	}
	release(values)
	release(wanted)
}

// firstMatches goes through the rows backwards, so that no branch depends on what they hold.
func firstMatches(out, wanted, rows []int) {
	for row := len(rows)/len(out) - 1; row >= 0; row-- {
		for column, v := range rows[row*len(out):][:len(out)] {
			first := out[column]
			if v == wanted[column] {
				first = row
			}
			out[column] = first
		}
	}
}

func locateKernel(t dtype.DType) func(out *int, src *byte, offsets *int, sequences int, least bool) {
	switch {
	case !avx.Enabled():
		return nil
	case t == dtype.Float32:
		return avx.LocateFloat32
	case t == dtype.Float64:
		return avx.LocateFloat64
	case t == dtype.Int32:
		return avx.LocateInt32
	case t == dtype.Int64:
		return avx.LocateInt64
	}
	return nil
}
