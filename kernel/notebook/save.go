package notebook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/wholefile"
)

// Destination is a file to which a notebook can be saved.
type Destination struct {
	path   string
	html   bool
	source os.FileInfo // as it was before the run, if the notebook came from this file; otherwise nil
}

// NewDestination checks a path before the file source is run, so that a long run is not lost to a typo.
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
	existing, _ := os.Stat(absolute)
	input, _ := os.Stat(source)
	d := Destination{path: absolute, html: extension == ".html"}
	if os.SameFile(existing, input) {
		d.source = input
	}
	if err := wholefile.Check(absolute); err != nil {
		return Destination{}, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if d.source != nil && !strings.EqualFold(extension, filepath.Ext(source)) {
		return Destination{}, fmt.Errorf("cannot write %s: it is a link to %s, which has another format", path, source)
	}
	probe, err := os.CreateTemp(filepath.Dir(absolute), ".tensorrepl")
	if err != nil {
		return Destination{}, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	probe.Close()
	return d, os.Remove(probe.Name())
}

func (d Destination) save(nb *Notebook) (err error) {
	if now, _ := os.Stat(d.path); d.source != nil && now != nil && !now.ModTime().Equal(d.source.ModTime()) {
		return fmt.Errorf("did not write %s: it was changed while it ran", d.path)
	}
	var data []byte
	if d.html {
		data, err = nb.HTML(strings.TrimSuffix(filepath.Base(d.path), filepath.Ext(d.path)))
	} else {
		data = nb.JSON()
	}
	if err == nil {
		err = wholefile.Write(d.path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", d.path, err)
	}
	return nil
}
