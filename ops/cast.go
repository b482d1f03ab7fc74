package ops

import (
	"math"
	"reflect"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Cast converts the numbers or bools of x to another such dtype. A float becomes the nearest float, or an
// integer by dropping its fraction; a value that an integer dtype cannot hold is an error. Anything but 0 is true.
func Cast(x *ragged.Tensor, to ragged.DType) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Cast", func() *ragged.Tensor { return Cast(x, to) }, "x to", x, to)
	}
	const op fault.Op = "Cast"
	if to.Size() == 0 {
		panic(op.Errorf("cannot convert to %v; want a dtype of numbers or ragged.Bool", to))
	}
	return tensor(mapColumns(operand{"x", inheritNulls(tree(x).Given(op, "x"))}, func(column operand) *array.Array {
		from, values := column.DType(), column.Data()
		if from == dtype.String {
			panic(op.Errorf("%s holds strings; want numbers or bools", column.name))
		}
		if to.IsInteger() && from != to && from != dtype.Bool {
			values = fitted(op, column.name, orConstant(column.Valid(), values, 0), to) // what lies under a null need not fit
		}
		if !to.IsFloat() {
			return array.Computed(device.Cast(values, to), trace.Elementwise(), column.Array)
		}
		return array.Derive(device.Cast(values, to), trace.Elementwise(), func(g device.Buffer, in trace.Inputs) {
			in.Add(0, device.Cast(g, from))
		}, column.Array)
	}))
}

// fitted casts to an integer dtype, and refuses values that it cannot hold.
func fitted(op fault.Op, name string, values device.Buffer, to dtype.DType) device.Buffer {
	dev := values.Device()
	result := dev.Alloc(to, values.Len())
	if checker, ok := dev.(device.CastChecker); !ok || !checker.TryCast(result, values) {
		checkFit(op, name, values, to)
		dev.Cast(result, values)
	}
	return result
}

func checkFit(op fault.Op, name string, values device.Buffer, to dtype.DType) {
	for _, kind := range [...]device.Reduction{device.Least, device.Greatest} {
		extreme := array.NewLeaf(device.Fold(kind, values, 1)).Element(0)
		whole := extreme
		if v := reflect.ValueOf(extreme); v.CanFloat() {
			whole = math.Trunc(v.Float())
		}
		if _, ok := array.FromGoScalar(values.Device(), to, whole); !ok {
			panic(op.Errorf("%s holds %v, which %v cannot hold", name, extreme, to))
		}
	}
}
