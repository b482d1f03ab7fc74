// Package binary gives black-box tests the tensorrepl program, built from the working tree.
package binary

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

var built struct {
	once sync.Once
	path string
	err  error
}

// Path returns the program, which is alone in its folder so that the folder can go on PATH.
// Call it before changing HOME or the working directory.
func Path(t testing.TB) string {
	t.Helper()
	root := testenv.Root(t)
	built.once.Do(func() { built.path, built.err = build(root) })
	if built.err != nil {
		t.Fatal(built.err)
	}
	return built.path
}

// build keeps one binary per checkout. The go command relinks it only when a source has changed,
// so all test packages share one link.
func build(root string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tensorrepl-test", fmt.Sprintf("%.8x", sha256.Sum256([]byte(root))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()

	path := filepath.Join(dir, "tensorrepl")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", path, "./cmd/tensorrepl")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, dependOnSources(root)
}

// dependOnSources lists every source folder. go test records what a test opens,
// and would otherwise reuse a result that an older binary gave.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
}
