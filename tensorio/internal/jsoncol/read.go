package jsoncol

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tensorrepl/tensorrepl/internal/array"
)

// blockSize is how much text one goroutine parses at a time.
const blockSize = 1 << 20

// Read returns the values in r, which may span lines, as the entries of an array.
func Read(r io.Reader) (*array.Array, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	root, err := parse(text, 1, false, nil)
	if err != nil {
		return nil, err
	}
	return join([]*column{root}, len(text))
}

// ReadLines returns the values in r, one to a line, as the entries of an array.
func ReadLines(r io.Reader) (*array.Array, error) { return readBlocks(r, blockSize) }

func readBlocks(r io.Reader, size int) (*array.Array, error) {
	type block struct {
		root *column
		err  error
	}
	var (
		blocks  []*block
		parsers errgroup.Group
		failed  atomic.Bool
		latest  atomic.Pointer[column]
		readErr error
	)
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	reader := bufio.NewReader(r)
	line, total := 1, 0
	for readErr == nil && !failed.Load() {
		var text []byte
		text, readErr = nextBlock(reader, size)
		b, firstLine := &block{}, line
		blocks = append(blocks, b)
		line += bytes.Count(text, []byte("\n"))
		total += len(text)
		parsers.Go(func() error {
			if b.root, b.err = parse(text, firstLine, true, latest.Load()); b.err != nil {
				failed.Store(true)
			}
			latest.Store(b.root)
			return nil
		})
	}
	_ = parsers.Wait() // each block keeps its own error, so that the first in the file is reported
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return nil, readErr
	}
	roots := make([]*column, len(blocks))
	for i, b := range blocks {
		if b.err != nil {
			return nil, b.err
		}
		roots[i] = b.root
	}
	return join(roots, total)
}

// nextBlock reads about size bytes, up to the end of a line. It returns io.EOF with the last block.
func nextBlock(r *bufio.Reader, size int) ([]byte, error) {
	text := make([]byte, size, size+size/16)
	n, err := io.ReadFull(r, text)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	if err != nil {
		return text[:n], err
	}
	rest, err := r.ReadBytes('\n')
	return append(text, rest...), err
}
