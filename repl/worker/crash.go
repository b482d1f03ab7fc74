package worker

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	dumpWait  = time.Second // a dying runtime has printed all its stacks by then
	dumpLimit = 8 << 20
)

// dumpStart matches the line with which the Go runtime begins its last words.
var dumpStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(fatal error: |panic: |runtime: |SIG[A-Z]+: |unexpected fault address )`)
})

// lastWords keeps the stack dump of a dying worker from the user. It holds back stderr from anything that looks
// like the start of one, until the worker shows that it is alive or the wait runs out.
type lastWords struct {
	write func(text string)

	mu    sync.Mutex
	held  strings.Builder
	timer *time.Timer
}

func (w *lastWords) filter(text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held.Len() == 0 {
		start := dumpStart().FindStringIndex(text)
		if start == nil {
			w.write(text)
			return
		}
		if start[0] > 0 {
			w.write(text[:start[0]])
		}
		text = text[start[0]:]
		w.timer = time.AfterFunc(dumpWait, w.release)
	}
	if w.held.WriteString(text); w.held.Len() > dumpLimit {
		w.write(w.take())
	}
}

// release passes on what was held back, for it was no dump after all.
func (w *lastWords) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if text := w.take(); text != "" {
		w.write(text)
	}
}

func (w *lastWords) take() string {
	if w.timer != nil {
		w.timer.Stop()
	}
	defer w.held.Reset()
	return w.held.String()
}

// cause says why the worker ended, as a clause about "it".
func (w *lastWords) cause(state *os.ProcessState) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	dump := w.take()
	for line := range strings.Lines(dump) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "SIG") {
			return "it crashed with " + strings.TrimSpace(line)
		}
	}
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case !status.Signaled():
		return fmt.Sprintf("it exited with status %d", state.ExitCode())
	case status.Signal() == syscall.SIGKILL:
		return "it was killed, most likely by the system for using too much memory" + containerNote()
	}
	return fmt.Sprintf("it received the signal %q", status.Signal())
}
