package trace

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/goroutine"
)

// A recording keeps every column alive, so it stops before the next op once it has this much.
const (
	MostCalls    = 100_000
	MostBytes    = 4 << 30
	columnBytes  = 512 // what it costs to know of a column
	mentionBytes = 64  // charged for each column of each argument, which bounds the time that long lists take
)

// Recorder keeps every step of one goroutine, where a [Tape] keeps those that start from some columns.
// It knows a column by its memory, so it follows tensors that were made before it started.
type Recorder struct {
	// Root holds the calls.
	Root Call
	// Full says that the recording stopped early.
	Full bool
	// Elsewhere counts the ops that other goroutines ran meanwhile.
	Elsewhere int

	columns  []*Column
	byMemory map[Data]*Column
	open     *Call
	frames   []frame
	settle   func()
	overhead time.Duration
	calls    int
	bytes    int
}

// Data is a column as ops hold it: the values, or for strings and sequences their offsets.
type Data struct {
	Buffer device.Buffer
	Len    int
	Serial uint32 // tells apart steps that give the same memory
}

var (
	running   atomic.Int32
	recorders sync.Map // by goroutine
	elsewhere atomic.Int64
)

// Recording reports whether any goroutine is recording.
func Recording() bool { return running.Load() > 0 }

// Current returns the recorder of the calling goroutine, or nil.
func Current() *Recorder {
	if !Recording() {
		return nil
	}
	return current()
}

func current() *Recorder {
	found, _ := recorders.Load(goroutine.ID())
	r, _ := found.(*Recorder)
	if r != nil && r.open.IsPart && (r.calls >= MostCalls || r.bytes >= MostBytes) {
		r.Full = true
	}
	if r == nil || r.Full {
		return nil
	}
	return r
}

// Run records what f does on this goroutine, and hides that from a recorder further out.
// Settle waits for the work that devices have queued.
func (r *Recorder) Run(f, settle func()) {
	r.Root.IsPart, r.open, r.settle, r.byMemory = true, &r.Root, settle, map[Data]*Column{}
	id, before := goroutine.ID(), elsewhere.Load()
	outer, nested := recorders.Swap(id, r)
	running.Add(1)
	defer func() {
		running.Add(-1)
		if recorders.Delete(id); nested {
			recorders.Store(id, outer)
		}
		r.Root.Columns, r.frames = r.columns, nil
		if !r.Full {
			r.Elsewhere = int(elsewhere.Load() - before)
		}
	}()
	f()
}

// Column returns the column that holds data, or nil if the recording never met it.
func (r *Recorder) Column(data Data) *Column { return r.byMemory[data] }

// Record notes the step that made a column.
func (r *Recorder) Record(step Step, made Data, inputs ...Data) *Column {
	c := &Column{Kind: Derived, reads: step.Reads, starts: make([]int, 1, len(inputs)+1)}
	for k, input := range inputs {
		c.inputs, c.starts = append(c.inputs, r.meet(input, r.unexplained())), append(c.starts, c.starts[k]+input.Len)
	}
	r.bytes += step.Reads.plan.Starts.Size()
	return r.add(c, made)
}

// Constant notes a column that was made from no tensor's values.
func (r *Recorder) Constant(made Data) { r.meet(made, Constant) }

// unexplained returns the kind of a column that turns up now without a step: an op must account for its own.
func (r *Recorder) unexplained() Kind {
	if r.open.IsPart {
		return Given
	}
	return Unknown
}

// meet returns the column that holds data, which is of the given kind if it is new.
func (r *Recorder) meet(data Data, kind Kind) *Column {
	if c := r.Column(data); c != nil {
		return c
	}
	return r.add(&Column{Kind: kind}, data)
}

func (r *Recorder) add(c *Column, data Data) *Column {
	c.Call, c.number, c.size = r.open, len(r.columns), data.Len
	r.columns, r.byMemory[data] = append(r.columns, c), c
	if r.bytes += columnBytes; c.Kind != Given {
		r.bytes += data.Buffer.Size()
	}
	return c
}
