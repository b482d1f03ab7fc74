// Package spec registers the kernel with Jupyter.
//
// It is not for other programs to import: its names may change in any release.
package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
)

// DefaultName is the kernel's name unless another is chosen.
const DefaultName = content.KernelName

// The parts of kernel.json that are written and read back.
const (
	subcommand      = "kernel"
	connectionFile  = "{connection_file}"
	deviceFlag      = "--device"
	echartsVariable = "TENSORREPL_ECHARTS"
)

// Options say what to install, and where.
type Options struct {
	Place
	Program string // the tensorrepl binary that Jupyter is to start
	Device  string // empty for the default
	ECharts string // a copy of echarts.min.js, or empty
}

// file is kernel.json.
type file struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Protocol      string            `json:"kernel_protocol_version"`
	Env           map[string]string `json:"env,omitempty"`
}

// Install writes the kernel's folder and returns its path. kernel.json comes last,
// so that a failure leaves no kernel that cannot start.
func Install(o Options) (string, error) {
	dir, err := o.Dir()
	if err != nil {
		return "", err
	}
	if _, err := Read(dir); errors.Is(err, errForeign) {
		return "", fmt.Errorf("%w; choose another --name", err)
	}
	spec := file{
		Argv:          []string{o.Program, subcommand, connectionFile},
		DisplayName:   content.DisplayName(filepath.Base(dir)),
		Language:      content.Language,
		InterruptMode: "message", // which also works on Windows
		Protocol:      content.ProtocolVersion,
	}
	if o.Device != "" {
		spec.Argv = append(spec.Argv, deviceFlag, o.Device)
	}
	if o.ECharts != "" {
		copied := filepath.Join(dir, "echarts.min.js")
		if err := copyFile(copied, o.ECharts, 0o644); err != nil {
			return "", err
		}
		spec.Env = map[string]string{echartsVariable: strings.ReplaceAll(copied, "$", "$$")} // Jupyter expands $NAME
	}
	if isTemporary(o.Program) {
		spec.Argv[0] = filepath.Join(dir, filepath.Base(o.Program))
		if err := copyFile(spec.Argv[0], o.Program, 0o755); err != nil {
			return "", err
		}
	}
	if err := writeLogos(dir); err != nil {
		return "", err
	}
	text, err := json.MarshalIndent(spec, "", " ")
	if err != nil {
		return "", err
	}
	return dir, writeFile(filepath.Join(dir, "kernel.json"), append(text, '\n'), 0o644)
}

// Uninstall removes a kernel's folder and returns its path. It leaves another program's kernel alone.
func Uninstall(p Place) (string, error) {
	dir, err := p.Dir()
	if err != nil {
		return "", err
	}
	if _, err := Read(dir); err != nil {
		return "", err
	}
	return dir, os.RemoveAll(dir)
}

// isTemporary reports whether a program is one that "go run" made, in its work folder or in the build cache.
func isTemporary(program string) bool {
	return regexp.MustCompile(`/go-build\d+/b\d+/exe/[^/]+$|/[0-9a-f]{64}-d/[^/]+$`).MatchString(filepath.ToSlash(program))
}

func copyFile(to, from string, mode os.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, mode)
}

func writeFile(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, data, mode)
}
