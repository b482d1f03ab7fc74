package symbols

import (
	"bytes"
	"go/types"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl/symbols/internal/extract"
)

func TestLibraryIsCurrent(t *testing.T) { checkCurrent(t, "library") }
func TestBundledIsCurrent(t *testing.T) { checkCurrent(t, "bundled") }

func checkCurrent(t *testing.T, group string) {
	want, err := extract.Generate(group)
	if err != nil {
		t.Fatal(err)
	}
	present, _ := filepath.Glob(group + "/*" + extract.Suffix)
	if len(present) != len(want) {
		t.Errorf("%d files, want %d: run go generate ./repl/symbols/%s", len(present), len(want), group)
	}
	for name, code := range want {
		if got, _ := os.ReadFile(filepath.Join(group, name)); !bytes.Equal(got, code) {
			t.Errorf("%s is out of date: run go generate ./repl/symbols/%s", name, group)
		}
	}
}

func TestEveryPackageChecksAndEveryOpaqueTypeIsFound(t *testing.T) {
	for _, path := range Paths() {
		if _, err := Import(path); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, pkg := range loaded {
		for _, name := range pkg.Scope().Names() {
			obj, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if ok && !obj.IsAlias() && strings.Contains(obj.Type().Underlying().String(), "private"+name) && Type(obj) == nil {
				t.Errorf("no compiled type for %s.%s", pkg.Path(), name)
			}
		}
	}
}

func TestConstantsKeepKindAndValue(t *testing.T) {
	for _, c := range []struct{ path, name, kind, value string }{
		{"math", "MaxUint64", "untyped int", "18446744073709551615"},
		{"math", "Ln2", "untyped float", "0.693147"},
		{"math", "MaxFloat32", "untyped float", "3.40282e+38"},
		{"unicode", "MaxASCII", "untyped rune", "127"},
		{"time", "Second", "time.Duration", "1000000000"},
		{"os", "O_RDONLY", "int", "0"},
	} {
		pkg, err := Import(c.path)
		if err != nil {
			t.Fatal(err)
		}
		obj := pkg.Scope().Lookup(c.name).(*types.Const)
		if obj.Type().String() != c.kind || obj.Val().String() != c.value {
			t.Errorf("%s.%s is %s %s, want %s %s", c.path, c.name, obj.Type(), obj.Val(), c.kind, c.value)
		}
	}
}

func TestValueIsTheCompiledFunction(t *testing.T) {
	pkg, _ := Import("math")
	if got := Value(pkg.Scope().Lookup("Sqrt")).Interface().(func(float64) float64)(2); got != math.Sqrt2 {
		t.Errorf("Sqrt(2) = %v", got)
	}
}

func TestInternalPackagesCannotBeImported(t *testing.T) {
	if _, err := Import("internal/abi"); err == nil {
		t.Error("imported internal/abi")
	}
}
