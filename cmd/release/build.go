package main

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const mainPackage = "./cmd/tensorrepl"

// target is what one archive is built for.
type target struct {
	system, arch string
	draft        bool
}

func (t target) program() string {
	if t.system == "windows" {
		return "tensorrepl.exe"
	}
	return "tensorrepl"
}

// goCommand returns what the go command prints. It overrides the caller's settings that would change the result.
func (t target) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.arch, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

func (t target) build() ([]byte, error) {
	dir, err := os.MkdirTemp("", "tensorrepl-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, t.program())
	args := []string{"build", "-buildvcs=true", "-ldflags=-s -w", "-o", path}
	if t.draft {
		args = append(args, "-gcflags=all=-N -l -dwarf=false")
	}
	if _, err := t.goCommand(append(args, mainPackage)...); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// origin returns the version that a program reports, and the time of its commit.
func origin(program []byte) (version string, committed time.Time, err error) {
	info, err := buildinfo.Read(bytes.NewReader(program))
	if err != nil {
		return "", time.Time{}, err
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			committed, err = time.Parse(time.RFC3339, setting.Value)
			return info.Main.Version, committed, err
		}
	}
	return "", time.Time{}, errors.New("the version comes from git, and this folder is not a clone")
}
