// Package jupyterenv gives a test a Jupyter of its own, with the kernel installed.
package jupyterenv

import (
	"bytes"
	_ "embed" // for the client
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

//go:embed run_cells.py
var runCells string

// Env keeps Jupyter's kernels, settings and connection files in a temporary folder.
type Env struct {
	t    testing.TB
	Vars []string // the whole environment for Jupyter's programs
	Dir  string   // their working directory; empty for the test's
}

// New runs "tensorrepl install" with the given flags.
func New(t testing.TB, installFlags ...string) *Env {
	t.Helper()
	return With(t, binary.Path(t), installFlags...)
}

// With is [New] for another tensorrepl than that of the working tree.
func With(t testing.TB, program string, installFlags ...string) *Env {
	t.Helper()
	dir := t.TempDir()
	e := &Env{t: t, Vars: append(os.Environ(),
		"JUPYTER_DATA_DIR="+filepath.Join(dir, "data"),
		"JUPYTER_PATH="+filepath.Join(dir, "data"), // ahead of any kernel in the Python environment
		"JUPYTER_CONFIG_DIR="+filepath.Join(dir, "config"),
		"JUPYTER_RUNTIME_DIR="+filepath.Join(dir, "runtime"),
		"IPYTHONDIR="+filepath.Join(dir, "ipython"),
		"PYTHONDONTWRITEBYTECODE=1",
	)}
	Output(t, e.Command(program, append([]string{"install"}, installFlags...)...))
	return e
}

// Command prepares a program on PATH, such as "jupyter-lab". It is killed when the test ends.
func (e *Env) Command(name string, args ...string) *exec.Cmd {
	e.t.Helper()
	cmd := exec.CommandContext(e.t.Context(), testenv.Tool(e.t, name), args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = e.Vars, e.Dir, 5*time.Second
	return cmd
}

// Python prepares the interpreter that Jupyter is installed in.
func (e *Env) Python(args ...string) *exec.Cmd {
	e.t.Helper()
	return e.Command(testenv.JupyterPython(e.t), args...)
}

// Output runs a command and returns its stdout. The test fails if the command does.
func Output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.200s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// Result is what one cell showed.
type Result struct {
	Text    string           // its streams and the plain text of its displays and result, in order
	Bundles []map[string]any // its displays and result, by MIME type
	Error   string           // the message of its failure, if any
}

// Run sends the cells to one new kernel through jupyter_client.
func (e *Env) Run(cells ...string) []Result {
	e.t.Helper()
	input, err := json.Marshal(cells)
	if err != nil {
		e.t.Fatal(err)
	}
	cmd := e.Python("-c", runCells)
	cmd.Stdin = bytes.NewReader(input)
	var results []Result
	if err := json.Unmarshal(Output(e.t, cmd), &results); err != nil {
		e.t.Fatal(err)
	}
	return results
}
