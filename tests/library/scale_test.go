package library_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// meter is a device that adds up what is allocated on it, recycled or not.
type meter struct {
	device.Backend
	total, largest int
}

func (m *meter) Alloc(t dtype.DType, n int) device.Buffer {
	b := m.Backend.Alloc(t, n)
	m.total, m.largest = m.total+b.Size(), max(m.largest, b.Size())
	memory, _ := b.Memory()
	return device.NewBuffer(new(device.Backend(m)), t, n, memory)
}

// metered runs f on a copy of x in the host's memory.
func metered(t *testing.T, x T, f func(T) T) *meter {
	cpu, err := devices.Find("cpu")
	if err != nil {
		t.Fatal(err)
	}
	m := &meter{Backend: cpu.(device.Backend)}
	x = T((*array.Array)(x).To(m))
	m.total, m.largest = 0, 0
	f(x)
	return m
}

func heapAllocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestOpsAllocateLittleMoreThanTheirResults(t *testing.T) {
	x := ops.Normal(1, ragged.Float32, 512, ops.Var(0, 64), 128)
	rows, size := x.Values(), (*array.Array)(x).Bytes()
	for name, c := range map[string]struct {
		x    T
		f    func(T) T
		most float64 // in sizes of x
	}{
		"ArgMax":    {x, func(x T) T { return ops.ArgMax(x, 0) }, 0.4},
		"FillNull":  {ops.Where(ops.Less(ops.Sum(rows, ops.Columns), 9), rows, nil), func(x T) T { return ops.FillNull(x, 0) }, 1.1},
		"Transpose": {rows, ops.Transpose, 1.1},
		"Sub":       {x, func(x T) T { return ops.Sub(x, ops.Mean(x, 0)) }, 1.1},
		"Div":       {x, func(x T) T { return ops.Div(ops.Mean(x, 0), x) }, 1.1},
	} {
		got := float64(metered(t, c.x, c.f).total) / float64(size)
		if t.Logf("%s: %.2f", name, got); got > c.most {
			t.Errorf("%s allocates %.2f times its input, want at most %v", name, got, c.most)
		}
	}
	if got := metered(t, ops.Cast(x, ragged.Float16), ops.Softmax).largest; got > size/2 {
		t.Errorf("Softmax of float16 allocates %d bytes at once, more than its result", got)
	}
	nested := slices.Repeat([][][128]float32{make([][128]float32, 32)}, 512)
	if got := heapAllocated(func() { ragged.Of(nested) }); got > 12<<20 {
		t.Errorf("Of allocates %d bytes for 8 MiB", got)
	}
}

// These ops work on large inputs a block at a time.
func TestBlocksLeaveNoSeams(t *testing.T) {
	for _, shape := range [][]int{{1, 300, 701}, {1, 70_001, 2}, {1, 2, 70_001}, {9_001, 3, 5}, {2, 257, 258}} {
		n, height, width := shape[0], shape[1], shape[2]
		for i, got := range ops.Transpose(ragged.Dense(ops.Range(0, n*height*width, 1), shape...)).Data().([]int64) {
			if k := i % (height * width); int(got) != i-k+k%height*width+k/height {
				t.Fatalf("Transpose of %v has %d at %d", shape, got, i)
			}
		}
	}
	lengths := append(ops.RandomInts(1, 40, 2000).Data().([]int64), 0, 50_000, 0)
	x := ops.Cast(ops.Gather(ops.Normal(2, ragged.Float32, 5000, 3), ops.Mod(ops.Mul(ops.Range(0, lengths, 1), 7919), 5000)), ragged.Float16)
	wide := ops.Cast(x, ragged.Float32)
	requireEqual(t, ops.CumSum(ops.Floor(x), 0), ops.Cast(ops.CumSum(ops.Floor(wide), 0), ragged.Float16))
	requirePrints(t, ops.All(ops.All(ops.Less(ops.Abs(ops.Sub(ops.Cast(ops.Softmax(x), ragged.Float32), ops.Softmax(wide))), 1e-3), ops.Whole), ops.Whole), "true")

	values, offsets := wide.Data().([]float32), wide.Offsets(0)
	values[len(values)-4] = float32(math.NaN())
	for i, got := range ops.FillNull(ops.ArgMax(ops.WithValues(x, ragged.Dense(values, len(values)/3, 3)), 0), -1).Data().([]int64) {
		want, best := -1, math.Inf(-1)
		for row := offsets[i/3]; row < offsets[i/3+1]; row++ {
			if v := float64(values[row*3+i%3]); v > best || math.IsNaN(v) {
				want, best = row-offsets[i/3], v
			}
		}
		if int(got) != want {
			t.Fatalf("ArgMax has %d at %d, want %d", got, i, want)
		}
	}
}
