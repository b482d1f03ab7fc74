package column

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// TensorShape is the metadata of Arrow's fixed_shape_tensor, which stores each tensor as one flat list.
type TensorShape struct {
	Shape       []int // as stored
	Permutation []int // axis k of a tensor is axis Permutation[k] as stored
}

// unflatten gives each entry of an axis the shape.
func (t TensorShape) unflatten(f *source.File, flat *array.Array) *array.Array {
	order := make([]int, len(t.Shape))
	for k := range order {
		order[k] = k
	}
	if Count(t.Shape) != flat.Size() || len(t.Permutation) > 0 && !slices.Equal(slices.Sorted(slices.Values(t.Permutation)), order) {
		panic(source.Errorf("tensors of %d values have the shape %s and the permutation %s: the file is damaged", flat.Size(), fault.Ints(t.Shape), fault.Ints(t.Permutation)))
	}
	elements := flat.Child()
	if !slices.IsSorted(t.Permutation) {
		order = t.Permutation
		indices := View[int](f.Alloc(dtype.Int64, elements.Len()))
		strides := make([]int, len(order))
		for k, axis := range order {
			strides[k] = Count(t.Shape[axis+1:])
		}
		for i := range indices {
			rest, at := i, 0
			for k, axis := range slices.Backward(order) {
				rest, at = rest/t.Shape[axis], at+rest%t.Shape[axis]*strides[k]
			}
			indices[i] = rest*flat.Size() + at
		}
		elements = Lookup(f, elements, indices, device.Buffer{})
	}
	return array.NewDense(elements, append([]int{flat.Len()}, Pick(t.Shape, order)...)).WithValid(flat.Valid())
}
