//go:build unix

package release

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
	"github.com/tensorrepl/tensorrepl/tests/mainjob"
)

func TestArchive(t *testing.T) {
	if _, err := os.Stat(filepath.Join(run(t, "", nil, "go", "env", "GOROOT"), "LICENSE")); err != nil {
		testenv.Missing(t, "a Go that has its LICENSE in GOROOT")
	}
	name := fmt.Sprintf("tensorrepl_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
	build := func(env ...string) (dist string, archive []byte) {
		dist, checkout := t.TempDir(), repository(t)
		run(t, checkout, env, "go", "run", "./cmd/release", "-o", dist, runtime.GOOS+"/"+runtime.GOARCH)
		remove(t, checkout)
		return dist, read(t, dist, name+".tar.gz")
	}
	dist, archive := build()
	if _, again := build("TZ=Asia/Tokyo"); !bytes.Equal(archive, again) {
		t.Error("the same commit gave another archive in another folder")
	}
	if got, want := string(read(t, dist, "SHA256SUMS")), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name); got != want {
		t.Errorf("SHA256SUMS is %q, want %q", got, want)
	}

	run(t, dist, nil, "tar", "xzf", name+".tar.gz")
	folder := filepath.Join(dist, name)
	t.Run("licences", func(t *testing.T) { checkLicences(t, folder) })
	t.Run("Go's docs", func(t *testing.T) {
		cmd := exec.Command(filepath.Join(folder, "tensorrepl"))
		cmd.Env, cmd.Stdin = append(os.Environ(), "GOROOT="), strings.NewReader("?strings.Fields\n")
		if out := jupyterenv.Output(t, cmd); !bytes.Contains(out, []byte("white space")) {
			t.Errorf("with Go on PATH, its docs were not found:\n%s", out)
		}
	})
	useWithoutGo(t, filepath.Join(folder, "tensorrepl"))
}

// checkLicences goes by the binary's own list of modules.
func checkLicences(t *testing.T, folder string) {
	info, err := buildinfo.ReadFile(filepath.Join(folder, "tensorrepl"))
	if err != nil {
		t.Fatal(err)
	}
	list := string(read(t, folder, "third-party/README.txt"))
	for _, m := range info.Deps {
		found, _ := filepath.Glob(filepath.Join(folder, "third-party", m.Path, "[Ll][Ii][Cc]*"))
		if found == nil || !strings.Contains(list, m.Path+" "+m.Version+"\n") {
			t.Errorf("%s is linked, but is not listed or has no licence", m.Path)
		}
	}
	for name, phrase := range map[string]string{
		"LICENSE":                   "Apache License",
		"third-party/README.txt":    "FreeType Team",
		"third-party/go/LICENSE":    "The Go Authors",
		"third-party/nvidia/NOTICE": "Norbert Juffa",
		"third-party/codeberg.org/go-fonts/liberation/LICENSE-SIL":                   "SIL OPEN FONT LICENSE",
		"third-party/github.com/apache/arrow-go/v18/NOTICE.txt":                      "Apache Arrow",
		"third-party/github.com/golang/freetype/licenses/ftl.txt":                    "FreeType Project",
		"third-party/github.com/klauspost/compress/zstd/internal/xxhash/LICENSE.txt": "Caleb Spare",
		"third-party/golang.org/x/image/font/gofont/ttfs/README":                     "Bigelow & Holmes",
	} {
		if !bytes.Contains(read(t, folder, name), []byte(phrase)) {
			t.Errorf("%s lacks %q", name, phrase)
		}
	}
}

func TestGoInstall(t *testing.T) {
	checkout, bin, modules := repository(t), t.TempDir(), t.TempDir()
	run(t, checkout, nil, "go", "mod", "download")
	run(t, bin, []string{
		"GOBIN=" + bin, "CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw", // as for an archive, whose build cache then serves
		// The module comes from the local repository and the rest from this machine's cache, which stays as it is.
		"GONOPROXY=" + module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + checkout + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GOPROXY=file://" + run(t, "", nil, "go", "env", "GOMODCACHE") + "/cache/download", "GOSUMDB=off", "GOMODCACHE=" + modules,
	}, "go", "install", module+"/cmd/tensorrepl@latest")
	remove(t, checkout)
	remove(t, modules)
	useWithoutGo(t, filepath.Join(bin, "tensorrepl"))
}

func TestInstallThroughGoRun(t *testing.T) {
	data, temporary := t.TempDir(), t.TempDir()
	run(t, testenv.Root(t), []string{"JUPYTER_DATA_DIR=" + data, "GOTMPDIR=" + temporary}, "go", "run", "./cmd/tensorrepl", "install")
	remove(t, temporary)
	kept := filepath.Join(data, "kernels", "tensorrepl", "tensorrepl")
	if spec := read(t, filepath.Dir(kept), "kernel.json"); !bytes.Contains(spec, []byte(kept)) {
		t.Errorf("the kernel does not start %s:\n%s", kept, spec)
	}
	run(t, data, nil, kept, "--version")
}

// useWithoutGo leaves only Jupyter on PATH for the rest of the test.
func useWithoutGo(t *testing.T, program string) {
	path := t.TempDir()
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		for _, name := range []string{"jupyter", "jupyter-kernelspec", "python"} {
			script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", filepath.Join(filepath.Dir(jupyter), name))
			if err := os.WriteFile(filepath.Join(path, name), []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Setenv("PATH", path)
	t.Setenv("GOROOT", "")

	if got := run(t, path, nil, program, "--version"); got != "tensorrepl version "+version {
		t.Errorf("--version says %s", got)
	}
	t.Run("terminal", func(t *testing.T) { mainjob.InTheTerminal(t, program) })
	t.Run("kernel", func(t *testing.T) { mainjob.InTheKernel(t, program) })
	t.Run("doctor", func(t *testing.T) {
		testenv.Tool(t, "jupyter")
		jupyter := jupyterenv.With(t, program, "--name", "class")
		if out := jupyterenv.Output(t, jupyter.Command(program, "doctor")); !bytes.Contains(out, []byte("/class starts "+program)) {
			t.Errorf("doctor does not find the kernel:\n%s", out)
		}
	})
}
