package cpu

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// trial is one seeded run of a primitive on one path, with fences around every buffer.
type trial struct {
	*testing.T
	*rand.Rand
}

// onEveryPath runs check on every tier that the processor has, with and without streaming and tasks small enough to have seams.
func onEveryPath(t *testing.T, check func(trial)) {
	defer func(task, stream int) { taskBytes, streamFrom = task, stream }(taskBytes, streamFrom)
	onEveryTier(func() {
		for _, taskBytes = range []int{1 << 20, 700} {
			for _, streamFrom = range []int{1 << 30, 0} {
				t.Run(fmt.Sprintf("%v,task=%d,stream=%d", avx.Active, taskBytes, streamFrom), func(t *testing.T) {
					for seed := range uint64(*seeds) {
						check(trial{t, rand.New(rand.NewPCG(seed, 1))})
					}
				})
			}
		}
	})
}

func onEveryTier(run func()) {
	defer func(best avx.Tier) { avx.Active = best }(avx.Active)
	for avx.Active = range avx.Active + 1 {
		run()
	}
}

var seeds = flag.Int("seeds", 60, "trials of each primitive on each path")

const canary = 0xA5

// place copies values into fenced memory, and checks at the end of the test that its margin is untouched.
func place[T dtype.Element](t trial, values []T) device.Buffer {
	data := device.Bytes(values)
	inside, margin := fenced(t.T, len(data), t.IntN(2) == 0 && len(data) > 0)
	copy(inside, data)
	repeat(margin, []byte{canary})
	t.Cleanup(func() {
		if bytes.Count(margin, []byte{canary}) != len(margin) {
			t.Error("a write fell outside its buffer")
		}
	})
	return device.NewBuffer(&Device, dtype.Of(reflect.TypeFor[T]()), len(values), unsafe.Pointer(unsafe.SliceData(inside)))
}

// expect runs a primitive into a dirty buffer and compares it with want, bit for bit but for NaNs.
func expect[T dtype.Number | int](t trial, want []T, run func(dst device.Buffer)) {
	t.Helper()
	dst := place(t, slices.Repeat([]T{99}, len(want)))
	run(dst)
	for i, got := range view[T](dst) {
		g, w := float64(got), float64(want[i])
		if bothNaN := math.IsNaN(g) && math.IsNaN(w); !bothNaN && (got != want[i] || math.Signbit(g) != math.Signbit(w)) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got, want[i])
		}
	}
}

// size is often small, and sometimes spans several vectors or tasks.
func (t trial) size() int { return t.IntN([]int{3, 20, 70, 300}[t.IntN(4)]) }

func (t trial) width() int { return []int{1, 1, 1, 2, 3, 16, 33, 64, 100, 251}[t.IntN(10)] }

// offsets sometimes has many sequences, of which most are empty.
func (t trial) offsets() []int {
	if t.IntN(6) == 0 {
		offsets := make([]int, t.IntN(200)+60)
		for i := 1; i < len(offsets); i++ {
			offsets[i] = offsets[i-1] + t.IntN(12)*max(t.IntN(12)-10, 0)
		}
		return offsets
	}
	offsets := make([]int, t.IntN(25)+1)
	for i := 1; i < len(offsets); i++ {
		offsets[i] = offsets[i-1] + t.size()*min(t.IntN(4), 1)
	}
	return offsets
}

// numbersOf returns small whole numbers, whose sums are exact in any order.
func numbersOf[T dtype.Number | int](t trial, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(t.IntN(100))
	}
	return values
}

// awkward sprinkles floats with the values that comparisons get wrong, and all numbers with some of any sign and size.
func awkward[T dtype.Number](t trial, values []T) []T {
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), -3}
	for i := range values {
		switch dice := t.IntN(16); {
		case dice < 2 && isFloat[T]():
			values[i] = T(special[t.IntN(len(special))])
		case dice == 2 && isFloat[T]():
			values[i] = T(math.Ldexp(t.NormFloat64(), t.IntN(70)-5))
		case dice <= 2:
			values[i] = T(int64(t.Uint64()) >> t.IntN(64))
		}
	}
	return values
}

func last(offsets []int) int { return offsets[len(offsets)-1] }
