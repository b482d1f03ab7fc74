package kernel

import (
	"slices"
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// The Jupyter server discards output above 1,000 messages a second. These keep to half of that.
const (
	flushEvery  = 50 * time.Millisecond
	flushBudget = 25
)

// eventKind is the type of an IOPub message that carries output.
type eventKind string

const (
	streamEvent  eventKind = "stream"
	resultEvent  eventKind = "execute_result"
	displayEvent eventKind = "display_data"
	updateEvent  eventKind = "update_display_data"
	clearEvent   eventKind = "clear_output"
)

// event is one piece of output. Its kind says which of the other fields count.
type event struct {
	kind      eventKind
	source    *output
	stream    repl.Stream
	text      []byte
	bundle    content.Bundle
	displayID string
	wait      bool
}

func (e event) body() object {
	switch e.kind {
	case streamEvent:
		return object{"name": e.stream, "text": string(e.text)}
	case clearEvent:
		return object{"wait": e.wait}
	}
	transient := object{}
	if e.displayID != "" {
		transient[display.IDKey] = e.displayID
	}
	body := object{"data": e.bundle.Data, "metadata": e.bundle.Metadata, "transient": transient}
	if e.kind == resultEvent {
		body["execution_count"] = e.source.count
	}
	return body
}

// outbox holds output for a moment, so that a loop that prints or redraws makes few messages.
type outbox struct {
	publish func(parent []byte, kind string, body any)

	mu      sync.Mutex
	pending []event
	timer   *time.Timer
}

func (b *outbox) post(e event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.pending) == 0 {
		b.timer = time.AfterFunc(flushEvery, b.flush)
	}
	b.pending = appendJoining(b.pending, e, 1)
}

func (b *outbox) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.pending) == 0 {
		return
	}
	b.timer.Stop()
	if len(b.pending) > flushBudget {
		b.pending = compact(b.pending)
	}
	for _, e := range b.pending {
		b.publish(e.source.parent, string(e.kind), e.body())
	}
	b.pending = nil
}

// appendJoining adds an event. Text joins its stream's, if that is among the last few events and only text follows.
func appendJoining(events []event, e event, few int) []event {
	for i := len(events) - 1; e.kind == streamEvent && i >= max(0, len(events)-few) && events[i].kind == streamEvent; i-- {
		if last := &events[i]; last.stream == e.stream && last.source == e.source {
			last.text = append(last.text, e.text...)
			return events
		}
	}
	return append(events, e)
}

// compact leaves out what would be cleared or redrawn before anyone saw it,
// and stops keeping stdout and stderr in step with each other.
func compact(events []event) []event {
	var visible []event
	cleared, followed, redrawn := map[*output]bool{}, map[*output]bool{}, map[string]bool{}
	for _, e := range slices.Backward(events) {
		switch {
		case e.kind == updateEvent: // it may be drawn in another cell, which no clearing reaches
			if redrawn[e.displayID] {
				continue
			}
			redrawn[e.displayID] = true
		case cleared[e.source]:
			continue
		case e.kind != clearEvent:
			followed[e.source] = true
		case !e.wait || followed[e.source]: // a clear that waits does nothing until more output follows
			cleared[e.source] = true
		}
		visible = append(visible, e)
	}
	var joined []event
	for _, e := range slices.Backward(visible) {
		joined = appendJoining(joined, e, 2)
	}
	return joined
}
