package ops

import (
	"cmp"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// MatMul multiplies the last axis of a, of size K, by a dense K × N matrix b, or by a vector of K.
// The levels and other axes of a stay, so this is a linear layer over ragged rows. It needs floats.
func MatMul(a, b any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("MatMul", func() *ragged.Tensor { return MatMul(a, b) }, "a b", a, b)
	}
	const op fault.Op = "MatMul"
	dev := deviceOf(a, b)
	left, right := factor(op, "a", dev, a), factor(op, "b", dev, b)
	shape, weights := left.Rows().Dims(), right.Dims()
	last := len(shape) - 1
	switch {
	case left.DType() != right.DType():
		panic(op.Errorf("a holds %v, but b holds %v%s", left.DType(), right.DType(), promotionHint(left, right)))
	case right.Levels() > 0 || len(weights) > 2:
		panic(op.Errorf("b is %s; want a dense matrix or a vector%s", right.Type(), array.DenseHint(right)))
	case last == 0 && left.Levels() > 0:
		panic(op.Errorf("a is %s, whose rows have no axis to multiply along%s", left.Type(),
			cmp.Or(array.DenseHint(left), "; give them one with ops.Reshape(a, 1)")))
	case shape[last] != weights[0]:
		hint := ""
		if shape[last] == weights[len(weights)-1] {
			hint = "; did you mean ops.Transpose(b)?"
		}
		panic(op.Errorf("a is %s, but b is %s; the last size of a must be the first of b%s", left.Type(), right.Type(), hint))
	}
	m, k, n := 1, weights[0], right.Width()
	for _, size := range shape[:last] {
		m *= size
	}
	x, w := left.Elements().Data(), right.Elements().Data()
	sizes := device.MatMulShape{M: m, K: k, N: n}
	product := array.Derive(device.MatMul(x, w, sizes), trace.Product(sizes), func(g device.Buffer, in trace.Inputs) {
		if in.Wants(0) {
			in.Add(0, device.MatMul(g, w, device.MatMulShape{M: m, K: n, N: k, TransposeB: true}))
		}
		in.AddProduct(1, x, g, device.MatMulShape{M: k, K: m, N: n, TransposeA: true})
	}, left.Elements(), right.Elements())
	return tensor(left.WithUnder(left.Levels(), array.NewDense(product, append(shape[:last], weights[1:]...))))
}

func factor(op fault.Op, name string, dev device.Backend, v any) *array.Array {
	a := valueOn(op, name, dev, v).WithItems(op, name)
	needFloats(op, name, a)
	a.Rows().RefuseNulls(op, name)
	return a
}
