package ops

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func tree(x *ragged.Tensor) *array.Array   { return (*array.Array)(x) }
func tensor(a *array.Array) *ragged.Tensor { return (*ragged.Tensor)(a) }

// valueOn returns the tensor that v is, which must be on dev, or a copy there of a Go value.
func valueOn(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	if v == nil {
		panic(op.Errorf("%s is nil; want a tensor or a Go value", name))
	}
	return valueOrNull(op, name, dev, v)
}

// valueOrNull is valueOn for an argument that may be nil, for null.
func valueOrNull(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	if x, ok := v.(*ragged.Tensor); ok {
		return tree(x).On(op, name, dev)
	}
	return array.FromGo(op, name, dev, v).Constant()
}

// deviceOf returns the device of the first tensor among values, or else the one for new tensors.
func deviceOf(values ...any) device.Backend {
	for _, v := range values {
		if x, ok := v.(*ragged.Tensor); ok && x != nil && tree(x).Kind() != 0 {
			return tree(x).Device()
		}
	}
	return devices.Current().(device.Backend)
}

// integersIn returns integers in any structure as Int64, refusing null rows.
func integersIn(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	if v == nil {
		panic(op.Errorf("%s is nil; want integers", name))
	}
	a := valueOn(op, name, dev, v)
	elements := a.Elements()
	if elements.Kind() != array.Leaf || elements.Len() > 0 && !a.DType().IsInteger() {
		panic(op.Errorf("%s must hold integers, got %s", name, a.Type()))
	}
	a.Rows().RefuseNulls(op, name)
	if a.DType() == dtype.Int64 {
		return a
	}
	values := array.AsInt64(op, elements.Data(), func(i int) string { return elementName(operand{name, a}, i) })
	return mapColumns(operand{name, a}, func(operand) *array.Array { return array.Computed(values, trace.Elementwise(), elements) })
}

// countsIn is integersIn for sizes, which are not negative and can be added up safely.
func countsIn(op fault.Op, name string, dev device.Backend, v any) operand {
	counts := operand{name, integersIn(op, name, dev, v)}
	values := counts.Elements().Data()
	if i, count, found := outside(values, math.MaxInt); found {
		panic(op.Errorf("%s is %d; want 0 or more", elementName(counts, i), count))
	}
	checkSum(values)
	return counts
}

// checkSum refuses sizes that no device could hold, before their sum overflows.
func checkSum(sizes device.Buffer) {
	_, greatest := device.Extent(sizes, device.Buffer{})
	device.Product(sizes.Len(), greatest)
}

// checkPositive refuses a size below 1.
func checkPositive(op fault.Op, name string, size int) {
	if size < 1 {
		panic(op.Errorf("%s is %d; want 1 or more", name, size))
	}
}

func integersOn(op fault.Op, name string, dev device.Backend, v any) device.Buffer {
	return valueOn(op, name, dev, v).Integers(op, name)
}

// indicesInto returns indices, checked against the n items of the argument called target.
func indicesInto(op fault.Op, indices any, dev device.Backend, target string, n int) device.Buffer {
	values := integersOn(op, "indices", dev, indices)
	checkIndices(op, operand{"indices", array.NewLeaf(values)}, target, n)
	return values
}

func checkIndices(op fault.Op, indices operand, target string, n int) {
	if i, v, found := outside(indices.Elements().Data(), n-1); found {
		panic(op.Errorf("%s is %d, but %s", elementName(indices, i), v, fault.Range(target, n)))
	}
}

// outside finds the first value that is negative or above most.
func outside(values device.Buffer, most int) (position, value int, found bool) {
	if least, greatest := device.Extent(values, device.Buffer{}); values.Len() == 0 || least >= 0 && greatest <= most {
		return 0, 0, false
	}
	all := device.Download[int](values)
	position = slices.IndexFunc(all, func(v int) bool { return v < 0 || v > most })
	return position, all[position], true
}

// innermost returns x's innermost level and its number.
func innermost(op fault.Op, name string, x *ragged.Tensor) (sequences *array.Array, level int) {
	level = tree(x).Level(op, name, -1)
	return tree(x).Under(level), level
}

// needNumbers refuses a column that arithmetic does not work on.
func needNumbers(op fault.Op, name string, column *array.Array) {
	if !column.DType().IsNumber() {
		panic(op.Errorf("%s holds %v; want numbers%s", name, column.DType(), conversionHint(column.DType())))
	}
}

// needFloats refuses a column that is not of floats.
func needFloats(op fault.Op, name string, column *array.Array) {
	if !column.DType().IsFloat() {
		panic(op.Errorf("%s holds %v; want floats%s", name, column.DType(), conversionHint(column.DType())))
	}
}

// needBools refuses a column that is not a mask.
func needBools(op fault.Op, name string, column *array.Array) {
	if column.DType() != dtype.Bool {
		panic(op.Errorf("%s holds %v; want bools, such as ops.Equal or ops.Less gives", name, column.DType()))
	}
}

func promotionHint(a, b *array.Array) string {
	if a.DType() == b.DType() || a.DType().Size() == 0 || b.DType().Size() == 0 {
		return ""
	}
	return "; nothing is promoted: convert one with ops.Cast"
}

func conversionHint(t dtype.DType) string {
	switch t {
	case dtype.Record:
		return ": take one field with Field"
	case dtype.String:
		return ""
	}
	return ": convert it with ops.Cast, as to ragged.Float64"
}

func fieldName(name, field string) string { return name + "." + array.Label(field) }
