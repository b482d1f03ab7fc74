package tensorio

import (
	"bufio"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asUTF8 follows a byte-order mark, and passes any other file through for its parser to check.
func asUTF8(r io.Reader) io.Reader {
	// The transformer reads 4 KiB at a time, which is too little for a system call.
	return transform.NewReader(bufio.NewReaderSize(r, 128<<10), unicode.BOMOverride(transform.Nop))
}
