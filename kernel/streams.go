package kernel

import (
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/repl"
)

// The Jupyter server discards output above 1,000 messages a second. These keep text to half of that.
const (
	flushEvery = 50 * time.Millisecond
	maxPieces  = 25
)

// streams holds a cell's printed text for a moment, so that a loop that prints makes few messages.
type streams struct {
	publish func(stream repl.Stream, text string)

	mu      sync.Mutex
	pending []piece // stdout and stderr by turns
	timer   *time.Timer
}

type piece struct {
	stream repl.Stream
	text   []byte
}

func (s *streams) write(stream repl.Stream, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := len(s.pending) - 1
	if i < 0 {
		s.timer = time.AfterFunc(flushEvery, s.flush)
	}
	switch {
	case i >= 0 && s.pending[i].stream == stream:
	case len(s.pending) == maxPieces: // the streams change too often to be kept in step
		i--
	default:
		s.pending, i = append(s.pending, piece{stream: stream}), i+1
	}
	s.pending[i].text = append(s.pending[i].text, text...)
}

func (s *streams) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) > 0 {
		s.timer.Stop()
	}
	for _, p := range s.pending {
		s.publish(p.stream, string(p.text))
	}
	s.pending = nil
}
