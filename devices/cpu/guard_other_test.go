//go:build !unix

package cpu

import "testing"

// fenced returns size bytes, and a margin before or after them.
func fenced(_ *testing.T, size int, atEnd bool) (inside, margin []byte) {
	const width = 256
	region := make([]byte, size+width+1)
	if atEnd {
		return region[width:][:size], region[:width]
	}
	return region[:size], region[size:]
}
