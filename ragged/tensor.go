package ragged

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Tensor is an immutable ragged tensor, a scalar, or a bundle of named tensors.
type Tensor array.Array

func (x *Tensor) tree(op fault.Op) *array.Array { return (*array.Array)(x).Given(op, "the tensor") }

// Len returns the number of items: the sequences of the outermost level, or else the rows.
// A scalar and a bundle have none.
func (x *Tensor) Len() int {
	if a := x.tree("Len"); !a.IsScalar() {
		return a.Len()
	}
	return 0
}

// Levels returns the number of levels of offsets above the rows.
func (x *Tensor) Levels() int { return x.tree("Levels").Levels() }

// Offsets returns where each sequence of a level starts in the next level, or in the rows, and then where
// the last one ends. Level 0 is the outermost and -1 the innermost.
func (x *Tensor) Offsets(level int) []int { return device.Download[int](x.offsets("Offsets", level)) }

// Lengths returns the length of each sequence of a level. A null sequence has length 0.
func (x *Tensor) Lengths(level int) []int {
	return device.Download[int](device.Lengths(x.offsets("Lengths", level)))
}

func (x *Tensor) offsets(op fault.Op, level int) device.Buffer {
	a := x.tree(op)
	return a.Under(a.Level(op, "the tensor", level)).Offsets()
}

// Values returns the rows, without the levels above them.
func (x *Tensor) Values() *Tensor { return (*Tensor)(x.tree("Values").Rows()) }

// Shape returns the number of rows, then the size of each dense axis. It is empty for a scalar or a bundle.
func (x *Tensor) Shape() []int {
	if a := x.tree("Shape"); a.Kind() != array.Bundle {
		return a.Rows().Dims()
	}
	return []int{}
}

// DType returns the type of the elements.
func (x *Tensor) DType() DType { return x.tree("DType").DType() }

// Data returns the elements of all rows as a flat Go slice, such as a []float32. The 16-bit floats come as
// []float32 too. It refuses nulls and records, which [Tensor.Nested] can give.
func (x *Tensor) Data() any {
	const op fault.Op = "Data"
	a := x.tree(op)
	if a.DType() == Struct {
		panic(op.Errorf("the tensor is %s; take one field with Field, or everything with Nested", a.Type()))
	}
	a.Rows().RefuseNulls(op, "the tensor")
	return a.Elements().Values()
}

// Nested returns the whole value in Go: []any for sequences and axes, map[string]any for records and
// bundles, nil for null, and elements as [Tensor.Data] types them.
func (x *Tensor) Nested() any { return x.tree("Nested").Nested() }

// MarshalJSON encodes [Tensor.Nested], so that a tensor can be a part of other JSON, such as a go-echarts chart.
func (x *Tensor) MarshalJSON() ([]byte, error) { return json.Marshal(x.Nested()) }

// Fields returns the names of the fields of a tensor of records or a bundle, in order.
func (x *Tensor) Fields() []string { return slices.Clone(x.tree("Fields").Elements().Names()) }

// Field returns one field of every record, inside the levels that hold the records, or one tensor of a bundle.
func (x *Tensor) Field(name string) *Tensor {
	const op fault.Op = "Field"
	a := x.tree(op)
	k := slices.Index(a.Elements().Names(), name)
	if k < 0 {
		panic(op.Errorf("there is no field %q in %s", name, a.Type()))
	}
	return (*Tensor)(a.Field(k))
}

// At returns an item, then an item of that, and so on: each index drops a level or an axis.
// The result shares memory with x.
func (x *Tensor) At(indices ...int) *Tensor {
	const op fault.Op = "At"
	a := x.tree(op)
	for k, i := range indices {
		if a.IsScalar() || a.Kind() == array.Bundle || i < 0 || i >= a.Len() {
			name := "the tensor"
			if k > 0 {
				name = "item " + strings.ReplaceAll(fault.Ints(indices[:k]), " ", "][")
			}
			panic(op.Errorf("the index is %d, but %s", i, fault.Range(name, a.WithItems(op, name).Len())))
		}
		a = a.Item(i)
	}
	return (*Tensor)(a)
}

// Device returns where the tensor lives, and so where ops on it run.
func (x *Tensor) Device() devices.Device { return x.tree("Device").Device() }

// To returns the tensor on the named device, such as "cpu".
func (x *Tensor) To(name string) *Tensor {
	const op fault.Op = "To"
	target, err := devices.Find(name)
	if err != nil {
		panic(op.Errorf("%v", err))
	}
	return (*Tensor)(x.tree(op).To(target.(device.Backend)))
}

// String returns the values on one line of bounded length, saying how much each cut leaves out.
func (x *Tensor) String() string {
	if x == nil {
		return "<nil>"
	}
	return x.tree("String").String()
}

// Format lets a verb of fmt apply to each number that it suits, as in fmt.Printf("%.1f", x). The verb %v gives
// [Tensor.String]; so does %s, except that it gives a scalar string without quotes.
func (x *Tensor) Format(f fmt.State, verb rune) {
	if x == nil {
		fmt.Fprint(f, x.String())
		return
	}
	x.tree("Format").Print(f, verb)
}
