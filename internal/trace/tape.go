// Package trace records what ops do to columns. An op states each [Step] once, and two kinds of listener keep it.
//
// A [Tape], for gradients, travels with the data: a column carries a [Mark] for each open tape that it depends
// on. So views and constructors, which only rearrange columns, are traced without knowing it, and goroutines
// that trace at the same time do not meet.
//
// A [Recorder], for explanations, belongs to a goroutine. It keeps every step there, with the calls around them.
package trace

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Step is how one column was made.
type Step struct {
	// Pull passes the cotangent of the column back to the step's inputs. It must not write to it.
	Pull func(cotangent device.Buffer, inputs Inputs)
	// Reads says which elements of the inputs made each element of the column.
	Reads Relation
	// Recorded is the column in the goroutine's recording, if there is one.
	Recorded *Column
}

// Tape is the steps made from some watched columns, in order.
type Tape struct {
	closed atomic.Bool
	mu     sync.Mutex
	steps  []entry
	others []*Tape // tapes whose columns took part in these steps
}

// entry is what a tape keeps of a [Step].
type entry struct {
	pull     func(cotangent device.Buffer, inputs Inputs)
	recorded *Column
	inputs   []int // steps on this tape; -1 for a column that is not on it
	size     int   // elements in the column
}

// Mark says which step made a column, for each tape that the column is on. Nil is on none.
type Mark struct {
	tape *Tape
	step int
	next *Mark
}

// Live reports whether the column is on an open tape.
func (m *Mark) Live() bool {
	for ; m != nil; m = m.next {
		if !m.tape.closed.Load() {
			return true
		}
	}
	return false
}

// on returns the column's step on t, or -1.
func (m *Mark) on(t *Tape) int {
	for ; m != nil; m = m.next {
		if m.tape == t {
			return m.step
		}
	}
	return -1
}

// Watch puts a column of size elements on t, and returns its new mark.
func (t *Tape) Watch(column *Mark, size int) *Mark {
	tapes := openTapes(column)
	if len(tapes) == 0 {
		column = nil // or a training loop would chain up every closed tape
	}
	return t.append(entry{size: size}, tapes, column)
}

// Record notes a step on every open tape that one of its inputs is on, and returns the mark of its column.
func Record(step Step, size int, inputs ...*Mark) *Mark {
	var mark *Mark
	tapes := openTapes(inputs...)
	for _, t := range tapes {
		e := entry{pull: step.Pull, recorded: step.Recorded, size: size, inputs: make([]int, len(inputs))}
		for i, input := range inputs {
			e.inputs[i] = input.on(t)
		}
		mark = t.append(e, tapes, mark)
	}
	return mark
}

// Close stops recording and drops the steps, so that a column that outlives the tape keeps nothing alive.
func (t *Tape) Close() {
	t.closed.Store(true)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps, t.others = nil, nil
}

func (t *Tape) append(e entry, met []*Tape, next *Mark) *Mark {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.steps == nil {
		t.steps = make([]entry, 0, 4)
	}
	t.steps = append(t.steps, e)
	for _, other := range met {
		if other != t && !slices.Contains(t.others, other) {
			t.others = append(t.others, other)
		}
	}
	return &Mark{t, len(t.steps) - 1, next}
}

func openTapes(columns ...*Mark) []*Tape {
	var tapes []*Tape
	for _, m := range columns {
		for ; m != nil; m = m.next {
			if !m.tape.closed.Load() && !slices.Contains(tapes, m.tape) {
				tapes = append(tapes, m.tape)
			}
		}
	}
	return tapes
}
