// Package source gives the readers of all formats a file that they can distrust: every read is checked
// against its size, every allocation counts against a limit, and both notice an interrupt.
package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

const (
	// MaxDepth is how deep the values in a file may nest.
	MaxDepth = 64
	// A file may expand to freeBytes, plus bytesPerByte for each byte of its own.
	freeBytes    = 256 << 20
	bytesPerByte = 100
	// One thread reads enough at a time to repay starting it and, of a large file, enough that two seldom fault in
	// the same huge page.
	leastRead, mostRead = 256 << 10, 16 << 20
)

// File is a file being read. Its methods are safe for concurrent use.
type File struct {
	content     io.ReaderAt
	size        int
	gzipped     bool
	limit       int
	spent, read *atomic.Int64
	watch       fault.Watch
}

// New wraps size bytes of content, which may expand to limit bytes; 0 stands for the usual limit.
func New(content io.ReaderAt, size, limit int) *File {
	if limit == 0 {
		limit = min(freeBytes+bytesPerByte*size, cpu.Device.Memory())
	}
	return &File{content: content, size: size, limit: limit, spent: new(atomic.Int64), read: new(atomic.Int64), watch: fault.NewWatch()}
}

// Unzipped returns a file whose [File.Stream] decompresses f if it starts as gzip does, whatever its name:
// browsers decompress downloads and keep the .gz. For all else, call [File.Seekable] on it.
func (f *File) Unzipped() *File {
	const magic = "\x1f\x8b\x08"
	inner := *f
	inner.gzipped = string(f.Bytes(0, min(len(magic), f.size), "the header")) == magic
	return &inner
}

// Seekable returns a file that can be read in any order, which for a compressed one takes memory.
func (f *File) Seekable() *File {
	if !f.gzipped {
		return f
	}
	content, err := io.ReadAll(f.Stream())
	Check(err, "the file")
	inner := *f
	inner.content, inner.size, inner.gzipped = bytes.NewReader(content), len(content), false
	return &inner
}

// Size returns the number of bytes in the file.
func (f *File) Size() int { return f.size }

// Progress returns how many bytes have been read, up to the size.
func (f *File) Progress() int { return min(int(f.read.Load()), f.size) }

// Spend counts n things of the given size against the limit, before they are allocated.
func (f *File) Spend(n, size int) {
	f.watch.Check()
	if n < 0 || size < 0 {
		panic(Errorf("a size is negative: the file is damaged"))
	}
	if size > 0 && n > f.limit/size || f.spent.Add(int64(n*size)) > int64(f.limit) {
		panic(f.tooLarge())
	}
}

// Headroom returns how many times what has been spent fits the limit.
func (f *File) Headroom() float64 { return float64(f.limit) / float64(max(f.spent.Load(), 1)) }

func (f *File) tooLarge() *Error {
	return Errorf("the contents would take more than %d MiB, the limit for this file; if it is not damaged, raise the limit with tensorio.MaxBytes", f.limit>>20)
}

// Alloc returns n elements on the CPU, with arbitrary contents.
func (f *File) Alloc(t dtype.DType, n int) device.Buffer {
	f.Spend(n, t.Size())
	return cpu.Device.Alloc(t, n)
}

// Require refuses a file that does not have n bytes at a position.
func (f *File) Require(at, n int, what string) {
	if at < 0 || n < 0 || n > f.size-at {
		panic(Errorf("%s needs %d bytes at byte %d, but the file has %d: it is cut short or damaged", what, uint64(n), at, f.size))
	}
}

// Bytes reads n bytes at a position.
func (f *File) Bytes(at, n int, what string) []byte {
	f.Require(at, n, what)
	content := make([]byte, n)
	f.Fill(content, at, what)
	return content
}

// Fill reads len(dst) bytes at a position, on all cores if they are many.
func (f *File) Fill(dst []byte, at int, what string) {
	f.Require(at, len(dst), what)
	readSize := min(max(len(dst)/runtime.GOMAXPROCS(0)+1, leastRead), mostRead)
	Each((len(dst)+readSize-1)/readSize, func(i int) {
		f.watch.Check()
		part := dst[i*readSize : min((i+1)*readSize, len(dst))]
		if n, err := f.content.ReadAt(part, int64(at+i*readSize)); n < len(part) {
			Check(err, what)
		}
		f.read.Add(int64(len(part)))
	})
}

// ReadAt is [File.Fill] for libraries.
func (f *File) ReadAt(dst []byte, at int64) (int, error) {
	if at < 0 || at >= int64(f.size) {
		return 0, io.EOF
	}
	n := min(len(dst), f.size-int(at))
	if f.Fill(dst[:n], int(at), "the file"); n < len(dst) {
		return n, io.EOF
	}
	return n, nil
}

// Section returns a reader of the bytes from a position on.
func (f *File) Section(at int) *io.SectionReader {
	return io.NewSectionReader(f, int64(at), int64(f.size-at))
}

// Stream returns a reader of the whole content, from its start.
func (f *File) Stream() io.Reader {
	if !f.gzipped {
		return f.Section(0)
	}
	start := f.read.Load() // before the inflater reads ahead
	return &inflating{file: f, inflater: f.inflater(), unmeasured: true, start: start}
}

func (f *File) inflater() io.Reader {
	inflater, err := gzip.NewReader(bufio.NewReaderSize(f.Section(0), 64<<10))
	Check(err, "the gzip header")
	return inflater
}

type inflating struct {
	file       *File
	inflater   io.Reader
	total      int
	start      int64 // how much of the file had been read before
	unmeasured bool
}

func (r *inflating) Read(p []byte) (int, error) {
	r.file.watch.Check()
	n, err := r.inflater.Read(p)
	if r.total += n; r.total > r.file.limit {
		panic(r.file.tooLarge())
	}
	if err != nil && !errors.Is(err, io.EOF) {
		Within(func() { Check(err, "the gzip data") }, "after %d bytes of content", r.total)
	}
	// What expands far more than data does is measured to its end, before any more of it is kept.
	if r.unmeasured && int64(r.total) > bytesPerByte*(r.file.read.Load()-r.start) {
		r.unmeasured = false
		aside := *r.file
		aside.read = new(atomic.Int64)                                                   // this pass is no progress
		_, _ = io.Copy(io.Discard, &inflating{file: &aside, inflater: aside.inflater()}) // it panics rather than fails
	}
	return n, err
}
