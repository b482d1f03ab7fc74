//go:build unix

package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/tests/internal/jupyterenv"
)

const (
	module  = "github.com/tensorrepl/tensorrepl"
	version = "v0.99.0"
)

// repository returns a new git repository that has the working tree as its one commit, which is the same each time.
func repository(t *testing.T) string {
	root, dir := testenv.Root(t), t.TempDir()
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	for name := range strings.SplitSeq(run(t, root, nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root, name)) // which also tells go test that the result depends on it
		if err != nil {
			continue // deleted since the last commit
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME=test", role+"_EMAIL=test@example.com", role+"_DATE=2026-01-01T00:00:00Z")
	}
	for _, command := range []string{"init", "add --all", "commit --message=Release", "tag " + version} {
		run(t, dir, env, "git", strings.Fields(command)...)
	}
	return dir
}

// run returns what a program prints, given a folder and additions to the environment.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, program), args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	return strings.TrimSpace(string(jupyterenv.Output(t, cmd)))
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func remove(t *testing.T, dir string) {
	t.Helper()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
}
