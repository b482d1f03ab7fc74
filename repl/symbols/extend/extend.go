// Package extend makes a tensorrepl with a user's packages compiled in.
//
// Every binary carries its own source, so the result is the same program however the first was installed. The source
// goes to a temporary folder, and a copy of the command gains one generated package, which holds the symbols. Nothing
// else changes, so after an edit Go compiles only the user's packages and links.
//
// It is not for other programs to import: its names may change in any release.
package extend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

// Options say what to build.
type Options struct {
	With     []string // each PACKAGE, PACKAGE@VERSION, PACKAGE=DIR or ./DIR
	Output   string   // a file or a folder; empty for the working folder
	Version  string   // of this binary, and so of the new one
	Progress io.Writer
}

// Result describes a new binary.
type Result struct {
	Path    string
	Name    string   // of its kernel
	Generic []string // the exported functions and types that have type parameters, as pkg.Name
}

// Build makes the binary, with the go command on PATH.
func Build(ctx context.Context, o Options) (result Result, err error) {
	requests, err := parseRequests(o.With)
	if err != nil {
		return result, err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return result, errors.New("build needs Go, and there is no go command on PATH; install it from https://go.dev/dl")
	}
	w := workspace{ctx: ctx}
	if w.dir, err = os.MkdirTemp("", "tensorrepl-build-"); err != nil {
		return result, err
	}
	defer os.RemoveAll(w.dir)
	if err := w.unpack(requests); err != nil {
		return result, err
	}

	fmt.Fprintln(o.Progress, "Compiling", strings.Join(paths(requests), ", "))
	if err := w.compile(requests); err != nil {
		return result, err
	}
	fmt.Fprintln(o.Progress, "Building tensorrepl around that; the first time can take a minute or two")
	if result, err = w.generate(requests, o.Version); err != nil {
		return result, err
	}
	if result.Path, err = w.destination(o.Output, result.Name); err != nil {
		return result, err
	}
	_, err = w.goCommand("build", "-o", result.Path, "./"+commandFolder)
	return result, err
}

func parseRequests(with []string) (requests []request, err error) {
	for _, text := range with {
		r, err := parseRequest(text)
		switch {
		case err != nil:
		case slices.Contains(paths(requests), r.path):
			err = fmt.Errorf("%s is named twice", r.path)
		case isShipped(r.path) && r.String() == r.path:
			err = errors.New("every tensorrepl has that package; just import it")
		}
		if err != nil {
			return nil, fmt.Errorf("--with %s: %w", symbols.ShellWord(text), err)
		}
		requests = append(requests, r)
	}
	return requests, nil
}

func paths(requests []request) (all []string) {
	for _, r := range requests {
		all = append(all, r.path)
	}
	return all
}

// compile fetches and compiles the user's packages alone, so that a mistake in one shows early and in Go's own words.
func (w *workspace) compile(requests []request) error {
	get := []string{"get"}
	for _, r := range requests {
		if r.version != "" {
			get = append(get, r.String())
		}
	}
	if len(get) > 1 {
		if _, err := w.goCommand(get...); err != nil {
			return fmt.Errorf("Go could not fetch that version:\n%w", err) //nolint:staticcheck // a name
		}
	}
	_, err := w.goCommand(append([]string{"build", "-o", os.DevNull}, paths(requests)...)...)
	if err != nil && regexp.MustCompile(`cannot find module providing|is not in std`).MatchString(err.Error()) {
		return fmt.Errorf("%w\nFor a package in a folder of yours, use --with PACKAGE=DIR", err)
	}
	return err
}

// destination returns the absolute path of the new binary.
func (w *workspace) destination(output, name string) (string, error) {
	output = cmp.Or(output, ".")
	if info, err := os.Stat(output); err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1]) {
		suffix, err := w.goCommand("env", "GOEXE")
		if err != nil {
			return "", err
		}
		output = filepath.Join(output, name+suffix)
	}
	return filepath.Abs(output)
}
