package array

import (
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// isMatrix reports whether t, or what it points to, is one of gonum's matrices or vectors or acts as one.
// A struct that only embeds one is a record, so that its other fields are kept.
func isMatrix(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	acts := func(t reflect.Type) bool {
		matrix := reflect.TypeFor[mat.Matrix]()
		return t.Implements(matrix) || reflect.PointerTo(t).Implements(matrix)
	}
	embeds := func(field reflect.StructField) bool { return field.Anonymous && acts(field.Type) }
	return acts(t) && !slices.ContainsFunc(slices.Collect(structFields(t)), embeds)
}

func matrixBytes(m mat.Matrix) []byte {
	rows, columns := m.Dims()
	values := make([]float64, rows*columns)
	if len(values) > 0 {
		mat.NewDense(rows, columns, values).Copy(m)
	}
	return device.Bytes(values)
}

func fromMatrix(op fault.Op, name string, dev device.Backend, m mat.Matrix) *Array {
	if v := reflect.ValueOf(m); v.Kind() == reflect.Pointer && v.IsNil() {
		panic(op.Errorf("%s is a nil %T", name, m))
	}
	elements := NewLeaf(device.UploadBytes(dev, dtype.Float64, matrixBytes(m)))
	if _, ok := m.(mat.Vector); ok {
		return elements
	}
	rows, columns := m.Dims()
	return NewAxis(rows, columns, elements)
}

// addMatrix adds the elements of a vector, or the rows of a matrix, to the entries of a sequence.
func (r *reader) addMatrix(entries *builder, v reflect.Value) {
	m := addressable(v).Addr().Interface().(mat.Matrix)
	rows, columns := m.Dims()
	if rows == 0 {
		return
	}
	elements, fits := entries, true
	if _, ok := m.(mat.Vector); !ok {
		fits = entries.settle(Axis, dtype.Invalid, columns, nil)
		elements = entries.child
	}
	if !fits || !elements.settle(Leaf, dtype.Float64, 0, nil) {
		panic(r.errorf("is %d × %d, but the values before it have other rows; one place holds vectors, or matrices of one width", rows, columns))
	}
	if elements != entries {
		entries.n += rows
	}
	elements.addBytes(matrixBytes(m))
}
