package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Softmax turns each innermost sequence into weights that sum to 1, separately in each column. It needs floats.
func Softmax(x *ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "Softmax"
	sequences, _ := innermost(op, "x", x)
	rows, offsets, dev := sequences.Child(), sequences.Offsets(), sequences.Device()
	needFloats(op, "x", rows)
	rows.RefuseNulls(op, "x")
	width, values := rows.Width(), wide(rows.Elements().Data())

	// Subtracting the greatest value first keeps the exponentials finite.
	y := device.Spread(device.Sub, values, device.Reduce(device.Greatest, values, offsets, width), offsets)
	dev.Map(device.Exp, y, y, device.Buffer{})
	dev.Spread(device.Div, y, y, device.Reduce(device.Sum, y, offsets, width), offsets)

	return tensor(tree(x).WithElements(array.Derive(device.Cast(y, rows.DType()), func(g device.Buffer, in trace.Inputs) {
		expected := device.Reduce(device.Sum, device.Map(device.Mul, wide(g), y), offsets, width)
		in.Add(0, device.Cast(device.Map(device.Mul, y, device.Spread(device.Sub, wide(g), expected, offsets)), g.DType()))
	}, rows.Elements())))
}
