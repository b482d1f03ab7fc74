package device

import "sync"

// Paged returns b for reading a little here and there: each trip to the device fetches a page, and keeps it.
// The result is only for reading, since it counts as being on a device of its own.
func (b Buffer) Paged() Buffer {
	if _, paged := b.Device().(*pager); b.Present() && !paged {
		b.dev = new(Backend(&pager{Backend: b.Device(), whole: b, pages: map[int][]byte{}}))
		b.count &^= inHost
	}
	return b
}

// pager is the device of one buffer and of its slices.
type pager struct {
	Backend
	whole Buffer
	mu    sync.Mutex
	pages map[int][]byte
}

const pageBytes = 4096

func (p *pager) Read(dst []byte, src Buffer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for at := src.offset - p.whole.offset; len(dst) > 0; {
		number, elements := at/pageBytes, pageBytes/p.whole.DType().Size()
		if p.pages[number] == nil {
			p.pages[number] = Download[byte](p.whole.Slice(number*elements, min((number+1)*elements, p.whole.Len())))
		}
		n := copy(dst, p.pages[number][at%pageBytes:])
		dst, at = dst[n:], at+n
	}
}
