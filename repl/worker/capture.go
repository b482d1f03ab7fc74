package worker

import (
	"bytes"
	"crypto/rand"
	"io"
	"time"

	"github.com/tensorrepl/tensorrepl/repl/internal/runes"
)

const (
	chunkSize = 32 << 10    // the most text that travels in one piece
	drainWait = time.Second // for a dead worker's streams to end: a daemon that it started may hold them open
)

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

// gate is a captured stream that stops at each mark until it is told to pass.
type gate struct {
	reached chan struct{} // closed when the stream ends
	pass    chan struct{}
}

func openGate(stream io.Reader, mark []byte, write func(string)) *gate {
	g := &gate{reached: make(chan struct{}, 1), pass: make(chan struct{}, 1)}
	go func() {
		defer close(g.reached)
		capture(stream, mark, write, func() {
			g.reached <- struct{}{}
			<-g.pass
		})
	}()
	return g
}

// reach waits for the next mark, and reports false if the stream ends first.
func (g *gate) reach() bool {
	_, open := <-g.reached
	return open
}

// drain lets the stream run to its end.
func (g *gate) drain() {
	close(g.pass)
	timeout := time.After(drainWait)
	for open := true; open; {
		select {
		case _, open = <-g.reached:
		case <-timeout:
			return
		}
	}
}
