package files_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func TestShowAndDiff(t *testing.T) {
	program, folder := binary.Path(t), t.TempDir()
	for name, text := range map[string]string{
		"a.csv": "k;v\nx;1,5\nx;2\ny;3\n", "same.jsonl": `{"k":"x","v":1.5}` + "\n" + `{"k":"x","v":2}` + "\n" + `{"k":"y","v":3}`,
		"other.csv": "k,v\nx,1.5\nx,7\ny,3\n", "latin.txt": "caf\xe9 \x1b[2J",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, last := range map[string]int{"one.pb": 1, "two.pb": 2} {
		if err := tensorio.SaveList(filepath.Join(folder, name), ragged.NewList(ragged.Int64, nil, nil, ragged.Of([]int{0, last}))); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		arguments string
		status    int
		want      string
	}{
		{"show a.csv --group-by k --columns v", 0, "2 × var × {v: float64}"},
		{"show one.pb", 0, "unset"},
		{"show latin.txt", 1, "latin.txt:1: the byte 0xE9"},
		{"show latin.txt --encoding latin1", 0, `\x1b[2J`},
		{"diff a.csv same.jsonl", 0, ""},
		{"diff a.csv other.csv", 1, "[1].v: a is 2, b is 7"},
		{"diff one.pb one.pb", 0, ""},
		{"diff one.pb two.pb", 1, "item 1: [1]: a is 1, b is 2"},
		{"diff one.pb a.csv", 1, "a is a list, b is a tensor"},
		{"diff a.csv none.csv", 2, "none.csv"},
		{"diff a.csv", 2, "takes two files"},
		{"diff a.csv a.csv --wrong", 2, "unknown flag"},
	} {
		command := exec.Command(program, strings.Fields(c.arguments)...)
		command.Dir = folder
		out, _ := command.CombinedOutput()
		if status := command.ProcessState.ExitCode(); status != c.status || !strings.Contains(string(out), c.want) || c.want == "" && len(out) > 0 {
			t.Errorf("%s: got status %d and\n%s\nwant %d and %q", c.arguments, status, out, c.status, c.want)
		}
	}
}
