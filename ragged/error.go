package ragged

import "github.com/tensorrepl/tensorrepl/internal/fault"

// Error is what a misused constructor, method or op panics with.
// It names the call, the argument, the place and, where the input points to one, the fix.
type Error = fault.Error

// Try runs f and returns the [*Error] that it panicked with, or nil. Any other panic passes through.
func Try(f func()) error {
	if f == nil {
		panic(fault.Op("Try").Errorf("f is nil; want a function that calls ops"))
	}
	return fault.Catch(f)
}
