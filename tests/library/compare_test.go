package library_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/tensorrepl/tensorrepl/ops"
)

// nested returns a result as the slices, maps and scalars of JSON. Unset items of a list read as zeros, as in TensorFlow.
func nested(v any) any {
	switch v := v.(type) {
	case T:
		return v.Nested()
	case L:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = ops.ListGet(v, i).Nested()
		}
		return items
	}
	slice := reflect.ValueOf(v)
	if slice.Kind() != reflect.Slice {
		return v
	}
	items := make([]any, slice.Len())
	for i := range items {
		items[i] = nested(slice.Index(i).Interface())
	}
	return items
}

// difference names the first place where a nested value is not what JSON holds, or returns "".
func difference(got, want any, tolerance float64) string {
	same := false
	switch got := got.(type) {
	case []any:
		items, ok := want.([]any)
		for i := 0; ok && i < min(len(got), len(items)); i++ {
			if d := difference(got[i], items[i], tolerance); d != "" {
				return fmt.Sprintf("[%d]%s", i, d)
			}
		}
		same = ok && len(got) == len(items)
	case map[string]any:
		fields, _ := want.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(got)) {
			if d := difference(got[name], fields[name], tolerance); d != "" {
				return "." + name + d
			}
		}
		same = len(got) == len(fields)
	case nil, bool, string:
		same = got == want
	default:
		g, w := number(got), number(want)
		_, isNumber := want.(float64)
		special := (math.IsNaN(g) || math.IsInf(g, 0)) && fmt.Sprint(g) == fmt.Sprint(w)
		same = special || isNumber && math.Abs(g-w) <= tolerance*max(1, math.Abs(w))
	}
	if same {
		return ""
	}
	return fmt.Sprintf(": got %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
}
