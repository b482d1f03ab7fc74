package ops

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Filter keeps the items of x where mask is true. A nested mask has the outer levels of x, and keeps
// entries within the sequences of its innermost one; a sequence may be left empty.
func Filter(x *ragged.Tensor, mask any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Filter", func() *ragged.Tensor { return Filter(x, mask) }, "x mask", x, mask)
	}
	m, entries := maskOver("Filter", x, mask)
	return tensor(m.filter(entries, m.flags))
}

// Split returns the items of x where mask is true and those where it is false, each in their original order.
// A nested mask splits every sequence, as in [Filter].
func Split(x *ragged.Tensor, mask any) (yes, no *ragged.Tensor) {
	if trace.Wanted() {
		return recordedPair("Split", func() (*ragged.Tensor, *ragged.Tensor) { return Split(x, mask) }, "x mask → yes no", x, mask)
	}
	m, entries := maskOver("Split", x, mask)
	return tensor(m.filter(entries, m.flags)), tensor(m.filter(entries, not(m.flags)))
}

// Merge undoes [Split]: item i is the next item of yes where mask[i] is true, else the next item of no.
// A nested mask merges within every sequence.
func Merge(mask any, yes, no *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Merge", func() *ragged.Tensor { return Merge(mask, yes, no) }, "mask yes no", mask, yes, no)
	}
	const op fault.Op = "Merge"
	a := tree(yes).WithItems(op, "yes")
	b := tree(no).Like(op, "no", a, "yes")
	s := maskOf(op, a.Device(), mask).selection()
	depth := s.mask.Levels()
	if depth > 0 {
		s.checkPart(op, operand{"yes", a}, true)
		s.checkPart(op, operand{"no", b}, false)
	} else if falses := s.order.Len() - s.trues; a.Len() != s.trues || b.Len() != falses {
		panic(op.Errorf("mask has %d true and %d false, but yes has %s and no has %d", s.trues, falses, fault.Count(a.Len(), "item"), b.Len()))
	}
	return tensor(withNullsOf(s.mask.Array, depth, a, b).WithUnder(depth, s.merge(a.Under(depth), b.Under(depth))))
}

// Cond runs then on the items of x where mask is true and otherwise on the rest, and merges their results
// in the original order. Each branch must return one item for each that it gets, and both the same type.
// A branch that would get no items is not called, unless neither gets any.
// Several inputs or outputs travel as a [ragged.Record]. With a nested mask, the branches get the entries
// that it covers as their items.
func Cond(mask any, x *ragged.Tensor, then, otherwise func(*ragged.Tensor) *ragged.Tensor) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Cond", func() *ragged.Tensor { return Cond(mask, x, then, otherwise) }, "mask x then otherwise", mask, x, then, otherwise)
	}
	const op fault.Op = "Cond"
	const thenResult, otherwiseResult = "the result of then", "the result of otherwise"
	if then == nil || otherwise == nil {
		panic(op.Errorf("a branch is nil; for one that changes nothing, pass a function that returns its argument"))
	}
	m, entries := maskOver(op, x, mask)
	s := m.selection()
	run := func(branchName, name string, branch func(*ragged.Tensor) *ragged.Tensor, part *array.Array) *array.Array {
		result := tree(calling(branchName, -1, func() *ragged.Tensor { return branch(tensor(part)) }, tensor(part))).WithItems(op, name).On(op, name, part.Device())
		if result.Len() != part.Len() {
			panic(op.Errorf("%s has %s, but that branch was given %d; want one for each", name, fault.Count(result.Len(), "item"), part.Len()))
		}
		return result
	}
	var merged *array.Array
	switch n := entries.Len(); {
	case n > 0 && s.trues == n:
		merged = run("then", thenResult, then, entries).Following(entries)
	case n > 0 && s.trues == 0:
		merged = run("otherwise", otherwiseResult, otherwise, entries).Following(entries)
	default:
		first := run("then", thenResult, then, s.take(entries, true))
		merged = s.merge(first, run("otherwise", otherwiseResult, otherwise, s.take(entries, false)).Like(op, otherwiseResult, first, thenResult))
	}
	return tensor(s.mask.WithUnder(s.mask.Levels(), merged))
}

// masking is a mask, and its bools.
type masking struct {
	mask  operand
	flags device.Buffer
}

func maskOf(op fault.Op, dev device.Backend, mask any) masking {
	m := valueOn(op, "mask", dev, mask)
	rows := m.Rows()
	if rows.Kind() != array.Leaf || m.IsScalar() || rows.Len() > 0 && m.DType() != dtype.Bool {
		panic(op.Errorf("mask is %s; want bools, flat or in sequences, such as ops.Equal or ops.Less gives", m.Type()))
	}
	rows.RefuseNulls(op, "mask")
	return masking{operand{"mask", m}, device.Cast(rows.Data(), dtype.Bool)}
}

// maskOver returns a mask with the entries of x that it covers.
func maskOver(op fault.Op, x *ragged.Tensor, mask any) (masking, *array.Array) {
	a := tree(x).WithItems(op, "x")
	m := maskOf(op, a.Device(), mask)
	depth := m.mask.Levels()
	checkLevels(op, operand{"x", a}, m.mask, depth)
	m.mask.Array = withNullsOf(m.mask.Array, depth, a)
	return m, a.Under(depth)
}

// filter returns the entries whose flag is true, in the sequences of the mask.
func (m masking) filter(entries *array.Array, flags device.Buffer) *array.Array {
	depth := m.mask.Levels()
	if depth == 0 {
		return array.Take(device.Rows(device.Trues(flags)), entries)
	}
	sequences := m.mask.Under(depth - 1)
	offsets, kept := compacted(sequences.Offsets(), flags)
	return m.mask.WithUnder(depth-1, array.NewLevel(offsets, array.Take(device.Rows(kept), entries)).WithValid(sequences.Valid()))
}

// selection is a mask, and the plan that separates the entries that it covers.
type selection struct {
	masking
	order device.Buffer // the positions of the trues, then of the falses
	trues int
}

func (m masking) selection() selection {
	order, trues := device.Partition(m.flags)
	return selection{m, order, trues}
}

// take returns the entries on one side of the mask.
func (s selection) take(entries *array.Array, side bool) *array.Array {
	if side {
		return array.Take(device.Rows(s.order.Slice(0, s.trues)), entries)
	}
	return array.Take(device.Rows(s.order.Slice(s.trues, s.order.Len())), entries)
}

// checkPart refuses sequences that do not fit one side of a nested mask.
func (s selection) checkPart(op fault.Op, part operand, side bool) {
	depth := s.mask.Levels()
	flags := s.flags
	if !side {
		flags = not(flags)
	}
	complaint := "mask%s has %d " + strconv.FormatBool(side) + ", but " + part.name + "%[1]s has length %[3]d"
	checkImplied(op, part, operand{"mask", s.filter(s.mask.Rows(), flags)}, depth, complaint)
}

func (s selection) merge(yes, no *array.Array) *array.Array {
	return array.Take(device.Rows(device.Inverse(s.order)), yes, no)
}
