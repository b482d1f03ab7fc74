package assist

import (
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// printedBy runs code as the first cell of a session.
func printedBy(t *testing.T, code string) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	stdout := os.Stdout
	os.Stdout = file
	_, failure := engine.New(engine.Options{}).Run(t.Context(), repl.Cell{Code: code, Name: "example"})
	os.Stdout = stdout
	if failure != nil {
		t.Fatal(failure.Text())
	}
	printed, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(printed))
}

func TestEachOpHasAnExampleAndEveryExampleRunsAsACell(t *testing.T) {
	a := New(engine.New(engine.Options{}))
	top := a.topLevel()
	for _, pkg := range library {
		objects := exports(modulePath + "/" + pkg)
		if len(objects) == 0 {
			t.Errorf("package %s exports nothing", pkg)
		}
		for _, obj := range objects {
			t.Run(qualified(obj), func(t *testing.T) {
				p, examples := a.page(top, nil, obj, display.Medium{}), 0
				for i, s := range p.sections {
					if s.title != "Example" {
						continue
					}
					if examples++; i+1 == len(p.sections) || p.sections[i+1].title != "Output" {
						t.Fatal("its example shows no output")
					}
					if got, want := printedBy(t, s.text), strings.TrimSpace(p.sections[i+1].text); got != want {
						t.Errorf("%s\nprints\n%s\nwant\n%s", s.text, got, want)
					}
				}
				if _, function := obj.(*types.Func); p.doc == nil || function && pkg == "ops" && examples == 0 {
					t.Error("it lacks a doc comment or an example that stands alone")
				}
			})
		}
	}
}

func TestTheSourceOfEveryPreImportedPackageOfOursIsEmbedded(t *testing.T) {
	for _, obj := range New(engine.New(engine.Options{})).topLevel().Visible(0) {
		if inLibrary(obj) {
			folder := strings.TrimPrefix(obj.(*types.PkgName).Imported().Path(), modulePath+"/")
			if files, _ := fs.Glob(tensorrepl.Source(), folder+"/*.go"); len(files) == 0 {
				t.Errorf("source.go lacks %s", folder)
			}
		}
	}
}

func TestPeerNamesLeadToNamesThatExist(t *testing.T) {
	a := New(engine.New(engine.Options{}))
	for _, ours := range regexp.MustCompile(`\b(x|`+strings.Join(library, "|")+`)\.\w+`).FindAllString(strings.Join(slices.Collect(maps.Values(peerNames())), " "), -1) {
		code := "var x *ragged.Tensor\n" + ours
		if _, found := a.Inspect(code, len(code), display.Medium{}); !found {
			t.Errorf("there is no %s", ours)
		}
	}
}
