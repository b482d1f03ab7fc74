package language_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

var update = flag.Bool("update", false, "rewrite the transcripts with what the cells show now")

// TestTranscripts runs each section of each file in testdata in a fresh engine.
// A cell starts with ">>> " and goes on with "... ", and what it shows follows it.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, section := range archive.Files {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+section.Name, func(t *testing.T) {
				got := replay(newNotebook(t, engine.Options{}), string(section.Data))
				if archive.Files[i].Data = []byte(got); got != string(section.Data) && !*update {
					t.Errorf("got\n%s\nwant\n%s", got, section.Data)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func replay(n *notebook, transcript string) (result string) {
	for _, entry := range strings.Split("\n"+transcript, "\n>>> ")[1:] {
		var lines []string
		for i, line := range strings.Split(entry, "\n") {
			code, continued := strings.CutPrefix(line, "... ")
			if i > 0 && !continued {
				break
			}
			lines = append(lines, code)
		}
		result += ">>> " + strings.Join(lines, "\n... ") + "\n" + n.run(strings.Join(lines, "\n")).String()
	}
	return result
}
