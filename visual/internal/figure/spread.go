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

// Distribution is the lengths of one level. Only totals leave their device.
type Distribution struct {
	name              string
	count             int
	lengths, below    device.Buffer // rising lengths, and the offsets of the sequences that have them, were those sorted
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
	d := Distribution{name: name, count: n, batchSize: usualBatch}
	if n == 0 {
		return d
	}
	if n <= usualBatch {
		d.batchSize = max(n/4, 2) // one batch would waste the same in any order
	}
	d.shortest, d.longest = device.Extent(lengths, device.Buffer{})
	d.lengths, d.below = tallied(lengths, d.longest)
	d.total = weigh(d.lengths, d.below)
	batches := scene.RunOffsets(lengths, d.batchSize)
	unsorted := weigh(device.Reduce(device.Greatest, lengths, batches, 1), batches)
	// Sorted batches start from the longest. A sequence is padded to a length if its batch starts with that.
	longer := device.Map(device.Sub, device.Constant(dev, dtype.Int64, n+d.batchSize-1), d.below)
	update(device.Div, longer, d.batchSize)
	update(device.Mul, longer, d.batchSize)
	update(device.Min, longer, n)
	sorted := -weigh(d.lengths, longer)
	d.paddings = [2]padding{{"unsorted", unsorted, unsorted - d.total}, {"sorted", sorted, sorted - d.total}}
	return d
}

// tallied returns rising lengths, and the offsets of the sequences that have them. It counts the short ones, and
// sorts the long ones, which are few beside their entries.
func tallied(lengths device.Buffer, longest int) (rising, below device.Buffer) {
	const long = 1 << 10
	dev := lengths.Device()
	if longest < long {
		return device.Iota(dev, longest+1, 0, 1), device.Scan(device.Count(lengths, longest+1))
	}
	counts := device.CountBy(lengths, long+1, func(part device.Buffer) device.Buffer { return device.MapConstant(device.Min, part, long) })
	isLong := device.Map(device.LessEqual, device.Constant(dev, dtype.Int64, long), lengths)
	rest := device.Rows(device.Trues(isLong)).Move(1, lengths)
	sorted := dev.Alloc(dtype.Int64, rest.Len())
	dev.SortValues(sorted, rest, device.Iota(dev, 2, 0, rest.Len()), false)
	return device.Join(device.Iota(dev, long, 0, 1), sorted), device.Scan(device.Join(counts.Slice(0, long), device.Iota(dev, rest.Len(), 1, 0)))
}

// weigh adds up the lengths, each times the step that offsets take there.
func weigh(lengths, offsets device.Buffer) int {
	return device.Fold(device.Sum, device.Map(device.Mul, lengths, device.Lengths(offsets)), 1).Int(0)
}

// shorterThan counts the sequences below a length.
func (d Distribution) shorterThan(length int) int {
	return d.below.Int(sort.Search(d.lengths.Len(), func(i int) bool { return d.lengths.Int(i) >= length }))
}

// lengthAt returns the length that has a rank, from the shortest.
func (d Distribution) lengthAt(rank int) int {
	return d.lengths.Int(sort.Search(d.lengths.Len(), func(i int) bool { return d.below.Int(i+1) > rank }))
}

func (p padding) String() string {
	return fmt.Sprintf("%s, %s wasted (%.1f%%)",
		styled.Counted(p.slots, "slot"), styled.Count(p.waste), 100*float64(p.waste)/float64(max(p.slots, 1)))
}

func (d Distribution) mostSlots() int { return max(d.paddings[0].slots, d.paddings[1].slots, 1) }

func (d Distribution) title() string {
	return d.name + ": " + styled.Counted(d.count, "sequence")
}

func (d Distribution) summary() string {
	n := d.count
	summary := fmt.Sprintf("shortest %s, median %g, mean %.1f, longest %s", styled.Count(d.shortest),
		float64(d.lengthAt(n/2)+d.lengthAt((n-1)/2))/2, float64(d.total)/float64(n), styled.Count(d.longest))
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
