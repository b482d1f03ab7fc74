package ops

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// Count returns the length of each sequence of a level, or null for a null sequence. The levels above stay.
// Unlike the method Lengths, it gives a tensor, on the device of x.
func Count(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Count", func() *ragged.Tensor { return Count(x, level) }, "x level", x, level)
	}
	l := levelOf("Count", "x", x, level)
	return l.each(perEntry(device.Lengths(l.Offsets()), l.Array))
}

// Offsets returns the cumulative lengths of a level's sequences, from 0, as variable-length attention
// takes them. Unlike the method Offsets, it gives a tensor, on the device of x.
func Offsets(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Offsets", func() *ragged.Tensor { return Offsets(x, level) }, "x level", x, level)
	}
	return tensor(array.NewLeaf(levelOf("Offsets", "x", x, level).Offsets()).Constant())
}

// Positions replaces each entry of a level's sequences with its position in its sequence.
func Positions(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("Positions", func() *ragged.Tensor { return Positions(x, level) }, "x level", x, level)
	}
	l := levelOf("Positions", "x", x, level)
	return l.refilled(perEntry(device.Progress(device.Buffer{}, l.Offsets(), 0, 1), l.Child()))
}

// SequenceIDs replaces each entry of a level's sequences with the number of its sequence, counting
// through the whole level. Its Values are what others call row ids or segment ids; [Partition] undoes that.
func SequenceIDs(x *ragged.Tensor, level int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("SequenceIDs", func() *ragged.Tensor { return SequenceIDs(x, level) }, "x level", x, level)
	}
	l := levelOf("SequenceIDs", "x", x, level)
	return l.refilled(perEntry(owners(l.Offsets()), l.Child()))
}
