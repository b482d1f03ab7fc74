package extend

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// request is one value of --with.
type request struct {
	path    string
	version string       // empty for the one that tensorrepl uses, or else the latest
	local   *localModule // nil for a package that Go is to fetch
}

// localModule is a module in a folder of the user's.
type localModule struct {
	root string
	file *modfile.File
}

func (m *localModule) path() string { return m.file.Module.Mod.Path }

// String returns the request as a value of --with that means the same in any folder.
func (r request) String() string {
	switch {
	case r.local != nil:
		return r.path + "=" + r.local.root
	case r.version != "":
		return r.path + "@" + r.version
	}
	return r.path
}

// parseRequest reads PACKAGE, PACKAGE@VERSION, PACKAGE=DIR, or a DIR that looks like no import path.
func parseRequest(text string) (r request, err error) {
	folder, isLocal, isVersioned := text, true, false
	if !build.IsLocalImport(filepath.ToSlash(text)) && !filepath.IsAbs(text) {
		r.path, folder, isLocal = strings.Cut(text, "=")
		r.path, r.version, isVersioned = strings.Cut(r.path, "@")
		if r.path == "" || isVersioned && (isLocal || r.version == "") || isLocal && folder == "" {
			return r, errors.New("want PACKAGE, PACKAGE@VERSION or PACKAGE=DIR")
		}
	}
	if isLocal {
		if err := r.locate(folder); err != nil {
			return r, err
		}
	}
	return r, symbols.CheckPath(r.path)
}

// locate finds the module that holds a folder, and takes the folder's package unless the request names one.
func (r *request) locate(folder string) error {
	if rest, ok := strings.CutPrefix(folder, "~/"); ok { // a shell leaves it alone after "="
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		folder = filepath.Join(home, rest)
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", folder)
	}
	if r.local, err = moduleAround(folder); err != nil {
		return err
	}
	here := path.Join(r.local.path(), filepath.ToSlash(strings.TrimPrefix(folder, r.local.root)))
	switch {
	case r.local.path()+"/" == symbols.Module:
		return fmt.Errorf("%s is in tensorrepl's own module; give your package a go.mod of its own with: go mod init", folder)
	case r.path == "":
		r.path = here
	case !strings.HasPrefix(r.path+"/", r.local.path()+"/"):
		return fmt.Errorf("by its go.mod, %s holds %s", folder, here)
	}
	return nil
}

func moduleAround(folder string) (*localModule, error) {
	for root := folder; ; root = filepath.Dir(root) {
		file, err := readModule(filepath.Join(root, "go.mod"))
		switch {
		case !errors.Is(err, fs.ErrNotExist):
			return &localModule{root, file}, err
		case root == filepath.Dir(root):
			return nil, fmt.Errorf("there is no go.mod in %s or above it; make one there with: go mod init PACKAGE", folder)
		}
	}
}

func readModule(name string) (*modfile.File, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, text, nil)
	if err == nil && file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	return file, err
}
