package fault

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/callers"
)

// caller returns the function or method of the library that the user's code is in, or "". It names the errors of
// code that is too far below an op to be handed its name.
func caller() (op Op) {
	for f := range callers.Frames(128) {
		name := strings.TrimPrefix(f.Function, "github.com/tensorrepl/tensorrepl/")
		switch name[:strings.IndexAny(name+".", "./")] {
		case "ops", "ragged", "tensorio", "visual":
			if last := name[strings.LastIndex(name, ".")+1:]; 'A' <= last[0] && last[0] <= 'Z' && !strings.Contains(name, "/internal/") {
				op = Op(last)
			}
		case "internal", "devices", "runtime", "slices", "sync":
		default:
			return op
		}
	}
	return op
}
