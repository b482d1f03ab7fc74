package ops

import (
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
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
