package trace

import (
	"maps"
	"slices"
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Column is a column of numbers, bools, strings or sequences in a recording, and the step that made it.
type Column struct {
	// Call is what was running when the recording met the column.
	Call *Call
	Kind Kind

	number int // in the recording; inputs have lower ones
	size   int
	reads  Relation
	inputs []*Column
	starts []int // of each input and of their end, were they joined
}

// Kind says how a column came about.
type Kind uint8

// The kinds of column.
const (
	Given    Kind = iota // not by a recorded op
	Constant             // by an op, from no tensor's values: fill, zeros, offsets, a Go value
	Derived              // by an op, from known elements of other columns
	Unknown              // by an op that did not say from which
)

// Len returns the number of elements.
func (c *Column) Len() int { return c.size }

// Inputs returns the columns that a Derived column was made from, and those that an Unknown one may have been.
func (c *Column) Inputs() []*Column {
	if c.Kind != Unknown {
		return c.inputs
	}
	values := c.Call.In
	for _, part := range c.Call.Calls {
		values = slices.Concat(values, part.Out)
	}
	var inputs []*Column
	for _, v := range values {
		inputs = append(inputs, v.Columns...)
	}
	return inputs
}

// Plan returns the plan that moved the column's rows. Its Starts are absent if none did.
func (c *Column) Plan() device.Runs { return c.reads.plan }

// InPlace reports whether the column was made element by element.
func (c *Column) InPlace() bool { return c.reads.inPlace }

func (c *Column) input(k int) Span { return Span{c.starts[k], c.starts[k+1]} }

// Selection is some elements of some columns.
type Selection map[*Column]Set

// Add selects more elements of a column.
func (s Selection) Add(c *Column, span Span) {
	more := Union{spans: slices.Clone(s[c])}
	more.Add(span)
	s[c] = more.Set()
}

// Without returns the elements that are not in other.
func (s Selection) Without(other Selection) Selection {
	rest := Selection{}
	for c, set := range s {
		var others Union
		for _, span := range slices.Concat(set.Complement(c.Len()), other[c]) {
			others.Add(span)
		}
		if set = others.Set().Complement(c.Len()); len(set) > 0 {
			rest[c] = set
		}
	}
	return rest
}

// Back returns the selection with all that it was made from by the steps of a call, or by any if that is nil.
// It stops at a column of unknown making. It returns nil if it would read more than about budget entries of plans.
func (s Selection) Back(within *Call, budget int) Selection {
	found, pending := Selection{}, map[*Column]*Union{}
	var queue []*Column // ascending
	add := func(c *Column, span Span) {
		if pending[c] == nil {
			pending[c] = &Union{}
			queue = slices.Insert(queue, sort.Search(len(queue), func(i int) bool { return queue[i].number > c.number }), c)
		}
		pending[c].Add(span)
	}
	for _, c := range slices.SortedFunc(maps.Keys(s), func(a, b *Column) int { return a.number - b.number }) {
		for _, span := range s[c] {
			add(c, span)
		}
	}
	for len(queue) > 0 {
		c := queue[len(queue)-1]
		queue, found[c] = queue[:len(queue)-1], pending[c].Set()
		if c.Kind != Derived || within != nil && !c.Call.Within(within) {
			continue
		}
		const perColumn = 16
		plan := max(c.reads.plan.Starts.Len(), c.reads.offsets.Len())
		if budget -= perColumn + int(float64(plan)*float64(found[c].Len())/float64(c.size)); budget < 0 {
			return nil
		}
		for _, joined := range c.read(found[c]) {
			for k := sort.SearchInts(c.starts, joined.Lo+1) - 1; k < len(c.inputs) && c.starts[k] < joined.Hi; k++ {
				if part := joined.Clip(c.input(k)); part.Len() > 0 {
					add(c.inputs[k], Span{part.Lo - c.starts[k], part.Hi - c.starts[k]})
				}
			}
		}
	}
	return found
}

// read returns the elements of the joined inputs that some elements of the column read.
func (c *Column) read(out Set) Set {
	const fewSpans = 64 // beyond which one pass over the plan beats a search for each
	windows := out
	if len(out) > fewSpans {
		windows = Set{{out[0].Lo, out[len(out)-1].Hi}}
	}
	in := newTally(c.starts[len(c.inputs)])
	for _, window := range windows {
		c.reads.blocks(&c.reads, c, window, func(b block) {
			if b.in.Len() > 0 {
				project(out, b.out, b.in, b.width, in.add)
			}
		})
	}
	return in.set()
}

// Forth returns the selection with all that those of columns, which are in order, made from it.
// A column of unknown making is left out.
func (s Selection) Forth(columns []*Column) Selection {
	found := maps.Clone(s)
	for _, c := range columns {
		var in Union
		for k, input := range c.inputs {
			for _, span := range found[input] {
				in.Add(Span{span.Lo + c.starts[k], span.Hi + c.starts[k]})
			}
		}
		joined := in.Set()
		if c.Kind != Derived || c.size == 0 || len(joined) == 0 {
			continue
		}
		out := newTally(c.size)
		for _, span := range found[c] {
			out.add(span)
		}
		c.reads.blocks(&c.reads, c, Span{0, c.size}, func(b block) { project(joined, b.in, b.out, b.width, out.add) })
		if set := out.set(); len(set) > 0 {
			found[c] = set
		}
	}
	return found
}
