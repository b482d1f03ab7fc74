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
	kernel  *Kernel
	parent  []byte // the header that the messages answer
	count   int
	streams streams
	result  content.Bundle // set, if at all, before the execution ends

	mu     sync.Mutex
	muted  bool     // until the execution ends, nothing is published
	paging bool     // until it ends, content goes to pages
	asker  *request // until it ends, whose client answers prompts; nil for nobody
	pages  []object
}

// newOutput files messages under the newest visible cell. After a silent execution,
// that is where whatever goroutines go on printing belongs.
func (k *Kernel) newOutput() *output {
	o := &output{kernel: k, parent: k.shown, count: k.count, result: content.NewBundle(display.Data{}), pages: []object{}}
	o.streams.publish = func(stream repl.Stream, text string) {
		k.publish(o.parent, "stream", object{"name": stream, "text": text})
	}
	return o
}

// finish publishes the text that is pending.
func (o *output) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.muted, o.paging, o.asker = false, false, nil
	o.streams.flush()
}

// publish sends a message after the text that came before it. The caller holds mu.
func (o *output) publish(kind string, body object) {
	if !o.muted {
		o.streams.flush()
		o.kernel.publish(o.parent, kind, body)
	}
}

func (o *output) Write(stream repl.Stream, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.muted {
		o.streams.write(stream, text)
	}
}

func (o *output) Result(value display.Data) {
	o.result = o.show("execute_result", value, object{"execution_count": o.count})
}

func (o *output) Display(value display.Data, update bool) {
	if update {
		o.show("update_display_data", value, object{})
	} else {
		o.show("display_data", value, object{})
	}
}

// show adds content to the body of a message, sends that, and returns the content as it was encoded.
func (o *output) show(kind string, value display.Data, body object) content.Bundle {
	bundle, transient := content.NewBundle(value), object{}
	if id := content.DisplayID(value); id != "" {
		transient[display.IDKey] = id
	}
	body["data"], body["metadata"], body["transient"] = bundle.Data, bundle.Metadata, transient
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.paging {
		o.pages = append(o.pages, object{"source": "page", "data": bundle.Data, "start": 0})
	} else {
		o.publish(kind, body)
	}
	return bundle
}

func (o *output) Clear(wait bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.publish("clear_output", object{"wait": wait})
}

func (o *output) Input(ctx context.Context, prompt string, password bool) (string, error) {
	o.mu.Lock()
	asker := o.asker
	o.mu.Unlock()
	if asker == nil {
		return "", io.EOF
	}
	o.streams.flush()
	return o.kernel.ask(ctx, asker, prompt, password)
}
