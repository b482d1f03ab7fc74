// Package tensorio reads and writes tensors as files. The format follows the file's extension.
package tensorio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/wholefile"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/jsoncol"
)

// format is a kind of file. Each has a source file of its own, and a place in formats.
type format struct {
	extensions []string
	read       func(io.Reader) (*array.Array, error) // onto the CPU
	write      func(*array.Array) ([]byte, error)
}

var formats = []format{
	{[]string{".jsonl", ".ndjson", ".jsonlines"}, readJSONLines, writeJSONLines},
	{[]string{".json"}, readJSON, writeJSON},
}

func findFormat(extension string) (format, error) {
	var known []string
	for _, f := range formats {
		if slices.Contains(f.extensions, strings.ToLower(extension)) {
			return f, nil
		}
		known = append(known, f.extensions...)
	}
	return format{}, fmt.Errorf("the extension %q names no format; those known are %s", extension, strings.Join(known, " "))
}

// Option changes how a file is read.
type Option func(*settings)

type settings struct{ extension string }

// Format reads a file as if its name ended in extension, such as ".jsonl".
func Format(extension string) Option {
	return func(s *settings) { s.extension = "." + strings.TrimPrefix(extension, ".") }
}

// Load reads a file into a tensor on the current device.
//
// JSON Lines (.jsonl) gives an item for each line, and JSON (.json) an item for each element of its
// array. Objects become records and arrays become levels. Types are inferred over the whole file:
// integers stay exact, and a missing key is null. An error names the file and the line.
func Load(path string, options ...Option) (*ragged.Tensor, error) {
	s := settings{extension: filepath.Ext(path)}
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	f, err := findFormat(s.extension)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; choose one with tensorio.Format", path, err)
	}

	var x *ragged.Tensor
	refusal := fault.Catch(func() {
		var a *array.Array
		if a, err = f.read(interruptible{file, fault.NewWatch()}); err == nil {
			x = (*ragged.Tensor)(a).To(devices.Current().Name())
		}
	})
	if err = cmp.Or(refusal, err); err != nil {
		return nil, inFile(path, err)
	}
	return x, nil
}

// MustLoad is [Load] for a prompt: it panics with a [*ragged.Error] in place of returning an error.
func MustLoad(path string, options ...Option) *ragged.Tensor {
	x, err := Load(path, options...)
	if errors.Is(err, fault.ErrInterrupted) {
		panic(fault.ErrInterrupted)
	} else if err != nil {
		panic(fault.Op("MustLoad").Errorf("%v", err))
	}
	return x
}

// Save writes x to a file. A failure leaves an existing file as it was.
func Save(path string, x *ragged.Tensor) error {
	f, err := findFormat(filepath.Ext(path))
	var content []byte
	if err == nil {
		refusal := fault.Catch(func() { content, err = f.write((*array.Array)(x).Given("", "x")) })
		err = cmp.Or(refusal, err)
	}
	if err == nil {
		err = wholefile.Write(path, content)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, err)
	}
	return nil
}

// inFile puts the path before a fault, as a compiler does: "events.jsonl:3:17: …".
func inFile(path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named {
		return err
	}
	if _, placed := errors.AsType[*jsoncol.Error](err); placed {
		return fmt.Errorf("%s:%w", path, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// interruptible stops reading when the user interrupts the cell.
type interruptible struct {
	io.Reader
	watch fault.Watch
}

func (r interruptible) Read(p []byte) (int, error) {
	if r.watch.Fired() {
		return 0, fault.ErrInterrupted
	}
	return r.Reader.Read(p)
}
