package extract

import (
	"go/types"
	"slices"
	"strings"
)

const (
	module  = "github.com/tensorrepl/tensorrepl/"
	gonum   = "gonum.org/v1/gonum/"
	plot    = "gonum.org/v1/plot"
	echarts = "github.com/go-echarts/go-echarts/v2/"
)

// Patterns names the packages of a group. A group is one Go package, so it compiles apart from the others.
func Patterns(group string) []string {
	return map[string][]string{
		"stdlib": {"std"},
		"library": {
			module + "ragged...", module + "ops...", module + "tensorio...", module + "visual...", module + "devices...",
		},
		"bundled": {
			gonum + "floats", gonum + "mat", gonum + "stat",
			plot, plot + "/font", plot + "/palette", plot + "/palette/moreland", plot + "/plotter", plot + "/plotutil",
			plot + "/text", plot + "/vg", plot + "/vg/draw", plot + "/vg/vgimg", plot + "/vg/vgsvg",
			echarts + "charts", echarts + "opts", echarts + "types",
		},
	}[group]
}

func groupOf(path string) string {
	first, _, _ := strings.Cut(path, "/")
	switch {
	case !strings.Contains(first, "."):
		return "stdlib"
	case strings.HasPrefix(path, module):
		return "library"
	}
	return "bundled"
}

// shortName names a shipped package's file and functions.
func shortName(path string) string {
	return strings.NewReplacer(module, "", gonum, "", plot, "plot", echarts, "echarts_", "/", "_", ".", "_", "-", "_", "~", "").Replace(path)
}

// withheld packages are missing on some platform, need the compiler or linker, or change the process by being linked.
var withheld = []string{
	"embed", "expvar", "log/syslog", "net/http/pprof", "plugin", "runtime/cgo", "runtime/coverage", "runtime/race",
	"testing/cryptotest", "testing/quick", "testing/synctest", "time/tzdata", "unsafe",
}

func offered(path string) bool {
	parts := strings.Split(path, "/")
	backEnd := strings.HasPrefix(path, module+"devices/")
	return !backEnd && !slices.Contains(parts, "internal") && !slices.Contains(parts, "vendor") && !slices.Contains(withheld, path)
}

// hasPlatformConstants reports whether a package's constants are read from the running binary.
func hasPlatformConstants(path string) bool {
	return slices.Contains([]string{"os", "path/filepath", "runtime", "syscall"}, path)
}

const portableSyscall = `EACCES ECONNREFUSED ECONNRESET EEXIST EINVAL ENOENT EPERM EPIPE Errno Getpid
	SIGHUP SIGINT SIGKILL SIGQUIT SIGTERM Signal`

// portable reports whether a package member or field exists on every platform.
func portable(obj types.Object) bool {
	return obj.Pkg().Path() != "syscall" || slices.Contains(strings.Fields(portableSyscall), obj.Name())
}
