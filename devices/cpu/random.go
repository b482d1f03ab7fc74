package cpu

import (
	"math"
	"math/rand/v2"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Stream is a sequence of random bits, from the generator SplitMix64. Any place in it can be reached at once,
// so threads can share a draw. Other devices copy what the CPU has drawn, and so have the same values.
type Stream uint64

const streamStep = 0x9e3779b97f4a7c15

// Uint64 returns the next bits.
func (s *Stream) Uint64() uint64 {
	*s += streamStep
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uniform draws n floats evenly from [0, 1).
func (s *Stream) Uniform(t dtype.DType, n int) device.Buffer {
	// With no more bits than the dtype has, no draw rounds up to 1.
	switch t {
	case dtype.Float64:
		return uniform[float64](s, t, n, 53)
	case dtype.Float32:
		return uniform[float32](s, t, n, 24)
	case dtype.Float16:
		return uniform[float32](s, t, n, 11)
	}
	return uniform[float32](s, t, n, 8)
}

func uniform[T float32 | float64](s *Stream, t dtype.DType, n int, bits uint) device.Buffer {
	return draw(s, t, n, func(s Stream, out []T) {
		shift, unit, kernel := (64-bits)&63, 1/T(int(1)<<bits), avx.Uniform64
		if !avx.Enabled() {
			for i := range out {
				out[i] = T(int64(s.Uint64()>>shift)) * unit
			}
			return
		}
		if sizeOf[T]() == 4 {
			kernel = avx.Uniform32
		}
		stream := n*sizeOf[T]() >= streamFrom && !t.IsHalf()
		fillBy(bufferOf(out), stream, func(lo, count int, stream bool) (int, uint64) {
			return kernel(start(out[lo:]), count, uint64(s)+uint64(lo)*streamStep, math.MaxUint64<<shift, stream)
		}, nil)
		endTask(stream)
	})
}

// Normal draws n floats from the standard normal distribution.
func (s *Stream) Normal(t dtype.DType, n int) device.Buffer {
	return draw(s, t, n, func(s Stream, out []float64) {
		r := rand.New(&s)
		for i := range out {
			out[i] = r.NormFloat64()
		}
	})
}

// Integers draws n of them evenly from least to greatest, inclusive.
func (s *Stream) Integers(n, least, greatest int) device.Buffer {
	return draw(s, dtype.Int64, n, func(s Stream, out []int64) {
		r := rand.New(&s)
		for i := range out {
			out[i] = int64(least) + r.Int64N(int64(greatest-least+1))
		}
	})
}

// drawBlock is how many values come from one stream.
const drawBlock = 1 << 14

// draw fills blocks, each from a stream of its own, and converts them to dtype t.
func draw[T dtype.Number](s *Stream, t dtype.DType, n int, fill func(s Stream, out []T)) device.Buffer {
	dst, blocks, drawn := Device.Alloc(t, n), Stream(s.Uint64()), dtypeOf[T]()
	parallel(n, drawBlock, func(lo, hi int) {
		seeds, part := blocks+Stream(lo)*streamStep, dst.Slice(lo, hi)
		if t == drawn {
			fill(Stream(seeds.Uint64()), view[T](part))
			return
		}
		values := Device.Alloc(drawn, hi-lo)
		fill(Stream(seeds.Uint64()), view[T](values))
		Device.Cast(part, values)
		release(view[T](values))
	})
	return dst
}
