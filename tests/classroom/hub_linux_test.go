package classroom

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

var students = flag.Int("students", 3, "how many users share the 30 kernels; each has a Jupyter server, which is slow to start")

// TestHub starts JupyterHub on loopback with the manual's configuration, and runs the tour in 30 kernels at once.
func TestHub(t *testing.T) {
	python := filepath.Join(filepath.Dir(testenv.Tool(t, "jupyterhub")), "python")
	cmd := jupyterenv.New(t).Command(python, "testdata/lesson.py", testenv.Root(t), fmt.Sprint(*students))
	t.Logf("%s", jupyterenv.Output(t, cmd))
}
