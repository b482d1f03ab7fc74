package ops

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// schedule lays ranked sequences out in time steps, each of which holds a prefix of them.
type schedule struct {
	*RankTable
	bounds device.Buffer // of the steps, were they laid end to end
}

func (t *RankTable) schedule(op fault.Op) schedule {
	var lengths device.Buffer
	if t.isSparse() {
		occupied := sort.Search(t.Len(), func(rank int) bool {
			_, length := t.Entry(rank)
			return length == 0
		})
		lengths = lengthsAt(t.offsets, t.order.Slice(0, occupied))
	} else {
		lengths = device.Lengths(t.offsets)
	}
	_, longest := device.Extent(lengths, device.Buffer{})
	checkListLength(op, longest)
	return schedule{t, device.Scan(exceeding(lengths, longest))}
}

// exceeding counts, for each number below most, the sizes that are greater. No size is above most.
// It turns the lengths of sequences into the sizes of their time steps, and back.
func exceeding(sizes device.Buffer, most int) device.Buffer {
	return sub(constant(sizes, sizes.Len()), device.Scan(device.Count(sizes, most+1)).Slice(1, most+1))
}

// occupied returns the sequences that are not empty, in rank order. They make up the first step.
func (s schedule) occupied() device.Buffer {
	return s.order.Slice(0, s.bounds.Int(min(s.bounds.Len()-1, 1)))
}

// sources returns, for each entry of the steps, its position in the sequences.
func (s schedule) sources() device.Buffer {
	dev, steps := s.order.Device(), s.bounds.Len()-1
	sources := prefixes(s.bounds).Move(1, lookUp(s.offsets, s.occupied()))
	dev.Spread(device.Add, sources, sources, device.Iota(dev, steps, 0, 1), s.bounds)
	return sources
}

// places is the inverse of sources.
func (s schedule) places() device.Buffer {
	if s.isSparse() {
		return device.Inverse(s.sources())
	}
	// An entry lies as far into its step as its sequence is ranked.
	places := prefixes(s.offsets).Move(1, s.bounds)
	places.Device().Spread(device.Add, places, places, device.Inverse(s.order), s.offsets)
	return places
}

// fromSteps returns the entries of the steps to the order of their sequences.
func (s schedule) fromSteps(steps ...*array.Array) *array.Array {
	if len(steps) > 2 && steps[0].Kind() == array.Leaf { // searching the steps for each would cost more than a copy
		return array.Take(device.Rows(s.places()), array.Concat(steps...))
	}
	return array.Take(device.Rows(s.places()), steps...)
}
