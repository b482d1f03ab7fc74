package device

import (
	"math"

	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Keys is numbers or bools or, with Offsets, strings of the bytes in Values. These offsets may start anywhere.
// As keys, all NaNs are equal and greater than any number, and -0 is 0. Strings compare byte by byte.
type Keys struct{ Values, Offsets Buffer }

// MostKeys is the number of distinct keys that can be told apart: a product of two such counts fits an Int64.
const MostKeys = 1 << 31

// Len returns the number of keys.
func (k Keys) Len() int {
	if k.Offsets.Present() {
		return k.Offsets.Len() - 1
	}
	return k.Values.Len()
}

// Slice returns a view of keys [lo, hi).
func (k Keys) Slice(lo, hi int) Keys {
	if k.Offsets.Present() {
		return Keys{k.Values, k.Offsets.Slice(lo, hi+1)}
	}
	return Keys{Values: k.Values.Slice(lo, hi)}
}

// CheckKeys refuses more than [MostKeys].
func CheckKeys(n int) {
	if n > MostKeys {
		panic(fault.Op("").Errorf("cannot tell more than %d values apart", MostKeys))
	}
}

// InfinityBits returns the bits of that float, above which magnitudes are NaN, or 0 if t is no float.
func InfinityBits(t dtype.DType) int {
	if !t.IsFloat() {
		return 0
	}
	return int(dtype.FloatBits(t, math.Inf(1)))
}
