package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func mustTable(t *testing.T) *table {
	t.Helper()
	table, err := readTable()
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// TestEveryJobRuns runs our side of the benchmark once, on inputs of a thousandth of the size.
func TestEveryJobRuns(t *testing.T) {
	table := mustTable(t)
	for _, jobs := range byInput(table.spread(false)) {
		t.Run(jobs[0].inputName(), func(t *testing.T) {
			s := setting{seed: 1, scale: 0.001, scratch: t.TempDir()}
			if strings.Contains(jobs[0].input.code, "load(") {
				s.data = testenv.Shared(t, "data")
			}
			cells := startSession(binary.Path(t), s, jobs[0])
			defer cells.close()
			for _, j := range jobs {
				cells.define(table.sessionOperands(j, true))
				if cells.timer(j.of.code)(1); cells.err != nil {
					t.Fatalf("%s: %v", j.of.name, cells.err)
				}
			}
		})
	}
}

// TestEveryOpIsInATimedFamily takes each row of the tables in docs/ops.md for a family.
func TestEveryOpIsInATimedFamily(t *testing.T) {
	var timed strings.Builder
	for _, j := range mustTable(t).spread(false) {
		timed.WriteString(j.of.code)
	}
	manual, err := os.ReadFile("../../docs/ops.md")
	if err != nil {
		t.Fatal(err)
	}
	var covered []string
	for _, row := range regexp.MustCompile("(?m)^\\| (`[A-Z][^|]*)\\|").FindAllStringSubmatch(string(manual), -1) {
		family := regexp.MustCompile(`\w+`).FindAllString(row[1], -1)
		if slices.ContainsFunc(family, func(op string) bool { return strings.Contains(timed.String(), "ops."+op+"(") }) {
			covered = append(covered, family...)
		}
	}

	sources, _ := filepath.Glob("../../ops/*.go")
	for _, path := range slices.DeleteFunc(sources, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.IsExported() && !slices.Contains(covered, f.Name.Name) {
				t.Errorf("ops.%s is in no row of docs/ops.md that has a case in cases.txt", f.Name.Name)
			}
		}
	}
}
