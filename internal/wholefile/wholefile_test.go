package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteFollowsLinksAndRespectsPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	if err := errors.Join(Write(link, []byte("new")), os.Chmod(target, 0o400)); err != nil {
		t.Fatal(err)
	}
	if Write(link, []byte("newer")) == nil || Write(dir, nil) == nil {
		t.Error("replaced a read-only file or a folder")
	}
	if text, _ := os.ReadFile(target); string(text) != "new" {
		t.Errorf("the target holds %q", text)
	}
	if err := Write(filepath.Join(dir, "no", "file"), nil); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "its folder") {
		t.Errorf("in a missing folder: %v", err)
	}
}
