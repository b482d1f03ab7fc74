package language_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

func TestConformance(t *testing.T) {
	data, err := os.ReadFile("../testdata/cells.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			Name  string
			Cells []struct {
				Code, Stdout string
				Error        bool
			}
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			n := newNotebook(t, engine.Options{})
			for _, cell := range c.Cells {
				if got := n.run(cell.Code); got.stdout != cell.Stdout || (got.failure != nil) != cell.Error {
					t.Fatalf("%s\ngave\n%s\nwant (error: %v)\n%s", cell.Code, got, cell.Error, cell.Stdout)
				}
			}
		})
	}
}
