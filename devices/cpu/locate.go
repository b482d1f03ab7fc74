package cpu

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Locate reduces some sequences and then looks for their extremes, while they are still in the cache.
func (host) Locate(kind device.Reduction, dst, src, offsets device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	out, bounds, t := view[int](dst), view[int](offsets), src.DType()
	width := len(out) / (len(bounds) - 1)
	extremes := Device.Alloc(t, len(out))
	parallelPieces(bounds, width*t.Size(), func(lo, hi int) {
		locate(kind, out[lo*width:hi*width], extremes.Slice(lo*width, hi*width), src.Slice(bounds[lo]*width, bounds[hi]*width), bounds[lo:hi+1])
	}, func(s int) {
		locateLong(kind, out[s*width:][:width], src.Slice(bounds[s]*width, bounds[s+1]*width))
	})
}

// locateLong finds the extremes of the pieces of one sequence apart, and then the first piece that has the best.
func locateLong(kind device.Reduction, out []int, src device.Buffer) {
	width, t := len(out), src.DType()
	rows, piece := src.Len()/width, pieceRows(width*t.Size())
	pieces := (rows + piece - 1) / piece
	places, extremes := scratch[int](pieces*width), Device.Alloc(t, pieces*width)
	parallel(rows, piece, func(lo, hi int) {
		at := lo / piece * width
		locate(kind, places[at:at+width], extremes.Slice(at, at+width), src.Slice(lo*width, hi*width), []int{lo, hi})
	})
	locate(kind, out, Device.Alloc(t, width), extremes, []int{0, pieces})
	for column, best := range out {
		out[column] = best*piece + places[best*width+column]
	}
}

// locate fills both out and extremes. Src starts at offsets[0].
func locate(kind device.Reduction, out []int, extremes, src device.Buffer, offsets []int) {
	t, width := src.DType(), len(out)/(len(offsets)-1)
	kernelsOf(t).reduce(kind, extremes, src, offsets, width)
	if kernel := locateKernel(t); kernel != nil && width == 1 && src.Len() > 0 {
		kernel(&out[0], &view[byte](src)[0], &view[byte](extremes)[0], &offsets[0], len(out))
		return
	}
	// Equal values have equal ordinals, NaNs too.
	values, wanted := scratch[int](src.Len()), scratch[int](len(out))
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

func locateKernel(t dtype.DType) func(out *int, src, wanted *byte, offsets *int, sequences int) {
	switch {
	case !avx.Enabled():
		return nil
	case t == dtype.Float32:
		return avx.LocateFloat32
	case t == dtype.Float64:
		return avx.LocateFloat64
	case t.Size() == 4:
		return avx.LocateInt32
	case t.Size() == 8:
		return avx.LocateInt64
	}
	return nil
}
