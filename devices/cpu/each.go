package cpu

// Each calls work(0) to work(n-1), which start in that order, on the threads that run the primitives.
// Work may panic only with a *fault.Error.
func Each(n int, work func(i int)) { parallel(n, 1, func(i, _ int) { work(i) }) }
