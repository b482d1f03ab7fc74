package worker

import (
	"context"
	"sync"

	"github.com/tensorrepl/tensorrepl/repl"
)

// relay takes what workers show to the Output of the newest cell, one call at a time.
// On its way to a notebook, output passes a budget and then a batcher. A terminal or a pipe gets all of it,
// and by reading slowly holds the worker back.
type relay struct {
	mu      sync.Mutex
	out     repl.Output
	budget  *budget // nil unless the medium is rich
	batcher *batcher

	running context.Context // ends with the cell; nil between cells
	asking  sync.WaitGroup
}

// begin directs output to a new cell. The function that it returns ends the cell.
func (r *relay) begin(ctx context.Context, out repl.Output, rich bool) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flush()
	r.out, r.running, r.budget = out, ctx, nil
	if rich {
		r.batcher = &batcher{mu: &r.mu, next: r.deliver}
		r.budget = newBudget(r.batcher.add)
	}
	return func() {
		r.mu.Lock()
		r.flush()
		r.running = nil
		r.mu.Unlock()
		cancel()
		r.asking.Wait()
	}
}

func (r *relay) flush() {
	if r.budget != nil {
		r.budget.report()
		r.batcher.flush()
	}
}

func (r *relay) show(e event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.budget != nil:
		r.budget.add(e)
	case r.out != nil:
		r.deliver(e)
	}
}

func (r *relay) deliver(e event) {
	switch e.Op {
	case opWrite:
		r.out.Write(e.Stream, e.Text)
	case opResult:
		r.out.Result(e.Content.unpack())
	case opClear:
		r.out.Clear(e.Wait)
	default:
		r.out.Display(e.Content.unpack(), e.Op == opUpdate)
	}
}

// ask prompts the user of the running cell, and calls answer later.
// An interrupted prompt gets no answer, or the cell might run on as if its input had ended.
func (r *relay) ask(prompt string, password bool, answer func(line string, answered bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, out := r.running, r.out
	if ctx == nil {
		go answer("", false)
		return
	}
	r.flush()
	r.asking.Go(func() {
		if line, err := out.Input(ctx, prompt, password); ctx.Err() == nil {
			go answer(line, err == nil)
		}
	})
}

// stalled reports whether the front end is holding output back, and if so waits for it.
func (r *relay) stalled() bool {
	free := r.mu.TryLock()
	if !free {
		r.mu.Lock()
	}
	defer r.mu.Unlock()
	return !free
}
