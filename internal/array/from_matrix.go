package array

import (
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

func fromMatrix(op fault.Op, name string, dev device.Backend, m mat.Matrix) *Array {
	if v := reflect.ValueOf(m); v.Kind() == reflect.Pointer && v.IsNil() {
		panic(op.Errorf("%s is a nil %T", name, m))
	}
	rows, columns := m.Dims()
	values := make([]float64, rows*columns)
	if len(values) > 0 {
		mat.NewDense(rows, columns, values).Copy(m)
	}
	elements := NewLeaf(device.Upload(dev, values...))
	if _, ok := m.(mat.Vector); ok {
		return elements
	}
	return NewAxis(rows, columns, elements)
}
