package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

//go:embed testdata/prelude.go
var prelude string

// A session is a tensorrepl that holds one input, and is driven through a pipe as by a user's cells.
type session struct {
	*process
	scratch  string
	defined  []*entry
	exported map[string]string // files, by the code of their values
}

func startSession(binary string, s setting, j job) *session {
	cells := &session{process: start(s.command(j.dtype, binary)), scratch: s.scratch, exported: map[string]string{}}
	cells.run(prelude + `x := ` + j.input.code + "\n" + `import "github.com/tensorrepl/tensorrepl/visual/display"`)
	return cells
}

func (s *session) run(code string) { s.seconds(code + "\nfmt.Println(0)") }

// define replaces the last case's operands, so that only what a case uses takes memory.
func (s *session) define(operands []*entry) {
	for _, operand := range s.defined {
		s.run(operand.name + " := 0")
	}
	for _, operand := range operands {
		s.run(operand.name + " := " + operand.code)
	}
	s.defined = operands
}

func (s *session) timer(code string) timer {
	return func(calls int) float64 {
		return s.seconds(fmt.Sprintf("{ start := time.Now(); for range %d { %s }; report(start) }", calls, code))
	}
}

// export returns an Arrow file with the value of some code.
func (s *session) export(code string) string {
	path := filepath.Join(s.scratch, "result.arrow")
	s.exportTo(path, code)
	return path
}

// exportOperand is export for a value that later cases may use too.
func (s *session) exportOperand(operand *entry) string {
	if s.exported[operand.code] == "" {
		s.exported[operand.code] = filepath.Join(s.scratch, fmt.Sprint("operand-", len(s.exported), ".arrow"))
		s.exportTo(s.exported[operand.code], operand.name)
	}
	return s.exported[operand.code]
}

func (s *session) exportTo(path, code string) {
	if s.run("export(" + code + ")"); s.err == nil {
		s.err = os.Rename(filepath.Join(s.scratch, "exported.arrow"), path)
	}
}
