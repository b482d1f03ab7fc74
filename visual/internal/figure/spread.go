package figure

import (
	"fmt"
	"slices"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Spread shows, for each level, how the lengths are distributed and what padding them would waste.
type Spread struct {
	Heading
	Levels []Distribution
}

// Distribution is the lengths of one level.
type Distribution struct {
	name      string
	sorted    []int // longest first
	total     int
	batchSize int
	paddings  [2]padding
}

// padding is the cost of padding each batch to its longest sequence.
type padding struct {
	order        string
	slots, waste int
}

// Distribute describes the lengths of a level.
func Distribute(name string, lengths []int) Distribution {
	const usualBatch = 32
	d := Distribution{name: name, sorted: slices.Clone(lengths), batchSize: usualBatch}
	if len(lengths) <= usualBatch {
		d.batchSize = max(len(lengths)/4, 2) // one batch would waste the same in any order
	}
	slices.Sort(d.sorted)
	slices.Reverse(d.sorted)
	for _, length := range lengths {
		d.total += length
	}
	d.paddings = [2]padding{d.pad("unsorted", lengths), d.pad("sorted", d.sorted)}
	return d
}

func (d Distribution) pad(order string, lengths []int) padding {
	slots := 0
	for batch := range slices.Chunk(lengths, d.batchSize) {
		slots += len(batch) * slices.Max(batch)
	}
	return padding{order, slots, slots - d.total}
}

func (p padding) String() string {
	return fmt.Sprintf("%s, %s wasted (%.1f%%)",
		styled.Counted(p.slots, "slot"), styled.Count(p.waste), 100*float64(p.waste)/float64(max(p.slots, 1)))
}

func (d Distribution) mostSlots() int { return max(d.paddings[0].slots, d.paddings[1].slots, 1) }

func (d Distribution) title() string {
	return d.name + ": " + styled.Counted(len(d.sorted), "sequence")
}

func (d Distribution) summary() string {
	n := len(d.sorted)
	summary := fmt.Sprintf("shortest %s, median %g, mean %.1f, longest %s", styled.Count(d.sorted[n-1]),
		float64(d.sorted[n/2]+d.sorted[(n-1)/2])/2, float64(d.total)/float64(n), styled.Count(d.sorted[0]))
	if first := slices.Index(d.sorted, 0); first >= 0 {
		summary += ", " + styled.Count(n-first) + " of length 0"
	}
	return summary
}

func (d Distribution) paddingTitle() string { return fmt.Sprint("padded in batches of ", d.batchSize) }

func (d Distribution) histogram(bins int) histogram {
	h := newHistogram(float64(d.sorted[len(d.sorted)-1]), float64(d.sorted[0]), true, bins)
	h.measure, h.noun = "length", "sequence"
	for _, length := range d.sorted {
		h.add(float64(length))
	}
	return h
}
