package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

func tree(x *ragged.Tensor) *array.Array   { return (*array.Array)(x) }
func tensor(a *array.Array) *ragged.Tensor { return (*ragged.Tensor)(a) }

// valueOn returns the tensor that v is, which must be on dev, or a copy there of a Go value.
func valueOn(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	if x, ok := v.(*ragged.Tensor); ok {
		return tree(x).On(op, name, dev)
	}
	return array.FromGo(op, name, dev, v)
}

func integersOn(op fault.Op, name string, dev device.Backend, v any) device.Buffer {
	return valueOn(op, name, dev, v).Integers(op, name)
}

// indicesInto returns indices, checked against the n items of the argument called target.
func indicesInto(op fault.Op, indices any, dev device.Backend, target string, n int) device.Buffer {
	values := integersOn(op, "indices", dev, indices)
	if i, v, found := outside(values, n-1); found {
		panic(op.Errorf("indices[%d] is %d, but %s", i, v, fault.Range(target, n)))
	}
	return values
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

func maskOn(op fault.Op, dev device.Backend, mask any) device.Buffer {
	isBool := func(t dtype.DType) bool { return t == dtype.Bool }
	return device.Cast(valueOn(op, "mask", dev, mask).Vector(op, "mask", "bools", isBool), dtype.Bool)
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

func conversionHint(t dtype.DType) string {
	switch t {
	case dtype.Record:
		return ": take one field with Field"
	case dtype.String:
		return ""
	}
	return ": convert it with ops.Cast"
}

func fieldName(name, field string) string { return name + "." + array.Label(field) }
