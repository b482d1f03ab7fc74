// Command gen writes the kernels of package avx into the current folder.
//
// A kernel is a Go function that emits instructions on virtual registers, which avo then allocates. It is
// run once for each tier, and the two bodies share a symbol that starts by choosing between them. The files
// vectors.go, masks.go, lanes.go and verdicts.go hide how the tiers' instructions differ.
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// families gives each assembly file the function that describes its kernels.
var families = []struct {
	name     string
	describe func()
}{
	{"move", moveKernels},
	{"take", takeKernels},
	{"progress", progressKernels},
	{"scatter", scatterKernels},
	{"sort", sortKernels},
	{"text", textKernels},
	{"search", searchKernels},
	{"map", mapKernels},
	{"cast", castKernels},
	{"random", randomKernels},
	{"spread", spreadKernels},
	{"fold", foldKernels},
	{"matmul", matMulKernels},
}

func main() {
	log.SetFlags(0)
	for name, text := range generate() {
		if err := os.WriteFile(name, text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// declarations is the Go side of the kernels, for amd64 and for the processors that never call them.
var declarations struct{ amd64, other strings.Builder }

const imports = `import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

`

// generate returns the files by name.
func generate() map[string][]byte {
	config, files := printer.Config{Name: "gen"}, map[string][]byte{}
	for _, family := range families {
		file, constants = ir.NewFile(), newPool()
		family.describe()
		file.AddSection(constants.global)
		check(pass.Compile.Execute(file))
		for _, function := range file.Functions() {
			checkAVX2Registers(function)
		}
		files[family.name+"_amd64.s"] = must(printer.NewGoAsm(config).Print(file))
	}
	goFile := func(constraint string, body fmt.Stringer) []byte {
		return must(format.Source(fmt.Appendf(nil, "// %s\n\n%spackage avx\n\n%s%s", config.GeneratedWarning(), constraint, imports, body)))
	}
	files["kernels_amd64.go"] = goFile("", &declarations.amd64)
	files["kernels_other.go"] = goFile("//go:build !amd64\n\n", &declarations.other)
	return files
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
