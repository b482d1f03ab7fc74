package notebook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
)

// Destination is a file to which a notebook can be saved.
type Destination struct {
	path    string
	html    bool
	inPlace bool // it is the file that the notebook came from
}

// NewDestination checks a path before the file source is run, so that a long one is not lost to a typo.
// The extension chooses the format: .ipynb or .html.
func NewDestination(path, source string) (Destination, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".ipynb" && extension != ".html" {
		return Destination{}, fmt.Errorf("cannot write %s: its name must end in .ipynb or .html", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return Destination{}, err
	}
	if target, err := filepath.EvalSymlinks(absolute); err == nil { // saving must not replace the link
		absolute = target
	}
	existing, _ := os.Stat(absolute)
	input, _ := os.Stat(source)
	d := Destination{absolute, extension == ".html", os.SameFile(existing, input)}
	switch {
	case existing != nil && !existing.Mode().IsRegular():
		return Destination{}, fmt.Errorf("cannot write %s: it is not a plain file", path)
	case d.inPlace && !strings.EqualFold(extension, filepath.Ext(source)):
		return Destination{}, fmt.Errorf("cannot write %s: it is a link to %s, which has another format", path, source)
	}
	probe, err := os.CreateTemp(filepath.Dir(absolute), ".tensorrepl")
	if err != nil {
		return Destination{}, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	probe.Close()
	return d, os.Remove(probe.Name())
}

// save replaces the file in one step, so that a failure leaves the old one whole.
func (d Destination) save(nb *Notebook) error {
	if !d.html {
		return maybe.WriteFile(d.path, nb.JSON(), 0o666)
	}
	page, err := nb.HTML(strings.TrimSuffix(filepath.Base(d.path), filepath.Ext(d.path)))
	if err != nil {
		return err
	}
	return maybe.WriteFile(d.path, page, 0o666)
}
