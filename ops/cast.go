package ops

import (
	"math"
	"reflect"
	"sync/atomic"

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

// fitted casts to an integer dtype. It checks each piece as it goes, and looks closer only if one comes near a limit.
func fitted(op fault.Op, name string, values device.Buffer, to dtype.DType) device.Buffer {
	var doubtful atomic.Bool
	least, greatest := dtype.Limits(to)
	result := device.ByRows(values.Device(), to, values.Len(), 1, func(p device.Piece) device.Buffer {
		part := p.Rows(values)
		extreme := func(kind device.Reduction) float32 {
			return device.Get[float32](device.Cast(device.Fold(kind, part, 1), dtype.Float32), 0)
		}
		if extreme(device.Least) > float32(least)-1 && extreme(device.Greatest) < float32(greatest)+1 {
			return device.Cast(part, to)
		}
		doubtful.Store(true)
		return part.Device().Alloc(to, part.Len())
	})
	if doubtful.Load() {
		checkFit(op, name, values, to)
		return device.Cast(values, to)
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
