// Package extend_test tries what users add: their own packages, their own ops, and other libraries' plots.
package extend_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tensorrepl/tensorrepl"
	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func goOutput(t *testing.T, env []string, arguments ...string) string {
	t.Helper()
	command := exec.Command(testenv.Tool(t, "go"), arguments...)
	command.Dir, command.Env, command.Stderr = testenv.Root(t), append(os.Environ(), env...), os.Stderr
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// The scripts run outside the checkout, with Go's caches and no network.
func TestScripts(t *testing.T) {
	folder := filepath.Dir(binary.Path(t))
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED", "GOTOOLCHAIN"}
	values := strings.Split(goOutput(t, nil, append([]string{"env"}, names...)...), "\n")
	version := goOutput(t, nil, "list", "-m", "-f", "{{.Version}}", "github.com/agnivade/levenshtein")
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for i, name := range names {
			env.Setenv(name, values[i])
		}
		env.Setenv("GOPROXY", "off")
		env.Setenv("LEVENSHTEIN", version)
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		env.Setenv("PROGRAMS", folder)
		env.Setenv("PATH", folder+string(os.PathListSeparator)+env.Getenv("PATH"))
		return nil
	}})
}

func TestABinaryCarriesAllItsSource(t *testing.T) {
	const files = `{{if and .Module .Module.Main}}{{$p := .ImportPath}}` +
		`{{range .GoFiles}}{{$p}}/{{.}} {{end}}{{range .SFiles}}{{$p}}/{{.}} {{end}}{{range .HFiles}}{{$p}}/{{.}} {{end}}` +
		`{{range .EmbedFiles}}{{$p}}/{{.}} {{end}}{{end}}`
	for _, platform := range [][]string{{"GOOS=linux", "GOARCH=amd64"}, {"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		needed := strings.Fields(goOutput(t, platform, "list", "-deps", "-f", files, "./cmd/tensorrepl"))
		if len(needed) == 0 {
			t.Errorf("go list names no file for %s", platform)
		}
		for _, name := range needed {
			name = path.Clean(strings.TrimPrefix(name, "github.com/tensorrepl/tensorrepl/"))
			if _, err := fs.Stat(tensorrepl.Source(), name); err != nil {
				t.Errorf("%s: the patterns in source.go miss %s", platform, name)
			}
		}
	}
}
