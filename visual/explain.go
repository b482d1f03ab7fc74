package visual

import (
	"sync"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/explain"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Explain runs f and shows each op that it ran, in order: the line that called it, its arguments and
// results, where its rows went and its time. A notebook steps through them, with a picture of each.
// The ops in a branch, a time step or a backward pass come under the op that ran them.
// If an op is misused, the steps up to it are shown with its error. To ask more of the run, use [Trace].
func Explain(f func()) *Chart { return &record("Explain", f).Chart }

// Recording is the ops that a function ran. It shows itself as [Explain] does, and keeps every tensor
// that those ops took or made.
type Recording struct {
	Chart
	run *explain.Run
}

// Trace runs f and records the ops that it runs on its own goroutine. The misuse of an op ends f, and is
// kept as Err; any other panic passes through.
func Trace(f func()) *Recording { return record("Trace", f) }

func record(op fault.Op, f func()) *Recording {
	if f == nil {
		panic(op.Errorf("f is nil; want a function that calls ops"))
	}
	run := explain.Record(f)
	return &Recording{Chart{figure: lateStory(sync.OnceValue(run.Story))}, run}
}

// lateStory is told only if someone looks.
type lateStory func() *figure.Story

func (s lateStory) Lines(width, height int) []styled.Line { return s().Lines(width, height) }
func (s lateStory) Scene() *scene.Scene                   { return s().Scene() }
func (s lateStory) HTML(sources ...scene.Source) string   { return s().HTML(sources...) }

func (r *Recording) given(op fault.Op) *explain.Run {
	if r == nil || r.run == nil {
		panic(op.Errorf("the recording is nil; want one from visual.Trace"))
	}
	return r.run
}

// Err returns the [*ragged.Error] that ended the function, or nil.
func (r *Recording) Err() error { return r.given("Err").Err }

// Ops returns the name of each step, such as "Gather" or "gradient of Gather". Step 1 is the first.
func (r *Recording) Ops() []string {
	names := make([]string, len(r.given("Ops").Steps))
	for i, call := range r.run.Steps {
		names[i] = explain.Title(call)
	}
	return names
}

// Step charts step n, counting from 1, as [Op] does.
func (r *Recording) Step(n int) *Chart {
	const op fault.Op = "Step"
	steps := r.given(op).Steps
	if n < 1 || n > len(steps) {
		panic(op.Errorf("there is no step %d: %s ran, and steps count from 1", n, fault.Count(len(steps), "op")))
	}
	return &Chart{figure: r.run.Picture(steps[n-1])}
}

// Origin says which input rows made x.At(indices...), and through which ops. X is a tensor that a recorded
// op took or made, or a field or the values of one. Values are followed; masks, indices and keys only steer.
func (r *Recording) Origin(x *ragged.Tensor, indices ...int) *Provenance {
	return provenance(r.given("Origin").Origin((*array.Array)(x), indices))
}

// Fate says where x.At(indices...) went, or which op dropped it. It takes the tensors that Origin does.
func (r *Recording) Fate(x *ragged.Tensor, indices ...int) *Provenance {
	return provenance(r.given("Fate").Fate((*array.Array)(x), indices))
}

// FirstNaN says which op, or which op's gradient, first made a NaN from values that were not NaN, and gives
// the origin of that element. If none did, it says whether an input held one.
func (r *Recording) FirstNaN() *Provenance { return provenance(r.given("FirstNaN").FirstNaN()) }

// Provenance is the trail of some elements through a recording. It shows itself as a list of the ops on it.
type Provenance struct {
	Chart
	trail *explain.Trail
}

func provenance(trail *explain.Trail) *Provenance {
	return &Provenance{Chart{figure: trail.Story}, trail}
}

func (p *Provenance) given(op fault.Op) *explain.Trail {
	if p == nil || p.trail == nil {
		panic(op.Errorf("the provenance is nil; want one from a recording's Origin, Fate or FirstNaN"))
	}
	return p.trail
}

// Rows returns the rows of x that are on the trail, as ascending positions in x.Values().
// X may be an input, a result or anything between.
func (p *Provenance) Rows(x *ragged.Tensor) []int {
	return p.given("Rows").Rows("Rows", (*array.Array)(x))
}

// Op returns the name of the first op that dropped the elements, or that made the NaN. It is empty if none did.
func (p *Provenance) Op() string {
	if culprit := p.given("Op").Culprit; culprit != nil {
		return explain.Title(culprit)
	}
	return ""
}

// Complete reports whether the whole trail is known. It is not if it meets an op that does not say which
// rows made which, if the recording filled up, or if other goroutines ran ops; Rows may then lack some.
func (p *Provenance) Complete() bool { return p.given("Complete").Complete }
