// Package rules checks that a value keeps the rules that package array trusts its callers with.
package rules

import (
	"errors"
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Check returns the rules that a tensor or a list breaks. Any other value breaks none.
func Check(value any) error {
	var broken []error
	switch v := value.(type) {
	case *ragged.Tensor:
		if a := (*array.Array)(v); a != nil {
			checkNode(a, a.Device(), func(holds bool, rule string) {
				if !holds {
					broken = append(broken, fmt.Errorf("%s breaks the rule that %s", a.Type(), rule))
				}
			})
		}
	case *ragged.List:
		for i := 0; v != nil && i < v.Len(); i++ {
			if v.DType() == ragged.Variant {
				broken = append(broken, Check(v.ListAt(i)))
			} else {
				broken = append(broken, Check(v.At(i)))
			}
		}
	}
	return errors.Join(broken...)
}

func checkNode(a *array.Array, dev device.Backend, require func(holds bool, rule string)) {
	require(a.Device() == dev && (!a.Valid().Present() || a.Valid().Device() == dev), "all buffers are on one device")
	require(!a.Valid().Present() || a.Valid().Len() == a.Len(), "each entry has one null flag")
	require(!a.IsScalar() || a.Len() == 1, "a scalar is one entry")
	child := a.Child()
	switch a.Kind() {
	case array.Leaf:
		require(a.Data().Len() == a.Len(), "a column has one value for each entry")
	case array.Axis:
		require(child.Len() == a.Len()*a.Size() && child.Kind() != array.Level, "an axis divides dense entries evenly")
		child = child.Inheriting(a.Valid(), a.Size())
	case array.Level, array.Text:
		offsets := device.Download[int](a.Offsets())
		require(len(offsets) == a.Len()+1 && offsets[0] == 0 && offsets[a.Len()] == child.Len(), "offsets span their entries")
		for i := range a.Len() {
			require(offsets[i] <= offsets[i+1], "offsets never decrease")
			require(a.Kind() == array.Text || offsets[i] == offsets[i+1] || !a.IsNull(i), "a sequence that is null or under a null is empty")
		}
	}
	for _, field := range a.Fields() {
		if a.Kind() == array.Record {
			require(field.Len() == a.Len() && !field.IsScalar(), "a field has one entry for each record")
			field = field.Inheriting(a.Valid(), 1)
		}
		checkNode(field, dev, require)
	}
	if child != nil {
		require(!child.IsScalar(), "only the root is a scalar")
		checkNode(child, dev, require)
	}
}
