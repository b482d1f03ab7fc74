package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Scan runs a recurrence along every sequence of a level at once, as a dynamic RNN does. Step is called once
// for each time step, with the states and the entries of the sequences that are still running, longest
// first, and returns their next states. Several states travel as a [ragged.Record]. If all sequences
// are empty, it is called once with no items.
//
// Initial is a Go scalar, which fills a state shaped like a row of x; one such row; a scalar tensor; one item
// that all sequences start from; or one for each sequence. Scan returns the state after each entry, in the
// structure of x, and each sequence's final state: the initial one for an empty sequence, null for a null one.
func Scan(x *ragged.Tensor, level int, initial any, step func(state, input *ragged.Tensor) *ragged.Tensor) (states, final *ragged.Tensor) {
	if trace.Wanted() {
		return recordedPair("Scan", func() (*ragged.Tensor, *ragged.Tensor) { return Scan(x, level, initial, step) }, "x level initial step → states final", x, level, initial, step)
	}
	const op fault.Op = "Scan"
	const result = "the result of step"
	l := levelOf(op, "x", x, level)
	if step == nil {
		panic(op.Errorf("step is nil"))
	}
	start, s := initialStates(op, l, initial), rankTable(l.Array, 0).schedule(op)
	occupied := s.occupied()
	inputs, state := l.take(s.sources()), array.Take(device.Rows(occupied), start)

	edges := device.Download[int](s.bounds)
	if len(edges) == 1 {
		edges = append(edges, 0) // so that the results depend on what step uses, in an empty batch too
	}
	var steps []*array.Array
	for t := range len(edges) - 1 {
		running := edges[t+1] - edges[t]
		previous, input := tensor(state.Slice(0, running)), tensor(inputs.Slice(edges[t], edges[t+1]))
		state = tree(calling("time step", t, func() *ragged.Tensor { return step(previous, input) }, previous, input)).Like(op, result, start, "the initial state")
		if state.Len() != running {
			panic(op.Errorf("%s has %s at time step %d, but step was given %d; want one for each", result, fault.Count(state.Len(), "item"), t, running))
		}
		steps = append(steps, state)
	}

	all := s.fromSteps(steps...)
	lasts := array.Take(device.Runs{Starts: lookUp(s.offsets.Ends(), occupied), Shift: -1, Total: occupied.Len()}, all)
	finals := device.Iota(l.Device(), l.Len(), 0, 1)
	l.Device().Invert(finals, occupied, l.Len())
	return l.refilled(all), l.each(array.Take(device.Rows(finals), start, lasts))
}

// initialStates returns one state for each sequence.
func initialStates(op fault.Op, l level, initial any) *array.Array {
	if initial == nil {
		panic(op.Errorf("initial is nil; want a scalar, or one state for each sequence"))
	}
	rows := l.Rows()
	if array.IsGoScalar(initial) {
		if _, fits := array.FromGoScalar(l.Device(), l.DType(), initial); fits {
			return filled(op, "initial", rows, l.Len(), initial)
		}
	}
	given := valueOn(op, "initial", l.Device(), initial)
	switch {
	case given.IsScalar(), given.Kind() != array.Bundle && rows.Kind() == array.Axis && array.SameType(given.AsEntry(), rows):
		return copies(given.AsEntry(), l.Len())
	case l.above > 0 && sameLevels(given, l.x.Array, l.above):
		return given.Under(l.above)
	case given.WithItems(op, "initial").Len() == 1:
		return copies(given, l.Len())
	case given.Len() != l.Len():
		panic(op.Errorf("initial has %s, but x has %s; want one for each, or one for all",
			fault.Count(given.Len(), "item"), fault.Count(l.Len(), "sequence")))
	}
	return given
}
