package selftest

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func oneOf[T any](t *trial, choices ...T) T { return choices[t.IntN(len(choices))] }

func (t *trial) sometimes() bool { return t.IntN(3) == 0 }

func generate[T dtype.Element](n int, value func() T) device.Buffer {
	values := make([]T, n)
	for i := range values {
		values[i] = value()
	}
	return device.Upload(cpu.Device, values...)
}

// below returns n integers in [0, limit).
func (t *trial) below(n, limit int) device.Buffer {
	return generate(n, func() int { return t.IntN(limit) })
}

func (t *trial) mask(n int) device.Buffer {
	share := oneOf(t, 0, 0.02, 0.5, 0.5, 1)
	return generate(n, func() bool { return t.Float64() < share })
}

// values returns elements of the trial's dtype, with ties and with the values at which arithmetic goes wrong.
func (t *trial) values(n int) device.Buffer {
	switch {
	case t.dtype == dtype.Bool:
		return t.mask(n)
	case t.dtype.IsInteger():
		least, greatest := dtype.Limits(t.dtype)
		return device.Cast(generate(n, func() int {
			return oneOf(t, t.IntN(7)-3, int(t.Uint64()), int(t.Uint64())>>t.IntN(64), int(least), int(greatest))
		}), t.dtype)
	}
	f, rarity := formatOf(t.dtype), oneOf(t, 4, 4, 4*n+1)
	special := []float64{0, 1, 0.5, 2, math.Inf(1), math.NaN()}
	if t.strict && !t.inexact {
		special = append(special, f.greatest, f.leastNormal, f.leastNormal*0.375, f.leastNormal/128)
	}
	return device.Cast(generate(n, func() float64 {
		if t.IntN(rarity) == 0 {
			return math.Copysign(oneOf(t, special...), t.Float64()-0.5)
		}
		return oneOf(t, t.NormFloat64()*3, t.NormFloat64()/100, float64(t.IntN(7)-3))
	}), t.dtype)
}

// addends is values for a sum. Floats have one sign, so that the order of adding cannot magnify the rounding,
// and a mean that a float32 accumulator would drift from.
func (t *trial) addends(n int) device.Buffer {
	if !t.dtype.IsFloat() {
		return t.values(n)
	}
	t.inexact = true
	scale, spoiled := oneOf(t, 0.1, -0.1), t.sometimes()
	return device.Cast(generate(n, func() float64 {
		if spoiled && t.IntN(n) == 0 {
			return oneOf(t, math.Inf(1), math.Inf(-1), math.NaN())
		}
		return scale * oneOf(t, 1, 0.5+t.Float64())
	}), t.dtype)
}

// shape divides the trial's size into rows.
func (t *trial) shape() (rows, width int) {
	width = oneOf(t, 1, 1, 1, 2, 3, 4, 16, 33, 64, 1100)
	if width > t.n {
		width = 1
	}
	return t.n / width, width
}

// offsets divides rows into sequences: none, one, short ones or long ones, and at times one that holds
// most of the rows, or a long stretch of empty ones.
func (t *trial) offsets(rows int) device.Buffer {
	if rows == 0 && t.sometimes() {
		return device.Upload(cpu.Device, 0)
	}
	bounds, span := []int{0, rows}, oneOf(t, rows, rows, rows/8)
	for range oneOf(t, 0, 2, rows/300, rows/20, rows/3, rows) {
		bounds = append(bounds, t.IntN(span+1))
	}
	if t.sometimes() {
		bounds = append(bounds, slices.Repeat([]int{oneOf(t, bounds...)}, min(rows+1, 700))...)
	}
	slices.Sort(bounds)
	return device.Upload(cpu.Device, bounds...)
}

// sources returns the offsets of some sources that have rows in all.
func (t *trial) sources(rows int) []int {
	bounds := []int{0, rows}
	for range oneOf(t, 0, 0, 1, 1, 2, 40) {
		bounds = append(bounds, t.IntN(rows+1))
	}
	slices.Sort(bounds)
	return bounds
}

// runs returns a plan that takes about n rows from the sources. Only spans have Bounds.
func (t *trial) runs(sources []int, n int, spans bool) device.Runs {
	rows, plan := sources[len(sources)-1], device.Runs{Shift: oneOf(t, 0, 0, -1, 5)}
	if !spans {
		plan.Total = min(n, n*rows)
		plan.Starts = generate(plan.Total, func() int { return t.IntN(rows) - plan.Shift })
		return plan
	}
	lengths := device.Download[int](device.Lengths(t.offsets(n)))
	starts := make([]int, len(lengths))
	for i := range starts {
		k := t.IntN(len(sources) - 1)
		lengths[i] = min(lengths[i], sources[k+1]-sources[k])
		starts[i] = sources[k] + t.IntN(sources[k+1]-sources[k]-lengths[i]+1) - plan.Shift
		plan.Total += lengths[i]
	}
	plan.Starts, plan.Bounds = device.Upload(cpu.Device, starts...), device.Scan(device.Upload(cpu.Device, lengths...))
	return plan
}

func (s *side) putRuns(plan device.Runs) device.Runs {
	plan.Starts, plan.Bounds = s.put(plan.Starts), s.put(plan.Bounds)
	return plan
}

// putParts cuts rows at bounds. Some parts are views of one buffer, and the others have their own.
func (s *side) putParts(rows device.Buffer, bounds []int, width int) []device.Buffer {
	whole, parts := s.put(rows), make([]device.Buffer, len(bounds)-1)
	apart := s.random.IntN(3)
	for k := range parts {
		lo, hi := bounds[k]*width, bounds[k+1]*width
		if parts[k] = whole.Slice(lo, hi); s.random.IntN(2) < apart {
			parts[k] = s.put(rows.Slice(lo, hi))
		}
	}
	return parts
}
