package cpu

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// BenchmarkTiers times primitives on each tier, on one thread and in the cache, where the instructions matter most.
func BenchmarkTiers(b *testing.B) {
	const n, width = 1 << 14, 128
	r := rand.New(rand.NewPCG(1, 1))
	values, short := make([]float64, 2*n), []int{0}
	for i := range values {
		values[i] = 4 * r.Float64()
	}
	for last(short) < n {
		short = append(short, min(last(short)+1+r.IntN(18), n))
	}
	offsets, rows := bufferOf(short), device.Iota(Device, n/width/16+1, 0, 16)
	for _, t := range []dtype.DType{dtype.Float32, dtype.Float64} {
		x, y := device.Cast(bufferOf(values[:n]), t), device.Cast(bufferOf(values[n:]), t)
		dst, mask, each := Device.Alloc(t, n), Device.Alloc(dtype.Bool, n), y.Slice(0, len(short)-1)
		of := func(fn device.Func) func() { return func() { Device.Map(fn, dst, x, device.Buffer{}) } }
		for _, c := range []struct {
			name string
			run  func()
		}{
			{"add", func() { Device.Map(device.Add, dst, x, y) }},
			{"less", func() { Device.Map(device.Less, mask, x, y) }},
			{"exp", of(device.Exp)}, {"tanh", of(device.Tanh)}, {"log", of(device.Log)}, {"sin", of(device.Sin)},
			{"pow", func() { Device.Map(device.Pow, dst, x, y) }},
			{"spread", func() { Device.Spread(device.Sub, dst, x, each, offsets) }},
			{"spread-rows", func() { Device.Spread(device.Sub, dst, x, y.Slice(0, n/16), rows) }},
			{"sum", func() { Device.Reduce(device.Sum, dst.Slice(0, each.Len()), x, offsets) }},
			{"max", func() { Device.Reduce(device.Greatest, dst.Slice(0, each.Len()), x, offsets) }},
			{"sum-rows", func() { Device.Reduce(device.Sum, dst.Slice(0, n/16), x, rows) }},
			{"matmul", func() { Device.MatMul(dst, x, y, device.MatMulShape{M: width, K: width, N: width}) }},
		} {
			onEveryTier(func() {
				b.Run(fmt.Sprintf("%v/%s/%v", t, c.name, avx.Active), func(b *testing.B) {
					for b.Loop() {
						c.run()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/element")
				})
			})
		}
	}
}
