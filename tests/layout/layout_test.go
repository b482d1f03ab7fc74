// Package layout_test keeps imports pointing one way, and plumbing marked as such.
package layout_test

import (
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

const (
	module      = "github.com/tensorrepl/tensorrepl"
	notPromised = "It is not for other programs to import: its names may change in any release."
)

// layers lists the top folders. Each may import only itself and those before it. The root package only embeds text.
var layers = []string{"", "internal", "devices", "ragged", "ops", "tensorio", "visual", "repl", "kernel", "cmd", "notebooks", "tests"}

func layerOf(t *testing.T, pkg string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/"), "/")
	layer := slices.Index(layers, folder)
	if layer < 0 {
		t.Fatalf("%s is in no layer", pkg)
	}
	return layer
}

func list(t *testing.T, arguments ...string) []string {
	command := exec.Command(testenv.Tool(t, "go"), append([]string{"list"}, arguments...)...)
	command.Dir, command.Stderr = testenv.Root(t), os.Stderr
	out, err := command.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list printed %d bytes: %v", len(out), err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsPointUpTheLayers(t *testing.T) {
	for _, line := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		packages := strings.Fields(line)
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, module) && layerOf(t, imported) > layerOf(t, packages[0]) {
				t.Errorf("%s imports %s, from a later layer", packages[0], imported)
			}
		}
	}
}

func TestTheLibraryLinksNoInterpreterChartsOrFiles(t *testing.T) {
	allowed := []string{
		"std", module,
		"github.com/ebitengine/purego",
		"github.com/pbnjay/memory",
		"github.com/x448/float16",
		"golang.org/x/sys",
		"gonum.org/v1/gonum",
	}
	for _, line := range list(t, "-deps", "-f", `{{.ImportPath}} {{with .Module}}{{.Path}}{{else}}std{{end}}`, "./ragged", "./ops") {
		pkg, from, _ := strings.Cut(line, " ")
		if !slices.Contains(allowed, from) || pkg == "go/types" || pkg == "net/http" {
			t.Errorf("the library links %s", pkg)
		}
	}
}

func TestPackagesThatAreNotPromisedSaySo(t *testing.T) {
	promised := []string{"/ragged", "/ops", "/tensorio", "/visual", "/visual/display", "/devices"}
	for _, line := range list(t, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}} {{.Dir}}{{end}}`, "./...") {
		pkg, dir, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		if slices.Contains(promised, pkg) || strings.Contains(pkg, "/internal/") || strings.HasPrefix(pkg, "/tests") {
			continue
		}
		files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		if !slices.ContainsFunc(files, func(name string) bool {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
			return err == nil && strings.HasPrefix(file.Doc.Text(), "Package ") && strings.HasSuffix(file.Doc.Text(), notPromised+"\n")
		}) {
			t.Errorf("%s can be imported: move it under internal, or end its package comment with\n// %s", module+pkg, notPromised)
		}
	}
}
