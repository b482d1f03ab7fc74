// Package notebooks runs the course.
package notebooks

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

var update = flag.Bool("update", false, "store the outputs of this run in the notebooks")

const (
	largestNotebook = 100_000 // bytes

	exerciseTag = "exercise" // on a cell that ends in a visual.Check
	variesTag   = "varies"   // on a cell that shows times, devices, or floats that processors round differently
	checkCall   = "visual.Check("
)

func eachNotebook(t *testing.T, test func(t *testing.T, path string)) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "notebooks", "*.ipynb"))
	if len(paths) == 0 {
		t.Fatal("no notebooks")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}

func TestStoredOutputsAreThoseOfARun(t *testing.T) {
	eachNotebook(t, func(t *testing.T, path string) {
		fresh := read(t, path).run(t)
		fresh.removeScripts()
		if *update {
			fresh.write(t, path)
		}
		for i, stored := range read(t, path).Cells {
			now := fresh.Cells[i]
			if len(now.Outputs) != len(stored.Outputs) || !now.tagged(variesTag) && !reflect.DeepEqual(now, stored) {
				t.Errorf("cell %d now gives other outputs; run with -update and review the change:\n%.600s", i+1, now.shown())
			}
			if now.tagged(exerciseTag) && !strings.Contains(now.shown(), "✗ Not yet") {
				t.Errorf("cell %d needs no solving:\n%s", i+1, now.shown())
			}
		}
		if file, err := os.Stat(path); err != nil || file.Size() > largestNotebook {
			t.Errorf("want a file of at most %d bytes (%v)", largestNotebook, err)
		}
	})
}

// solve puts each solution in the place of all that comes before the check in the last exercise,
// runs the notebook, and returns what it showed.
func solve(t *testing.T, path string, environment ...string) (shown string) {
	nb := read(t, path)
	var exercise *cell
	for _, c := range nb.Cells {
		if c.tagged(exerciseTag) {
			exercise = c
		}
		if block, ok := strings.CutPrefix(c.Source.String(), "<details><summary>Solution</summary>\n\n```go\n"); ok {
			solution, _, _ := strings.Cut(block, "```")
			_, check, _ := strings.Cut(exercise.Source.String(), checkCall)
			exercise.Source = lines{solution, checkCall, check}
		}
	}
	if exercise == nil {
		t.Error("there is no exercise")
	}
	for i, c := range nb.run(t, environment...).Cells {
		if shown += c.shown(); c.tagged(exerciseTag) && !strings.Contains(c.shown(), "✓ Right") {
			t.Errorf("cell %d is not solved:\n%s", i+1, c.shown())
		}
	}
	return shown
}

func TestSolutionsPassTheirChecksWithoutAGPU(t *testing.T) {
	eachNotebook(t, func(t *testing.T, path string) {
		shown := solve(t, path, "CUDA_VISIBLE_DEVICES=", "OCL_ICD_VENDORS="+t.TempDir())
		if runtime.GOOS == "linux" && strings.Contains(path, "devices") && !strings.Contains(shown, "using cpu") {
			t.Errorf("a GPU was found:\n%s", shown)
		}
	})
}

func TestDevicesNotebookOnOpenCL(t *testing.T) {
	const pocl = "/etc/OpenCL/vendors/pocl.icd"
	if _, err := os.Stat(pocl); err != nil {
		testenv.Missing(t, "PoCL, which .ci/gpu-tools installs")
	}
	shown := solve(t, filepath.Join(testenv.Root(t), "notebooks", "09-devices.ipynb"), "CUDA_VISIBLE_DEVICES=", "OCL_ICD_VENDORS="+pocl)
	if !strings.Contains(shown, "float32 · opencl:0") {
		t.Errorf("nothing ran on OpenCL:\n%s", shown)
	}
}
