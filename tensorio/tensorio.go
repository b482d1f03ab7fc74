// Package tensorio reads and writes tensors as files. The format follows the file's extension.
package tensorio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/wholefile"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Load reads a file into a tensor on the current device.
//
// JSON (.json, .jsonl), tables (.csv, .tsv, .parquet, .arrow, .arrows) and plain text (.txt) give an item for
// each line or row. NumPy's .npy, Paddle's .lod and TensorFlow's .pb give the tensor that they hold, and .npz and
// .safetensors a bundle. Any of them may end in .gz. An error names the file and the place in it.
func Load(path string, options ...Option) (*ragged.Tensor, error) {
	var a *array.Array
	err := load(path, options, func(f *source.File, format format, s settings) {
		a = s.arrange(format.read(f, s)).To(devices.Current().(device.Backend))
	})
	return (*ragged.Tensor)(a), err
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

// Save writes x to a file, in any format that [Load] reads. An .arrow file holds any tensor exactly; another
// format refuses what it cannot hold. A failure leaves an existing file as it was.
func Save(path string, x *ragged.Tensor) error {
	return save(path, tensorWriter(x))
}

func tensorWriter(x *ragged.Tensor) func(format) []byte {
	return func(format format) []byte { return format.write((*array.Array)(x).Given("", "x").To(cpu.Device)) }
}

func load(path string, options []Option, read func(*source.File, format, settings)) error {
	file, err := os.Open(path)
	if err != nil {
		return withTildeHint(path, err)
	}
	defer file.Close()
	content, size, err := seekable(file)
	if err != nil {
		return err
	}
	return decode(path, content, size, options, read)
}

func decode(path string, content io.ReaderAt, size int, options []Option, read func(*source.File, format, settings)) error {
	err := source.Catch(func() {
		s := settings{extension: path}
		for _, option := range options {
			if option != nil {
				option(&s)
			}
		}
		format, _, err := findFormat(s.extension)
		if err != nil {
			panic(source.Errorf("%w; choose one with tensorio.Format", err))
		}
		f := source.New(content, size, s.maxBytes)
		stop, complete := reportProgress(path, f), false
		defer func() { stop(complete) }()
		if f = f.Unzipped(); !format.streams {
			f = f.Seekable()
		}
		read(f, format, s)
		complete = true
	})
	if placed, _ := errors.AsType[*source.Error](err); placed != nil && placed.Line > 0 {
		return fmt.Errorf("%s:%w", path, err) // as a compiler does: "events.jsonl:3:17: …"
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// seekable returns a file's content, which for a pipe it has to read first.
func seekable(file *os.File) (_ io.ReaderAt, size int, _ error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, 0, err
	case info.Mode().IsRegular():
		return file, int(info.Size()), nil
	case info.Mode()&fs.ModeNamedPipe == 0:
		return nil, 0, fmt.Errorf("%s: it is a folder or a device; name one file", file.Name())
	}
	content, err := io.ReadAll(file)
	return bytes.NewReader(content), len(content), err
}

func save(path string, write func(format) []byte) error {
	content, err := encode(path, write)
	if err == nil {
		err = wholefile.Write(path, content)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", path, withTildeHint(path, err))
	}
	return nil
}

func withTildeHint(path string, err error) error {
	if strings.HasPrefix(path, "~") && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; Go does not expand ~, so write out the home folder", err)
	}
	return err
}

func encode(path string, write func(format) []byte) (content []byte, _ error) {
	format, gzipped, err := findFormat(path)
	if err == nil {
		err = source.Catch(func() { content = write(format) })
	}
	if err != nil || !gzipped {
		return content, err
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err = w.Write(content)
	err = cmp.Or(err, w.Close())
	return compressed.Bytes(), err
}
