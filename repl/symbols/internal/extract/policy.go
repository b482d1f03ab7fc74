package extract

import (
	"go/types"
	"slices"
	"strings"
)

const (
	module = "github.com/tensorrepl/tensorrepl/"
	gonum  = "gonum.org/v1/gonum/"
)

// patterns names the packages of each group. A group is one Go package, so it compiles apart from the others.
var patterns = map[string][]string{
	"stdlib": {"std"},
	"gonum":  {gonum + "mat"},
	"library": {
		module + "ragged...", module + "ops...", module + "tensorio...", module + "visual...", module + "devices...",
	},
}

func groupOf(path string) string {
	first, _, _ := strings.Cut(path, "/")
	switch {
	case !strings.Contains(first, "."):
		return "stdlib"
	case strings.HasPrefix(path, gonum):
		return "gonum"
	}
	return "library"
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

// platformConstants marks the packages whose constants are read from the running binary.
var platformConstants = map[string]bool{"os": true, "path/filepath": true, "runtime": true, "syscall": true}

var portableSyscall = strings.Fields(`EACCES ECONNREFUSED ECONNRESET EEXIST EINVAL ENOENT EPERM EPIPE Errno Getpid
	SIGHUP SIGINT SIGKILL SIGQUIT SIGTERM Signal`)

// portable reports whether a package member or field exists on every platform.
func portable(obj types.Object) bool {
	return obj.Pkg().Path() != "syscall" || slices.Contains(portableSyscall, obj.Name())
}
