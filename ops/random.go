package ops

import (
	encoding "encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// VarSize is a size, in the shape of a random tensor, that varies from sequence to sequence. [Var] makes one.
type VarSize struct{ shortest, longest int }

// Var stands for a level whose lengths are drawn evenly from shortest to longest, inclusive.
// The shape 100, Var(0, 8), 4 gives the type 100 × var × 4.
func Var(shortest, longest int) VarSize {
	if shortest < 0 || longest < shortest || longest == math.MaxInt {
		panic(fault.Op("Var").Errorf("the lengths are %d to %d; want a range of sizes, from 0 up", shortest, longest))
	}
	return VarSize{shortest, longest}
}

// Uniform returns floats drawn evenly from [0, 1). Each size of the shape is an int or a [Var].
// A seed gives the same tensor every time, on every device.
func Uniform(seed int, t ragged.DType, shape ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Uniform", func() *ragged.Tensor { return Uniform(seed, t, shape...) }, "seed dtype shape", seed, t, slices.Clone(shape))
	}
	// With no more bits than the dtype has, no draw rounds up to 1.
	bits := map[dtype.DType]int{dtype.BFloat16: 8, dtype.Float16: 11, dtype.Float32: 24, dtype.Float64: 53}[t]
	return randomFloats("Uniform", seed, t, shape, func(r *rand.Rand) float64 { return float64(r.Uint64()>>(64-bits)) / float64(int(1)<<bits) })
}

// Normal is [Uniform] for the normal distribution with mean 0 and standard deviation 1.
func Normal(seed int, t ragged.DType, shape ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Normal", func() *ragged.Tensor { return Normal(seed, t, shape...) }, "seed dtype shape", seed, t, slices.Clone(shape))
	}
	return randomFloats("Normal", seed, t, shape, (*rand.Rand).NormFloat64)
}

// RandomInts is [Uniform] for int64 values from 0 up to, but not including, n.
func RandomInts(seed, n int, shape ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("RandomInts", func() *ragged.Tensor { return RandomInts(seed, n, shape...) }, "seed n shape", seed, n, slices.Clone(shape))
	}
	const op fault.Op = "RandomInts"
	checkPositive(op, "n", n)
	return random(op, seed, shape, func(r *rand.Rand, count int) device.Buffer {
		return drawn(dtype.Int64, count, func() int { return r.IntN(n) })
	})
}

func randomFloats(op fault.Op, seed int, t dtype.DType, shape []any, draw func(*rand.Rand) float64) *ragged.Tensor {
	if !t.IsFloat() {
		panic(op.Errorf("the dtype is %v; want one of floats, such as ragged.Float32, or use ops.RandomInts", t))
	}
	return random(op, seed, shape, func(r *rand.Rand, count int) device.Buffer {
		return drawn(t, count, func() float64 { return draw(r) })
	})
}

// random draws the lengths first, outermost first, so that one seed gives one structure for any kind of element.
func random(op fault.Op, seed int, shape []any, elements func(r *rand.Rand, n int) device.Buffer) *ragged.Tensor {
	var key [32]byte // ChaCha8 keeps the streams of neighbouring seeds unrelated
	encoding.LittleEndian.PutUint64(key[:], uint64(seed))
	r := rand.New(rand.NewChaCha8(key))
	var build func(n, axis int) *array.Array
	build = func(n, axis int) *array.Array {
		if axis == len(shape) {
			return array.NewLeaf(elements(r, n)).Constant()
		}
		switch size := shape[axis].(type) {
		case VarSize:
			device.Product(n, size.longest)
			offsets := device.Scan(drawn(dtype.Int64, n, func() int { return size.shortest + r.IntN(size.longest-size.shortest+1) }))
			return array.NewLevel(offsets, build(total(offsets), axis+1))
		case int:
			if size >= 0 {
				return array.NewAxis(n, size, build(device.Product(n, size), axis+1))
			}
		}
		panic(op.Errorf("size %d of the shape is %s; want an int that is 0 or more, or ops.Var(shortest, longest)", axis, sizeText(shape[axis])))
	}
	return tensor(build(1, 0).Item(0))
}

// sizeText spells one size of a shape. Anything else may be huge, or hold itself.
func sizeText(size any) string {
	switch size.(type) {
	case nil, int, VarSize:
		return fmt.Sprintf("%+v", size)
	}
	return fmt.Sprintf("a %T", size)
}

// drawn returns n draws in dtype t. They go to the device in blocks, which bounds the memory that they take on the way.
func drawn[T int | float64](t dtype.DType, n int, draw func() T) device.Buffer {
	dev := deviceOf()
	values, block := dev.Alloc(t, n), make([]T, min(n, 1<<16))
	for at := 0; at < n; at += len(block) {
		block = block[:min(len(block), n-at)]
		for i := range block {
			block[i] = draw()
		}
		dev.Join(values.Slice(at, at+len(block)), []device.Buffer{device.Cast(device.Upload(dev, block...), t)})
	}
	return values
}
