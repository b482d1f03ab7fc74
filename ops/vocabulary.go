package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Vocabulary returns the distinct rows of x and how often each occurs, the most frequent first and ties in
// the order of [Sort]. [IndexOf] turns words into ids, and [Gather] ids into words.
func Vocabulary(x *ragged.Tensor) (words, counts *ragged.Tensor) {
	if trace.Wanted() {
		return recordedPair("Vocabulary", func() (*ragged.Tensor, *ragged.Tensor) { return Vocabulary(x) }, "x → words counts", x)
	}
	const op fault.Op = "Vocabulary"
	rows := tree(x).WithItems(op, "x").Rows()
	g := groupsOf(sortKeys(op, "x", rows), evenOffsets(rows.Device(), 1, rows.Len()))
	sizes := device.Lengths(g.bounds)
	order := stableOrder(neg(sizes))
	words = tensor(array.Take(device.Rows(lookUp(g.firsts(), order)), rows))
	if trace.Current() == nil {
		return words, tensor(array.NewLeaf(lookUp(sizes, order)))
	}
	tallies := summary(sizes, device.Buffer{}, array.Take(device.Rows(g.order), rows), g.bounds)
	return words, tensor(array.Take(device.Rows(order), tallies))
}

// IndexOf replaces each value in x with the position of the first item of words that equals it, or with
// null if there is none. Words may be of any type; the structure of x above such values stays.
func IndexOf(words, x any) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("IndexOf", func() *ragged.Tensor { return IndexOf(words, x) }, "words x", words, x)
	}
	const op fault.Op = "IndexOf"
	dev := deviceOf(words, x)
	known := valueOn(op, "words", dev, words).WithItems(op, "words")
	known.RefuseNulls(op, "words")
	if array.IsGoScalar(x) && known.Elements() == known {
		x = tensor(elementLike(op, "x", known, x).AsScalar())
	}
	a := valueOn(op, "x", dev, x)
	var search func(node *array.Array) *array.Array
	search = func(node *array.Array) *array.Array {
		switch {
		case node.IsScalar():
			return search(node.AsEntry()).Item(0)
		case array.SameType(node, known):
			node.WithValid(device.Buffer{}).RefuseNulls(op, "x")
			return positionsIn(known, node)
		case node.Kind() == array.Level || node.Kind() == array.Axis:
			return node.WithChild(search(node.Child()))
		}
		panic(op.Errorf("x is %s, which holds nothing like an item of words, %s%s", a.Type(), known.EntryType(), promotionHint(a, known)))
	}
	return tensor(search(a))
}

func positionsIn(words, values *array.Array) *array.Array {
	dev, n := words.Device(), words.Len()
	numbers, count := compact(ordinals(array.Concat(words, values)))
	// Of duplicates the last wins, so the words go in backwards.
	fromEnd := lastPositions(lookUp(numbers, device.Iota(dev, n, n-1, -1)), count)
	positions := lookUp(sub(constant(fromEnd, n-1), fromEnd), numbers.Slice(n, numbers.Len()))
	return nullUnless(less(positions, constant(positions, n)), perEntry(positions, values).WithValid(values.Valid()))
}
