// Package callers walks the call stack.
package callers

import (
	"iter"
	"runtime"
)

// Frames yields up to most of the calls that led to the function that calls it, innermost first.
func Frames(most int) iter.Seq[runtime.Frame] {
	counters := make([]uintptr, most)
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters)])
	return func(yield func(runtime.Frame) bool) {
		for {
			if f, more := frames.Next(); f.PC == 0 || !yield(f) || !more {
				return
			}
		}
	}
}
