package ops

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Zeros returns a dense tensor of zeros, false or empty strings; with no shape, a scalar.
func Zeros(t ragged.DType, shape ...int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Zeros", func() *ragged.Tensor { return Zeros(t, shape...) }, "dtype shape", t, slices.Clone(shape))
	}
	const op fault.Op = "Zeros"
	if t.Size() == 0 && t != dtype.String {
		panic(op.Errorf("the dtype is %v; want one such as ragged.Float32", t))
	}
	n := 1
	for _, size := range shape {
		if size < 0 {
			panic(op.Errorf("the shape %s has a negative size", fault.Ints(shape)))
		}
		n = device.Product(n, size)
	}
	return tensor(array.NewDense(array.Empty(deviceOf(), t).Zeros(n), shape))
}

// ZerosLike returns the structure of x, nulls included, holding zeros, false and empty strings.
func ZerosLike(x *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("ZerosLike", func() *ragged.Tensor { return ZerosLike(x) }, "x", x)
	}
	return tensor(tree(x).Given("ZerosLike", "x").ZerosLike())
}

// Range counts in int64 from start up to, but not including, end; with a negative step, down to it.
// If start or end is a slice or a tensor, each of its integers becomes a sequence, so Range(0, lengths, 1)
// has those lengths.
func Range(start, end any, step int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Range", func() *ragged.Tensor { return Range(start, end, step) }, "start end step", start, end, step)
	}
	const op fault.Op = "Range"
	const limit = 1 << 61 // keeps differences from overflowing
	if step == 0 {
		panic(op.Errorf("step is 0; want a positive step, or a negative one to count down"))
	}
	dev := deviceOf(start, end)
	bound := func(name string, v any) argument {
		values := integersIn(op, name, dev, v)
		if least, greatest := device.Extent(values.Elements().Data(), device.Buffer{}); least < -limit || greatest > limit {
			panic(op.Errorf("%s must lie between -2⁶¹ and 2⁶¹", name))
		}
		return argument{name, tensor(values)}
	}
	var firsts device.Buffer
	spans := combineArguments(op, bound("start", start), bound("end", end), func(_ fault.Op, from, to operand) *array.Array {
		distances := sub(to.Data(), from.Data())
		firsts = cycled(from.Data(), distances.Len())
		return array.Computed(distances, trace.Elementwise(), from.Array, to.Array)
	})
	distances, size := spans.Elements().Data(), step
	if step < 0 {
		distances, size = neg(distances), -max(step, -math.MaxInt)
	}
	lengths := strides(device.MapConstant(device.Max, distances, 0), size)
	checkSum(lengths)
	offsets := device.Scan(lengths)
	values := summary(progressions(firsts, offsets, step), offsets, spans.Elements(), device.Buffer{})
	if spans.IsScalar() {
		return tensor(values)
	}
	return tensor(spans.WithElements(array.NewLevel(offsets, values)))
}
