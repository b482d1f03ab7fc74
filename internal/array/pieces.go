package array

import (
	"bufio"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// pieces collects the bytes of a column without ever moving them to make room. It borrows long runs, so
// those are copied only once, to the device.
type pieces struct {
	closed [][]byte
	open   []byte // of short runs
	size   int
}

const (
	borrowFrom = 256
	blockBytes = 256 << 10
)

// add appends whole elements, which must stay as they are until upload.
func (p *pieces) add(run []byte) {
	if len(run) < borrowFrom {
		copy(p.grow(len(run)), run)
		return
	}
	p.close()
	p.closed, p.size = append(p.closed, run), p.size+len(run)
}

// grow appends n bytes of zeros, and returns them.
func (p *pieces) grow(n int) []byte {
	if len(p.open)+n > cap(p.open) {
		p.close()
		p.open = make([]byte, 0, max(n, min(p.size+64, blockBytes)))
	}
	p.open, p.size = p.open[:len(p.open)+n], p.size+n
	return p.open[len(p.open)-n:]
}

func (p *pieces) close() {
	if len(p.open) > 0 {
		p.closed, p.open = append(p.closed, p.open), p.open[len(p.open):]
	}
}

func (p *pieces) upload(dev device.Backend, t dtype.DType) device.Buffer {
	if p.closed == nil {
		return device.UploadBytes(dev, t, p.open)
	}
	p.close()
	data := dev.Alloc(t, p.size/t.Size())
	w := bufio.NewWriterSize(&filling{data}, min(p.size, blockBytes)) // each write to a GPU has its price
	for _, run := range p.closed {
		_, _ = w.Write(run)
	}
	_ = w.Flush()
	return data
}

// filling writes whole elements to the rest of a buffer, and never fails.
type filling struct{ rest device.Buffer }

func (f *filling) Write(run []byte) (int, error) {
	n := len(run) / f.rest.DType().Size()
	f.rest.Device().Write(f.rest.Slice(0, n), run)
	f.rest = f.rest.Slice(n, f.rest.Len())
	return len(run), nil
}
