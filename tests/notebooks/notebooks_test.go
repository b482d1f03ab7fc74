// Package notebooks runs the notebooks that the project ships.
package notebooks

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

var update = flag.Bool("update", false, "store the outputs of this run in the notebooks")

const largestNotebook = 100_000 // bytes

func TestStoredOutputsAreThoseOfARun(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "notebooks", "*.ipynb"))
	if len(paths) == 0 {
		t.Fatal("no notebooks")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			output := filepath.Join(t.TempDir(), "output.ipynb")
			jupyterenv.Output(t, exec.CommandContext(t.Context(), binary.Path(t), "run", path, "--output", output))
			run := read(t, output)
			removeScripts(run)
			if *update {
				write(t, path, run)
			}
			stored := read(t, path)["cells"].([]any)
			for i, cell := range run["cells"].([]any) {
				if !reflect.DeepEqual(cell, stored[i]) {
					t.Errorf("cell %d now gives other outputs; run with -update and review the change:\n%.600v", i+1, cell)
				}
			}
			if file, err := os.Stat(path); err != nil || file.Size() > largestNotebook {
				t.Errorf("want a file of at most %d bytes (%v)", largestNotebook, err)
			}
		})
	}
}

// removeScripts leaves each chart as its static picture, which is all that a code host would show.
func removeScripts(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			removeScripts(child)
		}
	case map[string]any:
		if lines, ok := node["text/html"].([]any); ok {
			var html strings.Builder
			for _, line := range lines {
				html.WriteString(line.(string))
			}
			node["text/html"] = []any{regexp.MustCompile(`(?s)<script>.*?</script>`).ReplaceAllString(html.String(), "")}
		}
		for _, child := range node {
			removeScripts(child)
		}
	}
}

func read(t *testing.T, path string) (notebook map[string]any) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &notebook)
	}
	if err != nil {
		t.Fatal(err)
	}
	return notebook
}

func write(t *testing.T, path string, notebook map[string]any) {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(notebook)
	if err == nil {
		err = os.WriteFile(path, text.Bytes(), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
