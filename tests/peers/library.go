package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed testdata/serve.go
var serve string

// buildLibrary compiles the cases into a program that uses the module as a plain Go library.
func (t *table) buildLibrary(folder string) (program string, err error) {
	var code strings.Builder
	code.WriteString("package main\n")
	for _, path := range []string{"ops", "ragged", "tensorio", "visual", "visual/display"} {
		fmt.Fprintf(&code, "import %q\n", "github.com/tensorrepl/tensorrepl/"+path)
	}
	code.WriteString("var inputs = map[string]func() T{\n")
	for _, input := range t.inputs {
		fmt.Fprintf(&code, "%q: func() T { return %s },\n", input.name, input.code)
	}
	code.WriteString("}\nvar cases = map[string]func(x T){\n")
	for _, c := range t.cases {
		fmt.Fprintf(&code, "%q: func(x T) {\n", c.name)
		for _, operand := range t.operandsOf(c, c.code, goCode) {
			fmt.Fprintf(&code, "%s := %s\n", operand.name, operand.code)
		}
		fmt.Fprintf(&code, "serve(func(calls int) { for range calls { %s } })\n},\n", c.code)
	}
	code.WriteString("}\n")

	var files []string
	for _, file := range [][2]string{{"serve.go", serve}, {"prelude.go", prelude}, {"cases.go", code.String()}} {
		files = append(files, filepath.Join(folder, file[0]))
		if err := os.WriteFile(files[len(files)-1], []byte(file[1]), 0o600); err != nil {
			return "", err
		}
	}
	return build(filepath.Join(folder, "library"), files...)
}

func build(program string, sources ...string) (string, error) {
	if out, err := exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", program}, sources...)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return program, nil
}

// compiledTimer times the case that the program of buildLibrary was last told.
func compiledTimer(library *process) timer {
	return func(calls int) float64 { return library.seconds(fmt.Sprint(calls)) }
}
