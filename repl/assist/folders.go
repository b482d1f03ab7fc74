package assist

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// sourceFolder says where a package's source is, if it is anywhere. This module's and a user's are in the binary,
// and so cannot be stale. The rest is wherever Go keeps it.
func sourceFolder(importPath string) (root fs.FS, folder string) {
	if folder, ours := strings.CutPrefix(importPath, modulePath+"/"); ours {
		return tensorrepl.Source(), folder
	}
	if added := symbols.Extended(); added.Docs != nil && slices.Contains(added.Paths(), importPath) {
		return added.Docs, importPath
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if rest, ok := strings.CutPrefix(importPath+"/", module.Path+"/"); ok {
				return os.DirFS(filepath.Join(goFolder("GOMODCACHE"), module.Path+"@"+module.Version)), path.Clean(rest)
			}
		}
	}
	return os.DirFS(filepath.Join(goFolder("GOROOT"), "src")), importPath
}

// goFolder asks Go for one of its folders. Without Go, it returns a path that holds nothing.
func goFolder(variable string) string {
	command := exec.Command("go", "env", variable)
	command.Env = append(os.Environ(), "GOTOOLCHAIN=local") // whatever a go.mod nearby asks for, fetch nothing
	out, _ := command.Output()
	return cmp.Or(strings.TrimSpace(string(out)), os.DevNull)
}
