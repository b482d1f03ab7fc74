package ops

import "github.com/tensorrepl/tensorrepl/internal/device"

// leading returns the positions of the first k values of each sequence in stable descending order. Those lie in the
// k leading chunks, judged by their greatest values, so little of a long sequence is sorted.
func leading(values, offsets device.Buffer, k int) (positions, bounds device.Buffer) {
	const chunk = 16
	if _, longest := device.LengthRange(offsets); longest/(2*chunk) <= k {
		first := device.Spans(offsets.Starts(), device.MapConstant(device.Min, device.Lengths(offsets), k))
		return first.Move(1, sequenceOrder(values, offsets, Descending)), first.Bounds
	}
	groups, edges := chunks(offsets, chunk)
	best, groups := leadingInOrder(device.Reduce(device.Greatest, values, edges, 1), groups, k)
	kept := chunksAt(edges, best)
	return leadingAmong(kept, kept.Move(1, values), groups, k)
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
	positions, bounds = leading(values, lookUp(kept.Bounds, groups), k)
	return lookUp(kept.Indices(), positions), bounds
}
