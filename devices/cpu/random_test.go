package cpu

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func TestUniformDrawsAreAlikeOnEveryPath(t *testing.T) {
	onEveryPath(t, func(t trial) {
		seed, n := Stream(t.Uint64()), t.size()+drawBlock*(t.IntN(20)/19)
		kind := []dtype.DType{dtype.Float16, dtype.BFloat16, dtype.Float32, dtype.Float64}[t.IntN(4)]
		drawOn := func(tier avx.Tier) device.Buffer {
			defer func(active avx.Tier) { avx.Active = active }(avx.Active)
			avx.Active = tier
			return new(seed).Uniform(kind, n)
		}
		expect(t, view[uint16](drawOn(avx.None)), func(dst device.Buffer) { copy(view[uint16](dst), view[uint16](drawOn(avx.Active))) })
	})
}
