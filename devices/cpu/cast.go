package cpu

import (
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) Cast(dst, src device.Buffer) {
	share(dst.Len(), grain(8), [2]device.Buffer{dst, src}, func(job [2]device.Buffer, lo, hi int) {
		stream := streams(job[0])
		cast(job[0].Slice(lo, hi), job[1].Slice(lo, hi), stream)
		endTask(stream)
	})
}

// TryCast implements [device.CastChecker].
func (host) TryCast(dst, src device.Buffer) bool {
	var doubtful atomic.Bool
	parallel(dst.Len(), grain(8), func(lo, hi int) {
		if stream := streams(dst); !doubtful.Load() {
			castOr(func(int, int) { doubtful.Store(true) }, dst.Slice(lo, hi), src.Slice(lo, hi), stream)
			endTask(stream)
		}
	})
	return !doubtful.Load()
}

func cast(dst, src device.Buffer, stream bool) {
	castOr(func(lo, hi int) { kernelsOf(src.DType()).convert(dst.Slice(lo, hi), src.Slice(lo, hi)) }, dst, src, stream)
}

// castOr hands to twin what no kernel converts.
func castOr(twin func(lo, hi int), dst, src device.Buffer, stream bool) {
	kernel := kernelIn(&avx.Casts[dst.DType()], src.DType())
	if kernel == nil {
		twin(0, dst.Len())
		return
	}
	fillBy(dst, stream, func(lo, n int, stream bool) (int, uint64) {
		return kernel(addressIn(dst, lo), addressIn(src, lo), nil, n, false, false, stream)
	}, twin)
}

func (numbers[T]) convert(dst, src device.Buffer) {
	in := view[T](src)
	switch t := dst.DType(); t {
	case dtype.Bool:
		out := view[bool](dst)
		for i, v := range in {
			out[i] = v != 0
		}
	case dtype.Float16, dtype.BFloat16:
		out := view[uint16](dst)
		for i, v := range in {
			out[i] = dtype.Narrow(t, v)
		}
	case dtype.Int8:
		convert(view[int8](dst), in)
	case dtype.Int16:
		convert(view[int16](dst), in)
	case dtype.Int32:
		convert(view[int32](dst), in)
	case dtype.Int64:
		convert(view[int64](dst), in)
	case dtype.Uint8:
		convert(view[uint8](dst), in)
	case dtype.Uint16:
		convert(view[uint16](dst), in)
	case dtype.Uint32:
		convert(view[uint32](dst), in)
	case dtype.Uint64:
		convert(view[uint64](dst), in)
	case dtype.Float32:
		convert(view[float32](dst), in)
	case dtype.Float64:
		convert(view[float64](dst), in)
	default:
		panic(unsupported("cast", t))
	}
}

func convert[To, From dtype.Number](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = To(v)
	}
}
