// Package jupyter tests the built program against Jupyter's own clients.
package jupyter

import (
	"fmt"
	"testing"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

// TestClients runs the unittest modules in testdata, which drive the kernel as Python's users do.
func TestClients(t *testing.T) {
	for _, module := range []string{"conformance", "lifecycle", "peers", "tools"} {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			env := jupyterenv.New(t)
			env.Vars = append(env.Vars, "TENSORREPL="+binary.Path(t))
			cmd := env.Python("-m", "unittest", "--verbose", "test_"+module)
			cmd.Dir = "testdata"
			out, err := cmd.CombinedOutput()
			if t.Logf("%s", out); err != nil {
				t.Error(err)
			}
		})
	}
}

// BenchmarkBesideIPykernel prints a table. Run it once: go test ./tests/jupyter -run '^$' -bench . -benchtime 1x
func BenchmarkBesideIPykernel(b *testing.B) {
	env := jupyterenv.New(b)
	for b.Loop() {
		fmt.Printf("%s", jupyterenv.Output(b, env.Python("testdata/benchmark.py")))
	}
}
