// Package layout_test keeps imports pointing one way.
package layout_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

const module = "github.com/tensorrepl/tensorrepl"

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

func TestTheLibraryLinksNoInterpreterOrCharts(t *testing.T) {
	for _, pkg := range list(t, "-deps", "./ops") {
		if strings.Contains(pkg, "yaegi") || strings.Contains(pkg, "echarts") || pkg == "go/types" || pkg == "net/http" {
			t.Errorf("ops depends on %s", pkg)
		}
	}
}
