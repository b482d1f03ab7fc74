// Package mainjob runs the product's main job on real data, through both front ends: load, print, rank,
// reorder, restore, gather, branch, take last instances and chart.
package mainjob

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

// InTheTerminal pipes the job to a program, in an empty folder.
func InTheTerminal(t *testing.T, program string) {
	for _, f := range columns {
		t.Run(f.name, func(t *testing.T) {
			const separator = "-- end of cell --"
			dir := t.TempDir()
			steps := f.steps(t, dir)
			var input strings.Builder
			for _, s := range steps {
				fmt.Fprintf(&input, "%s\nfmt.Println(%q)\n", s.code, separator)
			}
			cmd := exec.CommandContext(t.Context(), program)
			cmd.Dir, cmd.Stdin = dir, strings.NewReader(input.String())
			texts := strings.Split(string(jupyterenv.Output(t, cmd)), separator+"\n")
			if len(texts) != len(steps)+1 {
				t.Fatalf("%d cells gave:\n%s", len(steps), strings.Join(texts, separator+"\n"))
			}
			for i, s := range steps {
				s.check(t, texts[i])
			}
			f.checkSaved(t, dir)
		})
	}
}

// InTheKernel installs a program as a kernel, and sends it the job, in an empty folder.
func InTheKernel(t *testing.T, program string) {
	for _, f := range columns {
		t.Run(f.name, func(t *testing.T) {
			dir := t.TempDir()
			steps := f.steps(t, dir)
			var cells []string
			for _, s := range steps {
				cells = append(cells, s.code)
			}
			jupyter := jupyterenv.With(t, program)
			jupyter.Dir = dir
			for i, result := range jupyter.Run(cells...) {
				s := steps[i]
				if result.Error != "" {
					t.Fatalf("%s: %s", s.code, result.Error)
				}
				s.check(t, result.Text)
				if s.has == nil {
					continue
				}
				want := "<table"
				if s.chart {
					want = `src="data:image/svg+xml`
				}
				if len(result.Bundles) != 1 || !strings.Contains(fmt.Sprint(result.Bundles[0]["text/html"]), want) {
					t.Errorf("%s: its result has no HTML with %s", s.code, want)
				}
			}
			f.checkSaved(t, dir)
		})
	}
}
