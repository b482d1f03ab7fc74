package kernel

import (
	"io"
	"log"
	"time"
)

const logLinesPerMinute = 20

func newLogger(out io.Writer) *log.Logger {
	return log.New(&throttle{out: out}, "tensorrepl kernel: ", 0)
}

// throttle keeps a misbehaving peer from filling the server's log. A log.Logger calls it one line at a time.
type throttle struct {
	out   io.Writer
	since time.Time
	lines int
}

func (t *throttle) Write(line []byte) (int, error) {
	if now := time.Now(); now.Sub(t.since) > time.Minute {
		t.since, t.lines = now, 0
	}
	if t.lines++; t.lines > logLinesPerMinute {
		return len(line), nil
	}
	return t.out.Write(line)
}
