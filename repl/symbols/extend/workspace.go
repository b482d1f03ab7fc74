package extend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tensorrepl/tensorrepl"
)

// The build's own go.mod and go.sum. The originals stay as they are, since the new binary embeds them in turn.
const modFile, sumFile = "extended.mod", "extended.sum"

// workspace is a temporary copy of tensorrepl's module, and the way to run Go in it.
type workspace struct {
	ctx context.Context
	dir string
	env []string
}

// unpack writes out the source that this binary was made from, with its go.mod pointing at the local modules.
func (w *workspace) unpack(requests []request) error {
	if err := os.CopyFS(w.dir, tensorrepl.Source()); err != nil {
		return err
	}
	w.env = append(os.Environ(), "GOWORK=off", "PWD="+w.dir)
	flags, err := w.goCommand("env", "GOFLAGS")
	if err != nil {
		return err
	}
	// Without -trimpath, each temporary folder would miss the build cache.
	w.env = append(w.env, "GOFLAGS=-ldflags=-s "+flags+" -modfile="+modFile+" -mod=mod -trimpath -buildvcs=false")

	file, err := readModule(w.path("go.mod"))
	if err != nil {
		return err
	}
	if err := replaceLocal(file, requests); err != nil {
		return err
	}
	sums, err := os.ReadFile(w.path("go.sum"))
	return errors.Join(err, w.write(modFile, modfile.Format(file.Syntax)), w.write(sumFile, sums))
}

// replaceLocal points a go.mod at the local modules, and at what they replace, since Go heeds only the main module's.
func replaceLocal(file *modfile.File, requests []request) (err error) {
	roots := map[string]string{file.Module.Mod.Path: "."} // whichever tensorrepl a package requires, it gets this one
	for _, r := range requests {
		if r.local == nil {
			continue
		}
		if other, ok := roots[r.local.path()]; ok && other != r.local.root {
			return fmt.Errorf("%s and %s both hold the module %s; choose one", other, r.local.root, r.local.path())
		}
		roots[r.local.path()] = r.local.root
		for _, replace := range r.local.file.Replace {
			target := replace.New.Path
			if replace.New.Version == "" && !filepath.IsAbs(target) {
				target = filepath.Join(r.local.root, target)
			}
			err = errors.Join(err, file.AddReplace(replace.Old.Path, replace.Old.Version, target, replace.New.Version))
		}
	}
	for path, root := range roots {
		err = errors.Join(err, file.AddReplace(path, "", root, ""))
	}
	file.Cleanup()
	return err
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

func (w *workspace) write(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(w.path(name), content, 0o600)
}

// goCommand returns what a go command prints. Its error is Go's own message.
func (w *workspace) goCommand(arguments ...string) (string, error) {
	command := exec.CommandContext(w.ctx, "go", arguments...)
	command.Dir, command.Env = w.dir, w.env
	out, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		// Go names files from the folder that it runs in, which the user never sees.
		message := regexp.MustCompile(`(?m)^\.\.[/\\][^:\n]*`).ReplaceAllStringFunc(string(failed.Stderr), w.path)
		err = errors.New(strings.TrimSpace(message))
	}
	return strings.TrimSpace(string(out)), err
}
