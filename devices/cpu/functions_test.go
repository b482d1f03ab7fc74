package cpu

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

var samples = flag.Int("samples", 5000, "arguments to try each function on")

// arguments returns the awkward numbers, in every pairing if two calls are given 0 and 1, and then some of every size.
func arguments[T float32 | float64](which int) []T {
	edges := []float64{
		math.NaN(), math.Inf(1), 0, math.SmallestNonzeroFloat64, 1e-310, math.SmallestNonzeroFloat32, 1e-40, 0.5, 1, 2, 3, 10,
		math.Pi / 2, math.Pi, 88.7, 103.9, 709.7, 745.1, 0x1p29, 0x1p53, 1e22, math.MaxFloat32, math.MaxFloat64,
	}
	for _, edge := range edges {
		edges = append(edges, -edge)
	}
	var values []T
	for _, a := range edges {
		for _, b := range edges {
			values = append(values, T([]float64{a, b}[which]))
		}
	}
	r := rand.New(rand.NewPCG(uint64(which), 2))
	for range *samples {
		v := r.NormFloat64() * []float64{1e-20, 1e-3, 1, 1, 10, 400, 1e7, math.Ldexp(1, r.IntN(2040)-1020)}[r.IntN(8)]
		values = append(values, T([]float64{v, v, math.Abs(v), math.Round(v)}[r.IntN(4)]))
	}
	return values
}

// ulps returns how far got is from want, in units of the last place of a T.
func ulps[T float32 | float64](got T, want float64) float64 {
	if g, w := float64(got), float64(T(want)); math.IsNaN(g) || math.IsNaN(w) || math.IsInf(w, 0) || math.Signbit(g) != math.Signbit(w) {
		if g == w && g != 0 || math.IsNaN(g) && math.IsNaN(w) {
			return 0
		}
		return math.Inf(1)
	}
	digits, least := 53, math.SmallestNonzeroFloat64
	if sizeOf[T]() == 4 {
		digits, least = 24, math.SmallestNonzeroFloat32
	}
	if _, exponent := math.Frexp(want); want != 0 {
		least = max(least, math.Ldexp(1, exponent-digits))
	}
	return math.Abs(float64(got)-want) / least
}

// allowance is the error that package math's own float64 result may have, in its last place.
func allowance(fn device.Func, a, b, want float64) float64 {
	switch fn {
	case device.Pow: // it multiplies repeatedly
		return 2 + math.Abs(b) + 2*math.Abs(math.Log(math.Abs(want)))
	case device.Sin, device.Cos: // its π has some 100 bits
		return 2 + 0x1p-48*math.Abs(a/want)
	}
	return 3
}

func checkFunctions[T float32 | float64](t trial) {
	a, b := arguments[T](0), arguments[T](1)
	for fn := device.Pow; fn <= device.Floor; fn++ {
		var first []T
		onEveryTier(func() {
			dst, second := place(t, a), device.Buffer{}
			if ofOne[fn] == nil {
				second = place(t, b)
			}
			Device.Map(fn, dst, dst, second)
			for i, got := range view[T](dst) {
				x, y := float64(a[i]), float64(b[i])
				var want [1]float64
				transcendental(fn, want[:], []float64{x}, []float64{y})
				limit := 1 + allowance(fn, x, y, want[0])
				if sizeOf[T]() == 4 {
					limit = 0.501
				}
				if off := ulps(got, want[0]); off > limit || math.IsInf(off, 0) {
					t.Fatalf("%v: function %d of %v and %v is %v, want %v: %.3g ULP away", avx.Active, fn, a[i], b[i], got, want[0], off)
				}
			}
			if avx.Active == avx.AVX2 {
				first = view[T](dst)
			} else if first != nil {
				expect(t, first, func(again device.Buffer) { copy(view[T](again), view[T](dst)) })
			}
		})
	}
}

