package kernel

import (
	"context"
	"io"
	"sync"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// output turns what one execution shows into IOPub messages.
type output struct {
	kernel *Kernel
	parent []byte // the header that the messages answer
	count  int

	mu       sync.Mutex
	finished bool
	muted    bool     // until it has finished, nothing is published
	paging   bool     // until it has finished, content goes to pages
	asker    *request // whose client answers prompts; nil for nobody
	result   content.Bundle
	pages    []object
}

// newOutput files messages under the newest visible cell. After a silent execution,
// that is where whatever goroutines go on printing belongs.
func (k *Kernel) newOutput() *output {
	o := &output{kernel: k, count: k.count, result: content.NewBundle(display.Data{}), pages: []object{}}
	if k.shown != nil {
		o.parent = k.shown.header
	}
	return o
}

// finish publishes what is pending. From then on, result and pages do not change.
func (o *output) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.finished, o.muted, o.paging, o.asker = true, false, false, nil
	o.kernel.outbox.flush()
}

func (o *output) post(e event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.paging && e.bundle.Data != nil:
		o.pages = append(o.pages, object{"source": "page", "data": e.bundle.Data, "start": 0})
		return
	case e.kind == resultEvent && !o.finished:
		o.result = e.bundle
	}
	if !o.muted {
		e.source = o
		o.kernel.outbox.post(e)
	}
}

func (o *output) Write(stream repl.Stream, text string) {
	o.post(event{kind: streamEvent, stream: stream, text: []byte(text)})
}

func (o *output) Result(value display.Data) { o.show(resultEvent, value) }

func (o *output) Display(value display.Data, update bool) {
	if update {
		o.show(updateEvent, value)
	} else {
		o.show(displayEvent, value)
	}
}

func (o *output) show(kind eventKind, value display.Data) {
	o.post(event{kind: kind, bundle: content.NewBundle(value), displayID: content.DisplayID(value)})
}

func (o *output) Clear(wait bool) { o.post(event{kind: clearEvent, wait: wait}) }

func (o *output) Input(ctx context.Context, prompt string, password bool) (string, error) {
	o.mu.Lock()
	asker := o.asker
	o.mu.Unlock()
	if asker == nil {
		return "", io.EOF
	}
	o.kernel.outbox.flush()
	return o.kernel.ask(ctx, asker, prompt, password)
}
