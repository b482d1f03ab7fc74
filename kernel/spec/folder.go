package spec

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Place says where a kernel is installed.
type Place struct {
	Name   string
	Prefix string // empty for the user's own Jupyter folder
}

// Dir returns the kernel's folder.
func (p Place) Dir() (string, error) {
	name := strings.ToLower(p.Name) // as Jupyter does
	if !regexp.MustCompile(`^[a-z0-9_-][a-z0-9._-]*$`).MatchString(name) {
		return "", fmt.Errorf("%q cannot name a kernel: use ASCII letters, digits, - _ and . (but not first)", p.Name)
	}
	data, err := dataFolder(p.Prefix)
	return filepath.Join(data, "kernels", name), err
}

// dataFolder returns where Jupyter looks for kernels under a prefix, or with none for this user.
func dataFolder(prefix string) (string, error) {
	if prefix != "" {
		return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
	}
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	case "windows":
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}
