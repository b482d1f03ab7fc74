package host

import (
	"net/http"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/callers"
)

// stopStray ends a goroutine that compiled code started, and reports its panic, which would otherwise end the process.
// It lets one pass that compiled code might recover on behalf of another of the cells' functions, as ragged.Try does.
func (rt *Runtime) stopStray(value any, stack Stack) {
	if value != nil && value != http.ErrAbortHandler && !calledBack() { //nolint:errorlint // the server compares it so
		rt.die(&Fault{Kind: Panicked, Value: (&routine{stack: stack}).authentic(value), Stack: stack})
	}
}

// calledBack reports whether compiled code lies between the function that is unwinding and an interpreted caller.
func calledBack() bool {
	const interpreter = "github.com/traefik/yaegi/interp."
	// Yaegi panics anew from a deferred call in each function, so those that have unwound are still on the stack.
	unwinding, compiled := 0, false
	for f := range callers.Frames(1 << 10) {
		inPackage := func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) }
		switch {
		case f.Function == interpreter+"runCfg.func1":
			unwinding++
		case f.Function == interpreter+"runCfg" && unwinding > 0:
			unwinding, compiled = unwinding-1, false
		case f.Function == interpreter+"runCfg" && compiled:
			return true
		case !inPackage(interpreter) && !inPackage("reflect.") && !inPackage("runtime.") && !inPackage("github.com/tensorrepl/tensorrepl/repl/host."):
			compiled = true
		}
	}
	return false
}
