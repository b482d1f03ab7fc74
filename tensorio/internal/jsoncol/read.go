package jsoncol

import (
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Read returns the values in a text, which may span lines, as the entries of an array.
func Read(t source.Text) *array.Array {
	text := t.Whole()
	return join([]*node{parse(text, 1, false, nil)}, len(text))
}

// ReadLines returns the values in a text, one to a line, as the entries of an array.
func ReadLines(t source.Text) *array.Array {
	var (
		latest atomic.Pointer[node]
		size   atomic.Int64
	)
	roots := source.Parse(t, source.WholeLines, func(b source.Block) *node {
		root := parse(b.Text, b.Line, true, latest.Load())
		latest.Store(root)
		size.Add(int64(len(b.Text)))
		return root
	})
	return join(roots, int(size.Load()))
}
