package spec

import (
	"cmp"
	_ "embed" // for the translator
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed tensorrepl_papermill.py
var translator string

// SysPrefix returns the prefix of the Python environment that is first on PATH.
func SysPrefix() (string, error) { return askPython("import sys; print(sys.prefix)") }

// InstallPapermill teaches papermill to write parameters in Go, and returns the folder that it changed.
// papermill knows a fixed set of languages, and learns more only from a package installed beside it.
func InstallPapermill() (string, error) {
	site, err := askPython("import papermill, sysconfig; print(sysconfig.get_path('purelib'))")
	if err != nil {
		return "", err
	}
	const module, info = "tensorrepl_papermill.py", "tensorrepl_papermill-1.dist-info/"
	files := [][2]string{
		{module, translator},
		{info + "METADATA", "Metadata-Version: 2.1\nName: tensorrepl-papermill\nVersion: 1\n"},
		{info + "entry_points.txt", "[papermill.engine]\ntensorrepl = tensorrepl_papermill:NBClientEngine\n"},
	}
	record := info + "RECORD,,\n" // the list by which pip can uninstall it
	for _, f := range files {
		record += f[0] + ",,\n"
	}
	for _, f := range append(files, [2]string{info + "RECORD", record}) {
		if err := writeFile(filepath.Join(site, f[0]), []byte(f[1]), 0o644); err != nil {
			return "", err
		}
	}
	return site, nil
}

func askPython(script string) (string, error) {
	python, err := exec.LookPath("python") // the name that every environment has, on every system
	if err != nil {
		python = "python3"
	}
	// The empty entry of sys.path would import files that lie in the working directory.
	out, err := output(exec.Command(python, "-X", "utf8", "-c", "import sys; sys.path[:] = filter(None, sys.path); "+script))
	if err != nil {
		return "", fmt.Errorf("%w; activate Jupyter's environment first", err)
	}
	return out, nil
}

// output returns what a command prints. Its error has the last line of stderr, where Python gives the cause.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.Error())
		return "", fmt.Errorf("%s: %s", cmd.Path, complaint[strings.LastIndexByte(complaint, '\n')+1:])
	}
	return strings.TrimSpace(string(out)), err
}
