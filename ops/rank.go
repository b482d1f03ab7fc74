package ops

import (
	"fmt"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// RankTable orders the sequences of one level by length, longest first, ties in their original order.
type RankTable struct {
	order   device.Buffer // the sequence at each rank
	offsets device.Buffer // of the ranked level, in its original order
	entries int           // in all its sequences
	outline *array.Array  // the ranked level and those above it, with nothing under them
}

// Rank returns the rank table of a level of x. A length counts the entries of the next level, or the rows.
func Rank(x *ragged.Tensor, level int) *RankTable {
	if trace.Wanted() {
		return recorded("Rank", func() *RankTable { return Rank(x, level) }, "x level", x, level)
	}
	a := tree(x)
	return rankTable(a, a.Level("Rank", "x", level))
}

func rankTable(a *array.Array, level int) *RankTable {
	sequences := a.Under(level)
	t := &RankTable{offsets: sequences.Offsets(), entries: sequences.Child().Len()}
	t.order, t.outline = t.longestFirst(), a.WithUnder(level+1, blanks(a.Device(), t.entries))
	return t
}

// longestFirst sorts the sequences by their negated lengths.
func (t *RankTable) longestFirst() device.Buffer {
	if !t.isSparse() {
		return device.StableOrder(sub(t.offsets.Starts(), t.offsets.Ends()))
	}
	order, occupied := device.Partition(device.Occupied(t.offsets)) // which leaves the empty ones in their places
	some := order.Slice(0, occupied)
	order.Device().Join(some, []device.Buffer{lookUp(some, device.StableOrder(neg(lengthsAt(t.offsets, some))))})
	return order
}

// isSparse reports whether sequences outnumber their entries, so that a plan does well to pass the empty ones by.
func (t *RankTable) isSparse() bool { return t.entries < t.offsets.Len()-1 }

// blanks returns n entries that take no memory.
func blanks(dev device.Backend, n int) *array.Array { return array.NewRecord(dev, n, nil, nil) }

// Len returns the number of sequences ranked.
func (t *RankTable) Len() int { return t.given("Len").order.Len() }

// Indices returns the original position of the sequence at each rank.
func (t *RankTable) Indices() []int { return device.Download[int](t.given("Indices").order) }

// Lengths returns the length of the sequence at each rank.
func (t *RankTable) Lengths() []int { return device.Download[int](t.given("Lengths").lengths()) }

// Entry returns the original position and the length of the sequence at one rank.
func (t *RankTable) Entry(rank int) (index, length int) {
	const op fault.Op = "Entry"
	if n := t.given(op).Len(); rank < 0 || rank >= n {
		panic(op.Errorf("the rank is %d, but %s", rank, fault.Range("the table", n)))
	}
	index = t.order.Int(rank)
	return index, t.offsets.Int(index+1) - t.offsets.Int(index)
}

// String returns the indices and the lengths on one line of bounded length.
func (t *RankTable) String() string {
	if t == nil {
		return "<nil>"
	}
	return fmt.Sprintf("{indices: %v, lengths: %v}", array.NewLeaf(t.given("String").order), array.NewLeaf(t.lengths()))
}

func (t *RankTable) lengths() device.Buffer {
	return lengthsAt(t.offsets, t.order)
}

func (t *RankTable) given(op fault.Op) *RankTable {
	if t == nil || !t.order.Present() {
		panic(op.Errorf("the table is nil; want one from ops.Rank"))
	}
	return t
}

// ranking returns x, checked to have one item for each sequence of the table.
func (t *RankTable) ranking(op fault.Op, x *ragged.Tensor) *array.Array {
	a := tree(x).WithItems(op, "x").On(op, "x", t.given(op).order.Device())
	if a.Len() == t.Len() {
		return a
	}
	hint := ""
	for level := 1; level < a.Levels(); level++ {
		if a.Under(level).Len() == t.Len() {
			hint = fmt.Sprintf("; level %d of x has that many, so remove the levels above it with ops.Flatten", level)
		}
	}
	panic(op.Errorf("x has %s, but the table ranks %s%s", fault.Count(a.Len(), "item"), fault.Count(t.Len(), "sequence"), hint))
}

// Reorder returns the items of x in rank order. The table may come from another tensor with as many
// items; a tensor with no levels is reordered by row.
func Reorder(x *ragged.Tensor, table *RankTable) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Reorder", func() *ragged.Tensor { return Reorder(x, table) }, "x table", x, table)
	}
	a := table.ranking("Reorder", x)
	return tensor(array.Take(device.Rows(table.order), a))
}

// Restore undoes [Reorder]: it returns items that are in rank order to their original places.
func Restore(x *ragged.Tensor, table *RankTable) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Restore", func() *ragged.Tensor { return Restore(x, table) }, "x table", x, table)
	}
	a := table.ranking("Restore", x)
	return tensor(array.Take(device.Rows(device.Inverse(table.order)), a))
}
