package kernel

import (
	"context"
	"encoding/json"
	"io"
	"sync/atomic"
	"time"
)

const (
	// A client's sockets connect one by one, so its stdin may be later than its first cell.
	stdinPatience = 5 * time.Second
	stdinRetry    = 10 * time.Millisecond

	endOfInput = "\x04" // what a console replies for Ctrl-D
)

// prompter matches input replies to the one prompt that is open.
type prompter struct {
	turn chan struct{} // held while asking
	open atomic.Pointer[question]
}

type question struct {
	identity string
	answer   chan string
}

// deliver drops a reply that nobody waits for, such as one to an interrupted prompt.
func (p *prompter) deliver(r *request) {
	var reply struct {
		Value string `json:"value"`
	}
	q := p.open.Load()
	if q == nil || r.kind != "input_reply" || r.peer.Identity() != q.identity || json.Unmarshal(r.content, &reply) != nil {
		return
	}
	if p.open.CompareAndSwap(q, nil) {
		q.answer <- reply.Value
	}
}

// ask prompts the client that sent a request: its stdin socket has the identity of its shell socket.
func (k *Kernel) ask(ctx context.Context, r *request, prompt string, password bool) (string, error) {
	select {
	case k.prompt.turn <- struct{}{}:
		defer func() { <-k.prompt.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	q := &question{r.peer.Identity(), make(chan string, 1)}
	k.prompt.open.Store(q)
	defer k.prompt.open.Store(nil)

	frames := k.codec.encode(r.route, "input_request", r.header, object{"prompt": prompt, "password": password})
	for deadline := time.Now().Add(stdinPatience); !k.stdin.SendTo(q.identity, frames) && ctx.Err() == nil; time.Sleep(stdinRetry) {
		if time.Now().After(deadline) {
			return "", io.EOF
		}
	}
	select {
	case line := <-q.answer:
		if line == endOfInput {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
