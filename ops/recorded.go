package ops

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Every op starts by asking trace.Wanted, and if so calls itself again through recorded. Inside, the answer
// is no, so only the op that the user called is a step. A variadic argument is cloned there, which keeps
// it off the heap when nothing is recorded.

// recorded runs an op as a step of the goroutine's recording. Names are those of the arguments.
func recorded[R any](op fault.Op, run func() R, names string, arguments ...any) (result R) {
	record(&trace.Call{Name: string(op), In: values(names, arguments...)}, func() []trace.Value {
		result = run()
		return values("result", result)
	})
	return result
}

// recordedPair is recorded for two results. Names ends with theirs, after an arrow.
func recordedPair[A, B any](op fault.Op, run func() (A, B), names string, arguments ...any) (a A, b B) {
	names, results, _ := strings.Cut(names, " → ")
	record(&trace.Call{Name: string(op), In: values(names, arguments...)}, func() []trace.Value {
		a, b = run()
		return values(results, a, b)
	})
	return a, b
}

// calling runs what an op leaves to a user's function, so that the ops in it are steps of their own.
// A number that is not negative follows the name.
func calling(name string, number int, run func() *ragged.Tensor, arguments ...*ragged.Tensor) (result *ragged.Tensor) {
	if trace.Current() == nil {
		return run()
	}
	call := &trace.Call{Name: name, IsPart: true}
	if number >= 0 {
		call.Name += " " + strconv.Itoa(number)
	}
	for _, x := range arguments {
		call.In = append(call.In, values("x", x)...)
	}
	record(call, func() []trace.Value {
		result = run()
		return values("result", result)
	})
	return result
}

func record(call *trace.Call, run func() []trace.Value) { trace.Current().Call(call, columnsOf, run) }

func columnsOf(v any) (columns []trace.Data) {
	switch v := v.(type) {
	case *array.Array:
		if v != nil {
			for _, column := range v.Columns() {
				columns = append(columns, column.TraceData())
			}
		}
	case *array.List:
		if v != nil {
			for _, item := range v.Contents().Items {
				columns = append(columns, columnsOf(item)...)
			}
			for _, inner := range v.Contents().Lists {
				columns = append(columns, columnsOf(inner)...)
			}
		}
	}
	return columns
}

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

// summary returns a column of data, of which each group was worked out from a group of entries.
// Absent offsets make a group of each.
func summary(data, groups device.Buffer, entries *array.Array, entryGroups device.Buffer) *array.Array {
	if trace.Current() == nil {
		return array.NewLeaf(data)
	}
	orEach := func(offsets device.Buffer, n int) device.Buffer {
		if offsets.Present() {
			return offsets
		}
		return evenOffsets(data.Device(), n, 1)
	}
	bounds := []device.Buffer{orEach(groups, data.Len())}
	var descend func(node *array.Array, offsets device.Buffer)
	descend = func(node *array.Array, offsets device.Buffer) {
		switch node.Kind() {
		case array.Leaf, array.Text:
			bounds = append(bounds, offsets)
		case array.Axis:
			descend(node.Child(), device.MapConstant(device.Mul, offsets, node.Size()))
		case array.Level:
			descend(node.Child(), lookUp(node.Offsets(), offsets))
		default:
			for _, field := range node.Fields() {
				descend(field, offsets)
			}
		}
	}
	descend(entries, orEach(entryGroups, entries.Len()))
	return array.Computed(data, trace.Grouped(bounds...), entries.Columns()...)
}

// perEntry is summary for one element from each entry.
func perEntry(data device.Buffer, entries *array.Array) *array.Array {
	return summary(data, device.Buffer{}, entries, device.Buffer{})
}
