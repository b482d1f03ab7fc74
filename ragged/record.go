package ragged

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Record makes a tensor of records from names and values in turn: Record("a", a, "b", b). Each value is
// a tensor or a Go value as [Of] takes, and all have the same number of items. Record i holds item i of each.
func Record(namesAndValues ...any) *Tensor {
	const op fault.Op = "Record"
	dev, names, fields := named(op, namesAndValues)
	if len(fields) == 0 {
		panic(op.Errorf(`a record needs a field, as in Record("a", a)`))
	}
	for k, field := range fields {
		if field.IsScalar() || field.Kind() == array.Bundle {
			panic(op.Errorf("field %q is %s, which has no items; ragged.Bundle holds values of any size", names[k], field.Type()))
		}
		if field.Len() != fields[0].Len() {
			panic(op.Errorf("field %q has %s, but field %q has %d; ragged.Bundle holds values of any size",
				names[k], fault.Count(field.Len(), "item"), names[0], fields[0].Len()))
		}
	}
	return (*Tensor)(array.NewRecord(dev, fields[0].Len(), names, fields))
}

// Bundle holds named tensors of unrelated sizes, such as a model's parameters: Bundle("w", w, "b", b).
// It has no items, so ops on items refuse it; elementwise ops and gradients take it whole.
func Bundle(namesAndValues ...any) *Tensor {
	return (*Tensor)(array.NewBundle(named("Bundle", namesAndValues)))
}

// named reads names and values in turn. Go values join the device of the tensors among them.
func named(op fault.Op, pairs []any) (dev device.Backend, names []string, values []*array.Array) {
	dev, names = currentDevice(), array.NamesAmong(op, pairs)
	for _, v := range pairs {
		if x, ok := v.(*Tensor); ok && x != nil {
			dev = x.tree(op).Device()
			break
		}
	}
	for k, name := range names {
		values = append(values, valueOn(op, fmt.Sprintf("field %q", name), dev, pairs[2*k+1]))
	}
	return dev, names, values
}
