package figure

import (
	"fmt"
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Spread shows, for each level, how the lengths are distributed and what padding them would waste.
type Spread struct {
	Heading
	Levels []Distribution
}

// Distribution is the lengths of one level.
type Distribution struct {
	name              string
	sorted            device.Buffer // longest first. Only totals leave their device.
	shortest, longest int
	total             int
	batchSize         int
	paddings          [2]padding
}

// padding is the cost of padding each batch to its longest sequence.
type padding struct {
	order        string
	slots, waste int
}

// Distribute describes the lengths of a level.
func Distribute(name string, lengths device.Buffer) Distribution {
	const usualBatch = 32
	n, dev := lengths.Len(), lengths.Device()
	d := Distribution{name: name, sorted: lengths, batchSize: usualBatch}
	if n == 0 {
		return d
	}
	if n <= usualBatch {
		d.batchSize = max(n/4, 2) // one batch would waste the same in any order
	}
	d.shortest, d.longest = device.Extent(lengths, device.Buffer{})
	d.sorted, d.total = dev.Alloc(dtype.Int64, n), sum(lengths)
	dev.SortValues(d.sorted, lengths, device.Iota(dev, 2, 0, n), true)
	d.paddings = [2]padding{d.pad("unsorted", lengths), d.pad("sorted", d.sorted)}
	return d
}

func sum(values device.Buffer) int { return device.Fold(device.Sum, values, 1).Int(0) }

func (d Distribution) pad(order string, lengths device.Buffer) padding {
	batches := scene.RunOffsets(lengths, d.batchSize)
	slots := sum(device.Map(device.Mul, device.Reduce(device.Greatest, lengths, batches, 1), device.Lengths(batches)))
	return padding{order, slots, slots - d.total}
}

// shorterThan counts the sequences below a length.
func (d Distribution) shorterThan(length int) int {
	n := d.sorted.Len()
	return n - sort.Search(n, func(i int) bool { return d.sorted.Int(i) < length })
}

func (p padding) String() string {
	return fmt.Sprintf("%s, %s wasted (%.1f%%)",
		styled.Counted(p.slots, "slot"), styled.Count(p.waste), 100*float64(p.waste)/float64(max(p.slots, 1)))
}

func (d Distribution) mostSlots() int { return max(d.paddings[0].slots, d.paddings[1].slots, 1) }

func (d Distribution) title() string {
	return d.name + ": " + styled.Counted(d.sorted.Len(), "sequence")
}

func (d Distribution) summary() string {
	n := d.sorted.Len()
	summary := fmt.Sprintf("shortest %s, median %g, mean %.1f, longest %s", styled.Count(d.shortest),
		float64(d.sorted.Int(n/2)+d.sorted.Int((n-1)/2))/2, float64(d.total)/float64(n), styled.Count(d.longest))
	if d.shortest == 0 {
		summary += ", " + styled.Count(d.shorterThan(1)) + " of length 0"
	}
	return summary
}

func (d Distribution) paddingTitle() string { return fmt.Sprint("padded in batches of ", d.batchSize) }

func (d Distribution) histogram(bins int) histogram {
	h := newHistogram(float64(d.shortest), float64(d.longest), dtype.Int64, bins)
	h.measure, h.noun = "length", "sequence"
	below := 0
	for bin := range h.counts {
		h.counts[bin] = d.shorterThan(int(h.start(bin+1))) - below
		below += h.counts[bin]
	}
	return h
}
