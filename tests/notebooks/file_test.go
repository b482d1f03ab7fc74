package notebooks

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

// notebook holds the parts of nbformat that the course uses, in the order in which Jupyter writes them.
type notebook struct {
	Cells    []*cell        `json:"cells"`
	Metadata map[string]any `json:"metadata"`
	Major    int            `json:"nbformat"`
	Minor    int            `json:"nbformat_minor"`
}

type cell struct {
	Type     string          `json:"cell_type"`
	Count    json.RawMessage `json:"execution_count,omitempty"`
	ID       string          `json:"id"`
	Metadata struct {
		Tags []string `json:"tags,omitempty"`
	} `json:"metadata"`
	Outputs []map[string]any `json:"outputs,omitzero"`
	Source  lines            `json:"source"`
}

type lines []string

func (l lines) String() string { return strings.Join(l, "") }

func joined(parts any) (text string) {
	list, _ := parts.([]any)
	for _, part := range list {
		text += part.(string)
	}
	return text
}

func (c *cell) tagged(tag string) bool { return slices.Contains(c.Metadata.Tags, tag) }

// shown returns the cell's outputs as plain text.
func (c *cell) shown() (text string) {
	for _, output := range c.Outputs {
		data, _ := output["data"].(map[string]any)
		text += joined(output["text"]) + joined(data["text/plain"]) + joined(output["traceback"]) + "\n"
	}
	return text
}

// removeScripts leaves each chart as its static picture, which is all that a code host would show.
func (nb *notebook) removeScripts() {
	script := regexp.MustCompile(`(?s)<script>.*?</script>`)
	for _, c := range nb.Cells {
		for _, output := range c.Outputs {
			if data, _ := output["data"].(map[string]any); data["text/html"] != nil {
				data["text/html"] = []any{script.ReplaceAllString(joined(data["text/html"]), "")}
			}
		}
	}
}

func (nb *notebook) run(t *testing.T, environment ...string) *notebook {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.ipynb")
	nb.write(t, path)
	command := exec.CommandContext(t.Context(), binary.Path(t), "run", path, "--output", path)
	command.Env = append(os.Environ(), environment...)
	jupyterenv.Output(t, command)
	return read(t, path)
}

func read(t *testing.T, path string) (nb *notebook) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &nb)
	}
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

func (nb *notebook) write(t *testing.T, path string) {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(nb)
	if err == nil {
		err = os.WriteFile(path, text.Bytes(), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
