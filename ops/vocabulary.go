package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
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
	whole := evenOffsets(rows.Device(), 1, rows.Len())
	t := tallyOf(op, rows, whole)
	sizes := t.counts()
	order := sequenceOrder(sizes, t.offsets, Descending)
	words = tensor(array.Take(device.Rows(order), t.entries))
	if trace.Current() == nil {
		return words, tensor(array.NewLeaf(lookUp(sizes, order)))
	}
	g := groupsOf(ordinals(rows), whole)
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
	positions := dev.Alloc(dtype.Int64, values.Len())
	if kind := words.Kind(); kind == array.Leaf || kind == array.Text {
		dev.Find(positions, keysOf(words), keysOf(values))
	} else {
		both := keysOf(array.Concat(words, values))
		dev.Find(positions, both.Slice(0, n), both.Slice(n, both.Len()))
	}
	found := perEntry(positions, values).WithValid(values.Valid())
	if least, _ := device.Extent(positions, device.Buffer{}); least >= 0 && !values.Valid().Present() {
		return found
	}
	return nullUnless(less(constant(positions, -1), positions), found)
}
