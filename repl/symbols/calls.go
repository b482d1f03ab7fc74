package symbols

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/callers"
)

// AddedCalls describes the innermost calls on this goroutine's stack that lie in the packages of an [Extension].
// A deferred function that has recovered a panic still sees those that the panic left.
func AddedCalls() (lines []string) {
	const searched, shown = 1024, 10
	if extension.Paths == nil {
		return nil
	}
	for f := range callers.Frames(searched) {
		function := strings.ReplaceAll(f.Function, "%2e", ".") // as the linker writes a dot in a path's last element
		if slices.ContainsFunc(extension.Paths(), func(pkg string) bool { return strings.HasPrefix(function, pkg+".") }) {
			lines = append(lines, fmt.Sprintf("  at %s:%d in %s", path.Base(f.File), f.Line, path.Base(function)))
		}
	}
	return lines[:min(len(lines), shown)]
}
