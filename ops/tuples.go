package ops

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Combinations replaces each sequence of a level with every way to choose as many of its entries as there
// are names, as records with those fields. Combinations(x, -1, "a", "b") gives the pairs, each once, with a
// before b in x.
func Combinations(x *ragged.Tensor, level int, names ...string) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Combinations", func() *ragged.Tensor { return Combinations(x, level, names...) }, "x level names", x, level, slices.Clone(names))
	}
	const op fault.Op = "Combinations"
	l := levelOf(op, "x", x, level)
	if len(names) == 0 {
		panic(op.Errorf(`got no names; want one for each entry to choose, as in Combinations(x, -1, "a", "b")`))
	}
	array.CheckDistinct(op, names)
	t := tuplesOf(l)
	for k := range names {
		firsts := l.Offsets().Starts()
		if k > 0 {
			firsts = device.MapConstant(device.Add, t.members[k-1], 1)
		}
		// Leaving room for the members to come means that no tuple is begun in vain.
		ends := t.perTuple(device.MapConstant(device.Sub, l.Offsets().Ends(), len(names)-1-k))
		t.extend(firsts, device.MapConstant(device.Max, sub(ends, firsts), 0))
	}
	return t.records(l, slices.Clone(names), slices.Repeat([]*array.Array{l.Child()}, len(names)))
}

// Cartesian takes names and tensors in turn, and replaces each sequence of a level with every way to choose
// one entry from that sequence of each, as records. The last varies fastest. The tensors have the same levels above.
func Cartesian(level int, namesAndValues ...any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Cartesian", func() *ragged.Tensor { return Cartesian(level, namesAndValues...) }, "level namesAndValues", level, pairs(slices.Clone(namesAndValues)))
	}
	const op fault.Op = "Cartesian"
	names, values := named(op, namesAndValues)
	first := levelOf(op, values[0].name, tensor(values[0].Array), level)
	offsets, entries := make([]device.Buffer, len(values)), make([]*array.Array, len(values))
	var occupied device.Buffer
	for k, value := range values {
		l := levelOf(op, value.name, tensor(value.Array), level)
		if level != Whole {
			checkLevels(op, first.x, l.x, max(first.above, l.above))
		}
		offsets[k], entries[k], occupied = l.Offsets(), l.Child(), device.BothTrue(occupied, device.Occupied(l.Offsets()))
	}
	t := tuplesOf(first)
	for _, sequences := range offsets {
		t.extend(t.perTuple(sequences.Starts()), t.perTuple(orConstant(occupied, device.Lengths(sequences), 0)))
	}
	return t.records(first, names, entries)
}

// tuples is a plan that grows by one member at a time.
type tuples struct {
	offsets device.Buffer   // of each sequence, in tuples
	members []device.Buffer // for each member, its position in every tuple
}

// tuplesOf starts with one empty tuple for each sequence.
func tuplesOf(l level) *tuples { return &tuples{offsets: evenOffsets(l.Device(), l.Len(), 1)} }

// perTuple repeats a value of each sequence for its tuples.
func (t *tuples) perTuple(values device.Buffer) device.Buffer {
	if len(t.members) == 0 {
		return values
	}
	return device.Expand(values, t.offsets, t.members[0].Len())
}

// extend replaces tuple i with choices[i] longer ones, whose new members count up from firsts[i].
func (t *tuples) extend(firsts, choices device.Buffer) {
	checkSum(choices)
	plan := device.Spans(firsts, choices)
	for k, member := range t.members {
		t.members[k] = device.Expand(member, plan.Bounds, plan.Total)
	}
	t.offsets, t.members = lookUp(plan.Bounds, t.offsets), append(t.members, plan.Indices())
}

func (t *tuples) records(l level, names []string, entries []*array.Array) *ragged.Tensor {
	fields := make([]*array.Array, len(names))
	for k := range fields {
		fields[k] = array.Take(device.Rows(t.members[k]), entries[k])
	}
	return l.regrouped(t.offsets, array.NewRecord(l.Device(), fields[0].Len(), names, fields))
}
