package ops

import (
	"fmt"
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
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
	return randomFloats("Uniform", seed, t, shape, (*cpu.Stream).Uniform)
}

// Normal is [Uniform] for the normal distribution with mean 0 and standard deviation 1.
func Normal(seed int, t ragged.DType, shape ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Normal", func() *ragged.Tensor { return Normal(seed, t, shape...) }, "seed dtype shape", seed, t, slices.Clone(shape))
	}
	return randomFloats("Normal", seed, t, shape, (*cpu.Stream).Normal)
}

// RandomInts is [Uniform] for int64 values from 0 up to, but not including, n.
func RandomInts(seed, n int, shape ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("RandomInts", func() *ragged.Tensor { return RandomInts(seed, n, shape...) }, "seed n shape", seed, n, slices.Clone(shape))
	}
	const op fault.Op = "RandomInts"
	checkPositive(op, "n", n)
	return random(op, seed, shape, func(s *cpu.Stream, count int) device.Buffer { return s.Integers(count, 0, n-1) })
}

func randomFloats(op fault.Op, seed int, t dtype.DType, shape []any, draw func(*cpu.Stream, dtype.DType, int) device.Buffer) *ragged.Tensor {
	if !t.IsFloat() {
		panic(op.Errorf("the dtype is %v; want one of floats, such as ragged.Float32, or use ops.RandomInts", t))
	}
	return random(op, seed, shape, func(s *cpu.Stream, count int) device.Buffer { return draw(s, t, count) })
}

// random draws the lengths first, outermost first, so that one seed gives one structure for any kind of element.
func random(op fault.Op, seed int, shape []any, elements func(s *cpu.Stream, n int) device.Buffer) *ragged.Tensor {
	dev, stream := deviceOf(), cpu.Stream(seed)
	var build func(n, axis int) *array.Array
	build = func(n, axis int) *array.Array {
		if axis == len(shape) {
			return array.NewLeaf(elements(&stream, n).To(dev)).Constant()
		}
		switch size := shape[axis].(type) {
		case VarSize:
			device.Product(n, size.longest)
			offsets := device.Scan(stream.Integers(n, size.shortest, size.longest).To(dev))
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
