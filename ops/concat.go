package ops

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Concat returns the items of all its arguments, which have one type, end to end.
func Concat(xs ...*ragged.Tensor) *ragged.Tensor { return tensor(array.Concat(alike("Concat", xs)...)) }

// ConcatSequences joins innermost sequence i of every argument into one. The arguments have one type, as
// many sequences, and the same outer levels. A joined sequence is null only if all its parts are.
func ConcatSequences(xs ...*ragged.Tensor) *ragged.Tensor {
	const op fault.Op = "ConcatSequences"
	parts := alike(op, xs)
	first, dev, k := parts[0], parts[0].Device(), len(parts)
	level := first.Level(op, "xs[0]", -1)
	for i, part := range parts {
		if part.Len() != first.Len() {
			panic(op.Errorf("xs[%d] has %s, but xs[0] has %d", i, fault.Count(part.Len(), "item"), first.Len()))
		}
		if !sameLevels(part, first, level) {
			panic(op.Errorf("the outer levels of xs[%d] differ from those of xs[0]; only innermost sequences may differ in length", i))
		}
		parts[i] = part.Under(level)
	}
	// Take sequence 0 of each part, then sequence 1 of each, and so on; every k of those make one.
	n := parts[0].Len()
	groups := device.Iota(dev, n+1, 0, k)
	sources := device.Repeat(device.Iota(dev, k, 0, n), n*k)
	dev.Spread(device.Add, sources, sources, device.Iota(dev, n, 0, 1), groups)
	pieces := array.Take(device.Rows(sources), parts...)
	joined := array.NewLevel(device.Rows(groups).Move(1, pieces.Offsets()), pieces.Child())
	if pieces.Valid().Present() {
		joined = joined.WithValid(device.Reduce(device.Greatest, pieces.Valid(), groups, 1))
	}
	return tensor(first.WithUnder(level, joined))
}

func alike(op fault.Op, xs []*ragged.Tensor) []*array.Array {
	if len(xs) == 0 {
		panic(op.Errorf("got no tensors; want at least one"))
	}
	first := tree(xs[0]).WithItems(op, "xs[0]")
	parts := make([]*array.Array, len(xs))
	for i, x := range xs {
		parts[i] = tree(x).Like(op, "xs["+strconv.Itoa(i)+"]", first, "xs[0]")
	}
	return parts
}
