// Package wholefile replaces a file in one step, so that a failure leaves the old one whole.
package wholefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Write gives path its content. It follows a link, and keeps the permissions of an existing file.
// Its errors leave naming the path to the caller.
func Write(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := Check(path); err != nil {
		return err
	}
	err := maybe.WriteFile(path, content, 0o666)
	err = cmp.Or(errors.Unwrap(err), err) // the wrapper names a temporary file
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("its folder %s: %w", filepath.Dir(path), err)
	}
	return err
}

// Check refuses a path that holds something which Write must not replace.
func Check(path string) error {
	existing, _ := os.Stat(path) // writing reports why a path cannot be reached
	switch {
	case existing == nil:
	case !existing.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case existing.Mode()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return nil
}
