package selftest

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// trial makes its inputs on the CPU, and panics with a *fault.Error at a difference.
type trial struct {
	*rand.Rand
	form
	dev     device.Backend
	n       int
	strict  bool
	inexact bool // floats may differ by rounding
}

// side is the CPU or the device under test, while it runs one trial.
type side struct {
	device.Backend
	random *rand.Rand
	placed []placement
}

// placement is a view, and the allocation around it.
type placement struct {
	whole  device.Buffer
	lo, hi int
}

// poison fills memory that nothing should read or write. Of all bytes, only this one is no bool, no
// likely index, and a NaN in every float.
const poison = 0xff

// room returns n elements of poison amid more. The view has any alignment, and often touches an end of
// its allocation, whose size the pool does not round, so that a bounds checker sees the least overrun.
func (s *side) room(t dtype.DType, n int) device.Buffer {
	total := 1 << bits.Len(uint(n))
	lo := [...]int{0, total - n, s.random.IntN(total - n + 1)}[s.random.IntN(3)]
	whole := device.UploadBytes(s.Backend, t, bytes.Repeat([]byte{poison}, total*t.Size()))
	s.placed = append(s.placed, placement{whole, lo, lo + n})
	return whole.Slice(lo, lo+n)
}

// put copies an input from the CPU.
func (s *side) put(b device.Buffer) device.Buffer {
	if !b.Present() {
		return b
	}
	view := s.room(b.DType(), b.Len())
	s.Write(view, device.Download[byte](b))
	return view
}

// compare runs a primitive on both sides. Afterwards they must agree in all the memory that it was given.
func (t *trial) compare(run func(s *side)) {
	seed := t.Uint64()
	want, got := &side{Backend: cpu.Device}, &side{Backend: t.dev}
	for _, s := range []*side{want, got} {
		s.random = rand.New(rand.NewPCG(seed, 0))
		run(s)
	}
	for k, p := range want.placed {
		a, b := device.Download[byte](got.placed[k].whole), device.Download[byte](p.whole)
		if bytes.Equal(a, b) {
			continue
		}
		kind := p.whole.DType()
		for i := range p.whole.Len() {
			x, y := element(a, kind, i), element(b, kind, i)
			switch {
			case x == y:
			case i < p.lo || i >= p.hi:
				panic(fault.Op("").Errorf("wrote at %d, outside the %d elements of buffer %d", i-p.lo, p.hi-p.lo, k))
			case !kind.IsFloat():
				panic(fault.Op("").Errorf("element %d of buffer %d is %#x, but %#x on the CPU", i-p.lo, k, x, y))
			case !t.agree(floatOf(x, kind), floatOf(y, kind), kind):
				panic(fault.Op("").Errorf("element %d of buffer %d is %v, but %v on the CPU", i-p.lo, k, floatOf(x, kind), floatOf(y, kind)))
			}
		}
	}
}

// agree judges two floats whose bits differ.
func (t *trial) agree(got, want float64, kind dtype.DType) bool {
	if math.IsNaN(got) || math.IsNaN(want) {
		return math.IsNaN(got) && math.IsNaN(want)
	}
	f := formatOf(kind)
	if t.strict && !t.inexact {
		return false
	}
	return !math.IsInf(want, 0) && math.Abs(got-want) <= max(f.tolerance*math.Abs(want), f.leastNormal)
}

// format describes a float dtype.
type format struct{ tolerance, leastNormal, greatest float64 }

func formatOf(t dtype.DType) format {
	switch t {
	case dtype.Float16:
		return format{0x1p-10, 0x1p-14, 65504}
	case dtype.BFloat16:
		return format{0x1p-7, 0x1p-126, 0x1.fep127}
	case dtype.Float32:
		return format{1e-5, 0x1p-126, math.MaxFloat32}
	}
	return format{1e-12, 0x1p-1022, math.MaxFloat64}
}

func element(data []byte, t dtype.DType, i int) uint64 {
	var word [8]byte
	copy(word[:], data[i*t.Size():][:t.Size()])
	return binary.LittleEndian.Uint64(word[:])
}

func floatOf(bits uint64, t dtype.DType) float64 {
	switch {
	case t.IsHalf():
		return float64(dtype.Widen(t, uint16(bits)))
	case t == dtype.Float32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
