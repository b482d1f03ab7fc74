package ragged

import (
	"math"
	"reflect"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Int returns a scalar of any integer dtype as a Go int, as for x.At(ops.ArgMax(y, ops.Whole).Int()).
func (x *Tensor) Int() int {
	const op fault.Op = "Int"
	switch v := x.scalar(op); {
	case v.CanInt():
		return int(v.Int())
	case !v.CanUint():
		panic(op.Errorf("the scalar is %v, of dtype %v; want an integer", x, x.DType()))
	case v.Uint() > math.MaxInt:
		panic(op.Errorf("the scalar is %v, which an int cannot hold", x))
	default:
		return int(v.Uint())
	}
}

// Float returns a scalar of any dtype of numbers as the nearest Go float64.
func (x *Tensor) Float() float64 {
	const op fault.Op = "Float"
	v, float := x.scalar(op), reflect.TypeFor[float64]()
	if !v.CanConvert(float) {
		panic(op.Errorf("the scalar is %v, of dtype %v; want a number", x, x.DType()))
	}
	return v.Convert(float).Float()
}

// Bool returns a scalar bool as a Go bool, as for if ops.Any(mask, ops.Whole).Bool().
func (x *Tensor) Bool() bool {
	const op fault.Op = "Bool"
	v := x.scalar(op)
	if v.Kind() != reflect.Bool {
		panic(op.Errorf("the scalar is %v, of dtype %v; want a bool", x, x.DType()))
	}
	return v.Bool()
}

func (x *Tensor) scalar(op fault.Op) reflect.Value {
	a := x.tree(op)
	switch {
	case a.Kind() == array.Bundle || a.DType() == Struct:
		panic(op.Errorf("the tensor is %s; take one field with Field", a.Type()))
	case !a.IsScalar():
		panic(op.Errorf("the tensor is %s, not a scalar; take one element with At, or reduce it, as with ops.Max or ops.Any", a.Type()))
	case a.IsNull(0):
		panic(op.Errorf("the scalar is null; replace it with ops.FillNull"))
	}
	return reflect.ValueOf(a.Element(0))
}
