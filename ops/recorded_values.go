package ops

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// values returns arguments or results as a recording keeps them.
func values(names string, given ...any) (all []trace.Value) {
	for i, name := range strings.Fields(names) {
		all = append(all, valuesOf(name, given[i])...)
	}
	return all
}

// pairs is names and values in turn.
type pairs []any

func valuesOf(name string, v any) (all []trace.Value) {
	var value any
	switch v := v.(type) {
	case []*ragged.Tensor:
		return each(name, v)
	case []*ragged.List:
		return each(name, v)
	case pairs:
		for i := 0; i+1 < len(v); i += 2 {
			label, _ := v[i].(string) // the op will refuse anything else
			all = append(all, valuesOf(array.Label(label), v[i+1])...)
		}
		return all
	case LastOptions:
		all = []trace.Value{{Name: name, Value: fmt.Sprintf("{Level: %d, First: %t}", v.Level, v.First)}}
		if v.Bias != nil {
			all = append(all, valuesOf("bias", v.Bias)...)
		}
		return all
	case func(*ragged.Tensor) *ragged.Tensor, func(_, _ *ragged.Tensor) *ragged.Tensor: // its steps speak for it
	case *ragged.Tensor:
		if value = "nil"; v != nil && tree(v).Kind() != 0 {
			value = tree(v)
		}
	case *ragged.List:
		if value = "nil"; v != nil && (*array.List)(v).Contents().Device != nil {
			value = (*array.List)(v)
		}
	case *RankTable:
		if value = "nil"; v != nil && v.order.Present() {
			value = v.String
		}
	default:
		value = spelling(name, v)
	}
	return []trace.Value{{Name: name, Value: value}}
}

func each[T any](name string, items []T) (all []trace.Value) {
	for i, item := range items {
		all = append(all, valuesOf(name+"["+strconv.Itoa(i)+"]", item)...)
	}
	return all
}

// spelling writes a Go value on one line, now, since the user may change it later.
func spelling(name string, v any) (text string) {
	switch v := v.(type) {
	case nil:
		return "nil"
	case Order:
		return map[Order]string{Ascending: "ascending", Descending: "descending"}[v]
	case ragged.DType:
		return v.String()
	case int:
		if words, ok := map[int]string{Whole: "whole", Columns: "columns"}[v]; ok && name == "level" {
			return words
		}
		return strconv.Itoa(v)
	case []any:
		if name == "shape" {
			sizes := make([]string, len(v))
			for i, size := range v {
				sizes[i] = sizeText(size)
			}
			return fmt.Sprint(sizes)
		}
	}
	if fault.Catch(func() { text = array.FromGo("", name, deviceOf(), v).String() }) != nil {
		return fmt.Sprintf("a %T", v)
	}
	return text
}
