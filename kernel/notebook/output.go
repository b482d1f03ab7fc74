package notebook

import (
	"context"
	"io"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// outputType is a kind of output, named as nbformat names it.
type outputType string

const (
	streamOutput  outputType = "stream"
	resultOutput  outputType = "execute_result"
	displayOutput outputType = "display_data"
	errorOutput   outputType = "error"
)

// output is one thing under a cell. Its type says which of the other fields count.
type output struct {
	kind      outputType
	stream    repl.Stream
	text      []byte
	bundle    content.Bundle
	displayID string
	failure   *repl.Failure
}

// stored returns the output in the form that the file holds.
func (o *output) stored(count *int) map[string]any {
	switch o.kind {
	case streamOutput:
		return map[string]any{"output_type": o.kind, "name": o.stream, "text": multiline(o.text)}
	case errorOutput:
		e := content.NewError(o.failure)
		return map[string]any{"output_type": o.kind, "ename": e.Name, "evalue": e.Value, "traceback": e.Traceback}
	}
	data := map[string]any{}
	for mime, value := range o.bundle.Data {
		data[mime] = value
		if strings.HasPrefix(mime, "text/") || mime == display.MIMETypeSVG || mime == display.MIMETypeJavaScript {
			text, _ := o.bundle.Text(mime)
			data[mime] = multiline(text)
		}
	}
	stored := map[string]any{"output_type": o.kind, "data": data, "metadata": o.bundle.Metadata}
	if o.kind == resultOutput {
		stored["execution_count"] = count
	}
	return stored
}

// recording is what the cells of one run share: a display may be updated from a later cell.
type recording struct {
	mu       sync.Mutex
	displays map[string]map[*output]struct{}
	ended    bool // goroutines may print on, but the notebook no longer changes
}

func (r *recording) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
}

// recorder puts what a cell shows under it, as a notebook's front end would.
type recorder struct {
	*recording
	cell        *cell
	clearOnNext bool
}

func (r *recorder) change(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		do()
	}
}

func (r *recorder) add(o *output) {
	r.change(func() {
		if r.clearOnNext {
			r.clear()
		}
		if n := len(r.cell.outputs); n > 0 && o.kind == streamOutput && r.cell.outputs[n-1].stream == o.stream {
			r.cell.outputs[n-1].text = append(r.cell.outputs[n-1].text, o.text...)
			return
		}
		r.cell.outputs = append(r.cell.outputs, o)
		if o.displayID == "" {
			return
		}
		if r.displays[o.displayID] == nil {
			r.displays[o.displayID] = map[*output]struct{}{}
		}
		r.displays[o.displayID][o] = struct{}{}
	})
}

func (r *recorder) clear() {
	for _, o := range r.cell.outputs {
		if delete(r.displays[o.displayID], o); len(r.displays[o.displayID]) == 0 {
			delete(r.displays, o.displayID)
		}
	}
	r.cell.outputs, r.clearOnNext = nil, false
}

func (r *recorder) Write(stream repl.Stream, text string) {
	r.add(&output{kind: streamOutput, stream: stream, text: []byte(text)})
}

func (r *recorder) Result(value display.Data) {
	r.add(&output{kind: resultOutput, bundle: content.NewBundle(value), displayID: content.DisplayID(value)})
}

func (r *recorder) Display(value display.Data, update bool) {
	bundle, id := content.NewBundle(value), content.DisplayID(value)
	if !update {
		r.add(&output{kind: displayOutput, bundle: bundle, displayID: id})
		return
	}
	r.change(func() {
		for o := range r.displays[id] {
			o.bundle = bundle
		}
	})
}

func (r *recorder) Clear(wait bool) {
	r.change(func() {
		if r.clearOnNext = wait; !wait {
			r.clear()
		}
	})
}

func (*recorder) Input(context.Context, string, bool) (string, error) { return "", io.EOF }
