package manual_test

import (
	"bytes"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
)

func exists(t *testing.T, name string) bool {
	_, err := os.Stat(filepath.Join(testenv.Root(t), name))
	return err == nil
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, headings := readPages(t), map[string]bool{}
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, p := range pages {
		for _, heading := range nodesOf[*ast.Heading](p.tree) {
			words := punctuation.ReplaceAllString(string(heading.Lines().Value(p.source)), "")
			headings[p.name+"#"+strings.ReplaceAll(strings.ToLower(words), " ", "-")] = true
		}
	}
	for _, p := range pages {
		var targets []string
		for _, link := range nodesOf[*ast.Link](p.tree) {
			targets = append(targets, string(link.Destination))
		}
		for _, image := range nodesOf[*ast.Image](p.tree) {
			targets = append(targets, string(image.Destination))
		}
		for _, target := range targets {
			file, heading, _ := strings.Cut(target, "#")
			name := p.name
			if file != "" {
				name = path.Join(path.Dir(p.name), file)
			}
			if !strings.Contains(target, "://") && (!exists(t, name) || heading != "" && !headings[name+"#"+heading]) {
				t.Errorf("%s links to %s, which is not there", p.name, target)
			}
		}
	}
}

func TestTheREADMELinksEveryPage(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(testenv.Root(t), "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range readPages(t) {
		if p.name != "README.md" && !bytes.Contains(readme, []byte("]("+p.name+")")) {
			t.Errorf("it lacks %s", p.name)
		}
	}
}

// TestNamesAndPathsExist covers what is never run: tables, prose and the marked blocks.
func TestNamesAndPathsExist(t *testing.T) {
	names := regexp.MustCompile(`\b(ragged|ops|visual|tensorio|devices|display)\.([A-Z]\w*)`)
	halfTyped := regexp.MustCompile("completing `[^`]*`")
	paths := regexp.MustCompile("(?:`|\\./|\\()((?:\\.ci|cmd|devices|internal|kernel|ops|ragged|repl|tensorio|tests|visual)/[\\w/-]+(?:\\.\\w+)?)")
	for _, p := range readPages(t) {
		blocks, _ := p.blocks() // TestEveryExampleRuns reports the error
		var written strings.Builder
		for _, b := range blocks {
			if b.file != "" {
				written.WriteString(b.file + "\n" + b.text)
			}
		}
		for _, match := range names.FindAllStringSubmatch(halfTyped.ReplaceAllString(string(p.source), ""), -1) {
			folder, name := strings.Replace(match[1], "display", "visual/display", 1), match[2]
			pkg, err := symbols.Import(symbols.Module + folder)
			if err != nil {
				t.Fatal(err)
			}
			if pkg.Scope().Lookup(name) == nil && !strings.Contains(written.String(), "func "+name+"(") {
				t.Errorf("%s names %s, which does not exist", p.name, match[0])
			}
		}
		for _, match := range paths.FindAllStringSubmatch(string(p.source), -1) {
			if !exists(t, match[1]) && !strings.Contains(written.String(), match[1]+"\n") {
				t.Errorf("%s names %s, which does not exist", p.name, match[1])
			}
		}
	}
}

// TestEveryExportedNameIsInTheManual keeps plumbing out of the packages whose names are promised.
func TestEveryExportedNameIsInTheManual(t *testing.T) {
	mentioned, word := map[string]bool{}, regexp.MustCompile(`\w+`)
	for _, p := range readPages(t) {
		for _, span := range nodesOf[*ast.CodeSpan](p.tree) {
			for _, text := range nodesOf[*ast.Text](span) {
				for _, name := range word.FindAll(text.Value(p.source), -1) {
					mentioned[string(name)] = true
				}
			}
		}
	}
	for _, folder := range []string{"ragged", "ops", "tensorio", "visual", "visual/display", "devices"} {
		pkg, err := symbols.Import(symbols.Module + folder)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if obj := pkg.Scope().Lookup(name); obj.Exported() {
				for _, member := range append(membersOf(obj), obj) {
					if member.Exported() && !mentioned[member.Name()] {
						t.Errorf("no page has `%s`, of %s.%s: document it, or do not export it", member.Name(), folder, name)
					}
				}
			}
		}
	}
}

// membersOf returns the methods and fields of a type.
func membersOf(obj types.Object) (members []types.Object) {
	if _, isType := obj.(*types.TypeName); !isType {
		return nil
	}
	for _, method := range typeutil.IntuitiveMethodSet(obj.Type(), nil) {
		members = append(members, method.Obj())
	}
	if record, ok := obj.Type().Underlying().(*types.Struct); ok {
		for field := range record.Fields() {
			members = append(members, field)
		}
	}
	return members
}
