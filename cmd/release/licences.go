package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const thirdParty = "third-party"

const preface = `tensorrepl contains the software listed below. The folder of the same name has the licences and notices of each.

This software is based in part on the work of the FreeType Team (https://freetype.org), which it uses under the
FreeType License.

Its CUDA kernels contain routines from NVIDIA's libdevice, which stay under NVIDIA's terms: see nvidia/NOTICE.

`

// cudaNotice covers what NVIDIA's compiler put into the embedded PTX, which belongs to no module.
const cudaNotice = "devices/cuda/NOTICE"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)s?([-_.].*)?$`)

// elsewhere has patterns for the terms that modules keep under other names.
var elsewhere = map[string]string{
	"github.com/golang/freetype": "licenses/ftl.txt",
	"golang.org/x/image":         "font/gofont/ttfs/README",
	"gonum.org/v1/gonum":         "THIRD_PARTY_LICENSES/*",
}

// module is a part of the program: a Go module as "go list" describes it, or Go itself.
type module struct {
	Path, Version, Dir string
	Main               bool
}

// licences returns the terms of everything that is linked for the target, and a list of it.
func (t target) licences() (files, error) {
	linked, err := t.linked()
	if err != nil {
		return nil, err
	}
	nvidia, err := os.ReadFile(cudaNotice)
	if err != nil {
		return nil, err
	}
	all := files{path.Join(thirdParty, "nvidia", "NOTICE"): nvidia}
	list := []byte(preface)
	for _, m := range slices.SortedFunc(maps.Keys(linked), func(a, b module) int { return strings.Compare(a.Path, b.Path) }) {
		terms, err := m.terms(linked[m])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Path, err)
		}
		for name, text := range terms {
			all[path.Join(thirdParty, m.Path, name)] = text
		}
		list = fmt.Appendln(list, m.Path, m.Version)
	}
	all[path.Join(thirdParty, "README.txt")] = list
	return all, nil
}

// linked returns the folders of the program's packages, relative to their modules.
func (t target) linked() (map[module][]string, error) {
	toolchain, err := t.goCommand("env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(toolchain)), "\n")
	packages, err := t.goCommand("list", "-deps", "-json=Dir,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	linked := map[module][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(packages)); decoder.More(); {
		var p struct {
			Dir    string
			Module module
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module.Path == "" {
			p.Module = module{Path: "go", Version: version, Dir: root}
		}
		dir, err := filepath.Rel(p.Module.Dir, p.Dir)
		if err != nil {
			return nil, err
		}
		if !p.Module.Main {
			linked[p.Module] = append(linked[p.Module], filepath.ToSlash(dir))
		}
	}
	return linked, nil
}

// terms returns the licences and notices that lie beside the packages or in a folder above them.
func (m module) terms(packages []string) (files, error) {
	root := os.DirFS(m.Dir)
	var names []string
	if pattern, ok := elsewhere[m.Path]; ok {
		if names, _ = fs.Glob(root, pattern); names == nil {
			return nil, fmt.Errorf("%s is no longer there", pattern)
		}
	}
	for _, dir := range withParents(packages) {
		entries, err := fs.ReadDir(root, dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && licenceName.MatchString(name) && path.Ext(name) != ".go" {
				names = append(names, path.Join(dir, name))
			}
		}
	}
	if names == nil {
		return nil, fmt.Errorf("found no licence in %s", m.Dir)
	}
	terms := files{}
	for _, name := range names {
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		terms[name] = text
	}
	return terms, nil
}

func withParents(dirs []string) []string {
	all := []string{"."}
	for _, dir := range dirs {
		for ; !slices.Contains(all, dir); dir = path.Dir(dir) {
			all = append(all, dir)
		}
	}
	return all
}
