package figure

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Numbers is what a chart of values is drawn from. Only summaries of them leave their device.
type Numbers struct {
	Data  device.Buffer // of any dtype but strings
	Valid device.Buffer // absent if none is null
}

// Floats returns the numbers as Float64, with a NaN of its own for each null.
func (n Numbers) Floats() device.Buffer {
	values := device.Cast(n.Data, dtype.Float64)
	if n.Valid.Present() {
		return device.Select(n.Valid, values, device.FromBits(values.Device(), dtype.Float64, nullBits))
	}
	return values
}

// sample is numbers with their census.
type sample struct {
	census
	values        device.Buffer
	finite, valid device.Buffer // masks, absent where true throughout
}

func (n Numbers) sample() sample {
	s := sample{values: n.Floats(), valid: n.Valid}
	s.count = s.values.Len()
	s.least, s.greatest = fold(device.Least, s.values), fold(device.Greatest, s.values)
	if !finite(s.least) || !finite(s.greatest) {
		s.finite = finiteMask(s.values)
		s.census = s.censuses(device.Iota(s.values.Device(), s.values.Len(), 0, 0), 1)[0]
		s.least, s.greatest = fold(device.Least, s.finiteOr(math.Inf(1))), fold(device.Greatest, s.finiteOr(math.Inf(-1)))
	}
	return s
}

// finiteOr returns the values, with fill for each that is not finite.
func (s sample) finiteOr(fill float64) device.Buffer { return where(s.finite, s.values, fill) }

// censuses counts the values of each kind in n groups, given the group of each value.
func (s sample) censuses(groups device.Buffer, n int) []census {
	count := func(mask device.Buffer) []int {
		if mask.Present() {
			return sums[int](groups, device.Cast(mask, dtype.Int64), n)
		}
		return sums[int](groups, device.Iota(groups.Device(), groups.Len(), 1, 0), n)
	}
	all := count(device.Buffer{})
	finites, numbers, valid := all, all, all
	if s.finite.Present() {
		finites, numbers, valid = count(s.finite), count(device.Map(device.Equal, s.values, s.values)), count(s.valid)
	}
	censuses := make([]census, n)
	for i := range censuses {
		censuses[i] = census{count: finites[i], infinities: numbers[i] - finites[i], nans: valid[i] - numbers[i], nulls: all[i] - valid[i]}
	}
	return censuses
}

// sums adds up the values in each of n groups.
func sums[T int | float64](groups, values device.Buffer, n int) []T {
	totals := values.Device().Alloc(values.DType(), n)
	values.Device().ScatterAdd(totals, device.Buffer{}, groups, values, 1)
	return device.Download[T](totals)
}

func fold(kind device.Reduction, values device.Buffer) float64 {
	return device.Get[float64](device.Fold(kind, values, 1), 0)
}

func finiteMask(values device.Buffer) device.Buffer {
	return device.BothTrue(mapped(device.Less, values, math.Inf(1)), device.Map(device.Less, device.Upload(values.Device(), math.Inf(-1)), values))
}

// where returns values with fill where a mask, if there is one, is false.
func where(mask, values device.Buffer, fill float64) device.Buffer {
	if !mask.Present() {
		return values
	}
	return device.Select(mask, values, device.Upload(values.Device(), fill))
}

func mapped(fn device.Func, values device.Buffer, v float64) device.Buffer {
	return device.Map(fn, values, device.Upload(values.Device(), v))
}

// update applies a function in place, to a buffer that nothing else holds.
func update[T int | float64](fn device.Func, values device.Buffer, v T) {
	values.Device().Map(fn, values, values, device.Upload(values.Device(), v))
}
