package worker

import (
	"bytes"
	"crypto/rand"
	"io"

	"github.com/tensorrepl/tensorrepl/repl/internal/runes"
)

// chunkSize is the most text that travels in one piece.
const chunkSize = 32 << 10

// newMark returns bytes that no program prints. No UTF-8 text has the first, so text is never held back in doubt.
func newMark() []byte { return append([]byte{0xFF}, rand.Text()...) }

// capture reads one of the worker's streams until it ends. It passes on the text in pieces that
// split no character, and calls atMark in place of each mark.
func capture(stream io.Reader, mark []byte, write func(text string), atMark func()) {
	buffer := make([]byte, 0, chunkSize)
	var joiner runes.Joiner // a character may be continued after a mark
	emit := func(raw []byte) {
		if text := joiner.Next(raw); text != "" {
			write(text)
		}
	}
	for {
		n, err := stream.Read(buffer[len(buffer):cap(buffer)])
		rest := buffer[:len(buffer)+n]
		for {
			text, after, found := bytes.Cut(rest, mark)
			if !found {
				break
			}
			emit(text)
			atMark()
			rest = after
		}
		if err != nil {
			if text := joiner.Partial + string(rest); text != "" {
				write(text)
			}
			return
		}
		sure := len(rest)
		if i := bytes.LastIndexByte(rest, mark[0]); i >= 0 && bytes.HasPrefix(mark, rest[i:]) {
			sure = i
		}
		emit(rest[:sure])
		buffer = append(buffer[:0], rest[sure:]...)
	}
}
