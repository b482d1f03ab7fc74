//go:build unix

package cpu

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// fenced returns size bytes that end, or else start, at a page that faults when touched.
// The rest of their pages is the margin.
func fenced(t *testing.T, size int, atEnd bool) (inside, margin []byte) {
	page := os.Getpagesize()
	usable := (size/page + 1) * page
	region, err := unix.Mmap(-1, 0, usable+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(region) })
	open := region[page : page+usable]
	if err := unix.Mprotect(open, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	if atEnd {
		return open[usable-size:], open[:usable-size]
	}
	return open[:size], open[size:]
}
