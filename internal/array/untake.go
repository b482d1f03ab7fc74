package array

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/trace"
)

// untake is the gradient of every op that moves rows: each row's cotangent is added where the row came from.
// Sizes counts the elements of each source. Origins is as for take.
func untake(runs device.Runs, origins device.Buffer, width int, sizes []int) func(device.Buffer, trace.Inputs) {
	return func(cotangent device.Buffer, inputs trace.Inputs) {
		dev, size := cotangent.Device(), total(sizes)
		if joined, ok := moveBack(runs, origins, width, cotangent, size); ok {
			unjoin(sizes)(joined, inputs)
			return
		}
		switch {
		case len(sizes) == 1:
			inputs.AddRows(0, runs.Indices(), cotangent, width)
		case len(sizes) == 2 && !inputs.Wants(1): // a fill, which may have gone to most places
			rows := runs.Singly()
			wanted := device.MapConstant(device.Less, rows.Starts, sizes[0]/max(width, 1)-rows.Shift)
			kept := device.Rows(device.Trues(wanted))
			rows.Starts, rows.Total = kept.Move(1, rows.Starts), kept.Total
			inputs.AddRows(0, rows.Indices(), kept.Move(width, cotangent), width)
		default:
			joined := dev.Alloc(cotangent.DType(), size)
			dev.ScatterAdd(joined, device.Buffer{}, runs.Indices(), cotangent, width)
			unjoin(sizes)(joined, inputs)
		}
	}
}

// moveBack returns the cotangent of size elements of sources as one more move of runs, with zeros in the gaps between them.
// It reports false if runs overlap, or if they are so short, or cover so little, that an index for each row costs less.
func moveBack(runs device.Runs, origins device.Buffer, width int, cotangent device.Buffer, size int) (device.Buffer, bool) {
	const shortestMean, fewest, leastShare = 6, 4096, 4 // elements in a run, and in all; and one in so many of the sources'
	dev, n := cotangent.Device(), runs.Starts.Len()
	if !runs.Bounds.Present() || cotangent.Len() < max(shortestMean*n, fewest, size/leastShare) {
		return device.Buffer{}, false
	}
	places, lengths, starts := runs.Bounds.Starts(), device.Lengths(runs.Bounds), runs.Starts
	if least, _ := device.LengthRange(starts); least < 0 {
		order := device.Rows(sourceOrder(starts, lengths, origins))
		if order.Total < n {
			return device.Buffer{}, false
		}
		places, lengths, starts = order.Move(1, places), order.Move(1, lengths), order.Move(1, starts)
	}
	if cotangent.Len() == size { // so the runs either overlap or leave no gap
		plan := device.Spans(places, lengths)
		if least, greatest := device.Extent(plan.Bounds.Starts(), starts); least != runs.Shift || greatest != runs.Shift {
			return device.Buffer{}, false
		}
		return plan.Move(width, cotangent), true
	}
	// Gap i comes before run i, and the last one after all.
	edge := func(row int) device.Buffer { return device.Constant(dev, dtype.Int64, row-runs.Shift) }
	gaps := device.Map(device.Sub, device.Join(starts, edge(size/width)), device.Join(edge(0), device.Map(device.Add, starts, lengths)))
	narrowest, widest := device.Extent(gaps, device.Buffer{})
	if narrowest < 0 {
		return device.Buffer{}, false
	}
	inTurn := func(ofGaps, ofRuns device.Buffer) device.Buffer {
		return device.Transposed(device.Join(ofGaps, ofRuns, ofGaps.Slice(0, 1)), 2, n+1).Slice(0, 2*n+1)
	}
	plan := device.Spans(inTurn(device.Iota(dev, n+1, runs.Total, 0), places), inTurn(gaps, lengths))
	return plan.Move(width, cotangent, device.Filled(dev, cotangent.DType(), widest*width, 0)), true
}

// sourceOrder returns the numbers of runs in the order of their starts. Of runs with one origin, it keeps one.
func sourceOrder(starts, lengths, origins device.Buffer) device.Buffer {
	const sparsest = 8 // origins that are further apart are quicker sorted than given a place each
	dev, n := starts.Device(), starts.Len()
	if least, greatest := device.Extent(origins, device.Buffer{}); origins.Present() && least >= 0 && greatest < sparsest*n {
		order := device.LastPositions(origins, greatest+1)
		if lowest, _ := device.Extent(order, device.Buffer{}); lowest >= 0 {
			return order
		}
		taken := device.Map(device.Less, device.Constant(dev, dtype.Int64, -1), order)
		return device.Rows(device.Trues(taken)).Move(1, order)
	}
	keys := device.Map(device.Add, starts, starts)
	dev.Map(device.Add, keys, keys, device.MapConstant(device.Min, lengths, 1)) // an empty run goes before one that starts with it
	return device.StableOrder(keys)
}
