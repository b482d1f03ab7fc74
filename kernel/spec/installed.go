package spec

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
)

// Why a folder is not that of a tensorrepl kernel.
var (
	ErrAbsent  = errors.New("no kernel is installed")
	errForeign = errors.New("another program's kernel is installed")
)

// Kernel is an installed kernel.
type Kernel struct {
	Dir     string
	Program string
	Device  string // empty for the default
	ECharts string // empty for none
}

// Read returns the kernel that is installed in a folder.
func Read(dir string) (Kernel, error) {
	path := filepath.Join(dir, "kernel.json")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Kernel{}, fmt.Errorf("%w in %s", ErrAbsent, dir)
	}
	if err != nil {
		return Kernel{}, err
	}
	var spec file
	if err := json.Unmarshal(text, &spec); err != nil {
		return Kernel{}, fmt.Errorf("%s: %w", path, err)
	}
	at := slices.Index(spec.Argv, subcommand) // an administrator may have put a wrapper in front
	if spec.Language != content.Language || at < 1 || !slices.Contains(spec.Argv[at:], connectionFile) {
		return Kernel{}, fmt.Errorf("%w in %s", errForeign, dir)
	}
	k := Kernel{Dir: dir, Program: spec.Argv[at-1], ECharts: strings.ReplaceAll(spec.Env[echartsVariable], "$$", "$")}
	if i := slices.Index(spec.Argv, deviceFlag); i >= 0 && i+1 < len(spec.Argv) {
		k.Device = spec.Argv[i+1]
	}
	return k, nil
}

// Version returns what the kernel's program says to --version.
func (k Kernel) Version(ctx context.Context) (string, error) {
	return output(exec.CommandContext(ctx, k.Program, "--version"))
}

// Known returns the tensorrepl kernels that a jupyter program offers. Only it knows all the places in which it looks.
func Known(ctx context.Context, jupyter string) ([]Kernel, error) {
	text, err := output(exec.CommandContext(ctx, jupyter, "kernelspec", "list", "--json"))
	if err != nil {
		return nil, err
	}
	var list struct {
		Specs map[string]struct {
			Dir string `json:"resource_dir"`
		} `json:"kernelspecs"`
	}
	if err := json.Unmarshal([]byte(text), &list); err != nil {
		return nil, fmt.Errorf("%s kernelspec list: %w", jupyter, err)
	}
	var kernels []Kernel
	for _, name := range slices.Sorted(maps.Keys(list.Specs)) {
		if k, err := Read(list.Specs[name].Dir); err == nil {
			kernels = append(kernels, k)
		}
	}
	return kernels, nil
}