func TestFunctionsAreAccurateAndAlikeOnBothTiers(t *testing.T) {
	checkFunctions[float32](trial{t, rand.New(rand.NewPCG(1, 1))})
	checkFunctions[float64](trial{t, rand.New(rand.NewPCG(1, 1))})
}

var stride = flag.Int("stride", 40_009, "try each function of one argument on every so many of all the float32s")

// The float64 kernels, which the test above checks, are quick enough to be the model for all of them.
func TestFloat32FunctionsAreAccurateThroughout(t *testing.T) {
	if !avx.Enabled() {
		t.Skip("the processor has no vector tier")
	}
	defer func(best avx.Tier) { avx.Active = best }(avx.Active)
	best, x, got, other := avx.Active, make([]float32, 1<<12), make([]float32, 1<<12), make([]float32, 1<<12)
	wide, want := make([]float64, len(x)), make([]float64, len(x))
	for first := 0; first < 1<<32; first += len(x) * *stride {
		for i := range x {
			x[i] = math.Float32frombits(uint32(first + i**stride))
		}
		Device.Cast(bufferOf(wide), bufferOf(x))
		for fn := device.Exp; fn <= device.Floor; fn++ {
			if leavesSome(fn, dtype.Float32) && !(math.Abs(wide[0]) < 0x1p29) {
				continue // package math would do these, slowly
			}
			avx.Active = avx.AVX2
			Device.Map(fn, bufferOf(other), bufferOf(x), device.Buffer{})
			avx.Active = best
			Device.Map(fn, bufferOf(got), bufferOf(x), device.Buffer{})
			Device.Map(fn, bufferOf(want), bufferOf(wide), device.Buffer{})
			for i, y := range got {
				if y != other[i] && !math.IsNaN(want[i]) || y != float32(want[i]) && ulps(y, want[i]) > 0.501 {
					t.Fatalf("function %d of %v is %v, and %v in AVX2; want %v", fn, x[i], y, other[i], want[i])
				}
			}
		}
	}
}

func TestPowersThatAFloatCanHoldAreExact(t *testing.T) {
	var bases, exponents, want []float64
	for base := 2.0; base < 100; base++ {
		for n, power := 0.0, 1.0; power < 0x1p53; n, power = n+1, power*base {
			bases, exponents, want = append(bases, base), append(exponents, n), append(want, power)
		}
	}
	onEveryTier(func() {
		expect(trial{t, rand.New(rand.NewPCG(1, 1))}, want, func(dst device.Buffer) {
			Device.Map(device.Pow, dst, bufferOf(bases), bufferOf(exponents))
		})
	})
}

// The other tests of sums use whole numbers, which hide the order of the additions.
func TestSumsAndProductsAreAlikeOnBothTiers(t *testing.T) {
	if avx.Active < avx.AVX512 {
		t.Skip("the processor has only one tier")
	}
	r := trial{t, rand.New(rand.NewPCG(1, 1))}
	for range 50 {
		offsets, width := append(r.offsets(), 0), r.width()
		offsets[len(offsets)-1] = offsets[len(offsets)-2] + 1
		values := make([]float64, last(offsets)*width)
		for i := range values {
			values[i] = r.NormFloat64()
		}
		var results [][]float64
		onEveryTier(func() {
			x, square := bufferOf(values), Device.Alloc(dtypeOf[float64](), width*width)
			Device.MatMul(square, x, x, device.MatMulShape{M: width, K: last(offsets), N: width, TransposeA: true})
			results = append(results, view[float64](device.Join(device.Reduce(device.SqrtN, x, bufferOf(offsets), width), square)))
		})
		if !slices.Equal(results[avx.AVX2], results[avx.AVX512]) {
			t.Fatalf("the tiers differ on offsets %v with rows of %d", offsets, width)
		}
		for i, want := range results[avx.None] {
			if got := results[avx.AVX2][i]; math.Abs(got-want) > 1e-9 {
				t.Fatalf("element %d is %v, but %v in plain Go", i, got, want)
			}
		}
	}
}
