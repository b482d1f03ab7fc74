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
	for k := 1; k < len(names); k++ {
		t.settle()
		firsts := device.MapConstant(device.Add, t.members[k-1], 1)
		// Leaving room for the members to come means that no pair or longer tuple is begun in vain.
		choices := t.perTuple(device.MapConstant(device.Sub, l.Offsets().Ends(), len(names)-1-k))
		l.Device().Map(device.Sub, choices, choices, firsts)
		l.Device().Map(device.Max, choices, choices, constant(choices, 0))
		t.extend(firsts, choices)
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
	for _, sequences := range offsets[1:] {
		t.settle()
		t.extend(t.perTuple(sequences.Starts()), t.perTuple(orConstant(occupied, device.Lengths(sequences), 0)))
	}
	return t.records(first, names, entries)
}

// tuples is a plan that grows by one member at a time.
type tuples struct {
	offsets device.Buffer   // of each sequence, in tuples
	members []device.Buffer // for each member but the newest, its position in every shorter tuple
	newest  device.Runs     // a run of positions for each shorter tuple
}

// tuplesOf starts with a tuple for each entry.
func tuplesOf(l level) *tuples {
	n := l.Child().Len()
	return &tuples{offsets: l.Offsets(), newest: device.Runs{Starts: constant(l.Offsets(), 0), Bounds: evenOffsets(l.Device(), 1, n), Total: n}}
}

// spread repeats a value of each shorter tuple for those that the newest member has made of it.
func (t *tuples) spread(values device.Buffer) device.Buffer {
	return device.Expand(values, t.newest.Bounds, t.newest.Total)
}

// settle makes the newest a member like the others.
func (t *tuples) settle() {
	for k, member := range t.members {
		t.members[k] = t.spread(member)
	}
	t.members = append(t.members, t.newest.Indices())
}

// perTuple repeats a value of each sequence for its tuples.
func (t *tuples) perTuple(values device.Buffer) device.Buffer {
	return device.Expand(values, t.offsets, t.newest.Total)
}

// extend replaces settled tuple i with choices[i] longer ones, whose new members count up from firsts[i].
func (t *tuples) extend(firsts, choices device.Buffer) {
	checkSum(choices)
	t.newest = device.Spans(firsts, choices)
	t.offsets = lookUp(t.newest.Bounds, t.offsets)
}

// records moves single values by runs. For more columns, it is quicker to go through the runs once, for positions.
func (t *tuples) records(l level, names []string, entries []*array.Array) *ragged.Tensor {
	fields := make([]*array.Array, len(names))
	for k, from := range entries {
		switch newest, single := k == len(t.members), isPlainLeaf(from); {
		case newest && single:
			fields[k] = array.Take(t.newest, from)
		case newest:
			fields[k] = array.Take(device.Rows(t.newest.Indices()), from)
		case single:
			fields[k] = array.NewLeaf(t.spread(lookUp(from.Data(), t.members[k])))
		default:
			fields[k] = array.Take(device.Rows(t.spread(t.members[k])), from)
		}
	}
	return l.regrouped(t.offsets, array.NewRecord(l.Device(), t.newest.Total, names, fields))
}
