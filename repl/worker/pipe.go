package worker

import (
	"bufio"
	"encoding/gob"
	"io"
	"sync"
)

// keptBuffer is the size of message after which a pipe starts a new stream of gobs,
// since an encoder keeps for good a buffer as large as its largest.
const keptBuffer = 256 << 10

type envelope[Message any] struct {
	Message Message
	Renew   bool // there is no message, and a new stream follows
}

// sender is the writing end of a pipe of messages. Any goroutine may use it.
type sender[Message any] struct {
	mu      sync.Mutex
	pipe    meter
	encoder *gob.Encoder
}

func newSender[Message any](pipe io.Writer) *sender[Message] {
	s := &sender[Message]{pipe: meter{Writer: pipe}}
	s.encoder = gob.NewEncoder(&s.pipe)
	return s
}

// send ignores errors: they mean that the other process has gone, which the pipe from it tells too.
func (s *sender[Message]) send(m Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pipe.bytes = 0
	if _ = s.encoder.Encode(envelope[Message]{Message: m}); s.pipe.bytes > keptBuffer {
		_ = s.encoder.Encode(envelope[Message]{Renew: true})
		s.encoder = gob.NewEncoder(&s.pipe)
	}
}

type meter struct {
	io.Writer
	bytes int
}

func (m *meter) Write(p []byte) (int, error) {
	m.bytes += len(p)
	return m.Writer.Write(p)
}

// receiver returns the reading end of a pipe of messages, which reports false once that has ended.
func receiver[Message any](pipe io.Reader) func() (Message, bool) {
	buffered := bufio.NewReader(pipe) // or each decoder would read ahead into a buffer of its own
	decoder := gob.NewDecoder(buffered)
	return func() (Message, bool) {
		for {
			var e envelope[Message]
			if err := decoder.Decode(&e); err != nil || !e.Renew {
				return e.Message, err == nil
			}
			decoder = gob.NewDecoder(buffered)
		}
	}
}
