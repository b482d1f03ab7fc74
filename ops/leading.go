package ops

import "github.com/tensorrepl/tensorrepl/internal/device"

// leading returns the positions of the first k floats of each sequence in stable descending order. Those lie in the
// k leading chunks, judged by their greatest values, so little of a long sequence is sorted.
func leading(values, offsets device.Buffer, k int) (positions, bounds device.Buffer) {
	const chunk = 16
	if _, longest := device.LengthRange(offsets); longest/(2*chunk) <= k {
		return sortedFirst(values, offsets, k)
	}
	groups, edges := chunks(offsets, chunk)
	best, groups := leadingInOrder(device.Reduce(device.Greatest, values, edges, 1), groups, k)
	kept := chunksAt(edges, best)
	return leadingAmong(kept, kept.Move(1, values), groups, k)
}

// sortedFirst is leading by sorting all.
func sortedFirst(values, offsets device.Buffer, k int) (positions, bounds device.Buffer) {
	first := device.Spans(offsets.Starts(), device.MapConstant(device.Min, device.Lengths(offsets), k))
	return first.Move(1, sequenceOrder(values, offsets, Descending)), first.Bounds
}

// leadingInOrder is leading with the positions ascending, so that ties among what they lead to keep their order.
func leadingInOrder(values, offsets device.Buffer, k int) (positions, bounds device.Buffer) {
	positions, bounds = leading(values, offsets, k)
	return sortedValues(positions, bounds, Ascending), bounds
}

// chunksAt returns the plan that takes some of the chunks between edges.
func chunksAt(edges, some device.Buffer) device.Runs {
	starts := lookUp(edges, some)
	return device.Spans(starts, sub(lookUp(edges.Ends(), some), starts))
}

// leadingAmong is leading for the values of kept chunks, of which groups makes sequences. It gives their former positions.
func leadingAmong(kept device.Runs, values, groups device.Buffer, k int) (positions, bounds device.Buffer) {
	// With k chunks, k values are at least the least of their greatest, so what is below that needs no sorting.
	floors := device.Reduce(device.Least, device.Reduce(device.Greatest, values, kept.Bounds, 1), groups, 1)
	floors = device.Select(device.MapConstant(device.Less, device.Lengths(groups), k), infinity(values, -1), floors)
	offsets, rest := compacted(kept.Bounds, not(device.Spread(device.Less, values, floors, lookUp(kept.Bounds, groups))))
	positions, bounds = sortedFirst(lookUp(values, rest), lookUp(offsets, groups), k)
	return lookUp(device.Spread(device.Add, rest, sub(kept.Starts, kept.Bounds.Starts()), offsets), positions), bounds
}
