package array

import (
	"encoding/binary"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// pieces collects the bytes of a column without ever moving them to make room. It borrows long runs, and
// long lists of runs, so those are copied only on their way to the device.
type pieces struct {
	closed []func(to *pieces) // each adds its bytes
	open   []byte             // of short runs
	size   int
	rest   device.Buffer // if present, what is left of the buffer that takes each piece as it closes
}

const (
	borrowFrom = 256
	blockBytes = 256 << 10
)

// add appends whole elements, which must stay as they are until upload.
func (p *pieces) add(run []byte) {
	if len(run) < borrowFrom || p.rest.Present() && len(run) < blockBytes/8 { // each write to a GPU has its price
		copy(p.grow(len(run)), run)
		return
	}
	p.close()
	p.keep(run)
	p.size += len(run)
}

func (p *pieces) addInt(v int) { binary.NativeEndian.PutUint64(p.grow(8), uint64(v)) }

// addLater appends the size bytes that write will add.
func (p *pieces) addLater(size int, write func(to *pieces)) {
	p.close()
	p.closed, p.size = append(p.closed, write), p.size+size
}

// grow appends n bytes, and returns them. Before upload they are zeros.
func (p *pieces) grow(n int) []byte {
	if len(p.open)+n > cap(p.open) {
		p.makeRoom(n)
	}
	p.open, p.size = p.open[:len(p.open)+n], p.size+n
	return p.open[len(p.open)-n:]
}

func (p *pieces) makeRoom(n int) {
	if p.close(); n > cap(p.open) {
		p.open = make([]byte, 0, max(n, min(p.size+64, blockBytes)))
	}
}

func (p *pieces) close() {
	if len(p.open) == 0 {
		return
	}
	if p.keep(p.open); p.rest.Present() {
		p.open = p.open[:0]
	} else {
		p.open = p.open[len(p.open):]
	}
}

func (p *pieces) keep(run []byte) {
	if !p.rest.Present() {
		p.closed = append(p.closed, func(to *pieces) { to.add(run) })
		return
	}
	n := len(run) / p.rest.DType().Size()
	p.rest.Device().Write(p.rest.Slice(0, n), run)
	p.rest = p.rest.Slice(n, p.rest.Len())
}

func (p *pieces) upload(dev device.Backend, t dtype.DType) device.Buffer {
	if p.closed == nil {
		return device.UploadBytes(dev, t, p.open)
	}
	p.close()
	data := dev.Alloc(t, p.size/t.Size())
	to := &pieces{open: make([]byte, 0, min(p.size, blockBytes)), rest: data}
	for _, write := range p.closed {
		write(to)
	}
	to.close()
	return data
}

// run is a string, or a slice of numbers whose length counts them and not their bytes.
type run interface{ string | []byte }

// addRuns appends runs of elements of a size to content, and where each of them ends, in elements, to ends.
func addRuns[Run run](ends, content *pieces, runs []Run, size int) {
	start := content.size / size
	if len(runs) < borrowFrom {
		writeEnds(ends, runs, start)
		writeRuns(content, runs, size)
		return
	}
	count := 0
	for _, r := range runs {
		count += len(r)
	}
	ends.addLater(8*len(runs), func(to *pieces) { writeEnds(to, runs, start) })
	content.addLater(count*size, func(to *pieces) { writeRuns(to, runs, size) })
}

func writeEnds[Run run](to *pieces, runs []Run, end int) {
	for len(runs) > 0 {
		some := runs[:min(len(runs), borrowFrom)]
		room := to.grow(8 * len(some))
		for i, r := range some {
			end += len(r)
			binary.NativeEndian.PutUint64(room[8*i:], uint64(end))
		}
		runs = runs[len(some):]
	}
}

func writeRuns[Run run](to *pieces, runs []Run, size int) {
	for i := range runs {
		if n := len(runs[i]); n > 0 {
			to.add(unsafe.Slice(*(**byte)(unsafe.Pointer(&runs[i])), n*size)) // both types start with their pointer
		}
	}
}
