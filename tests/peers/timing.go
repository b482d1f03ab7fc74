package main

import (
	"math"
	"slices"
)

// A timer makes some calls in a loop, and returns the seconds that they took.
type timer func(calls int) float64

// perCall returns the median of five batches' mean time of a call, so that memory management counts. A batch lasts
// about so many seconds. Calls that take far longer than that get three batches.
func perCall(seconds timer, batch float64) float64 {
	each := estimate(seconds, batch)
	calls, means := max(int(math.Round(batch/each)), 1), make([]float64, 5)
	if each > 3*batch {
		means = means[:3]
	}
	for k := range means {
		means[k] = seconds(calls) / float64(calls)
	}
	slices.Sort(means)
	return means[len(means)/2]
}

// estimate returns a rough time of a call, and warms it up.
func estimate(seconds timer, batch float64) float64 {
	best := math.Inf(1)
	for calls, spent := 1, 0.0; spent < batch; {
		took := seconds(calls)
		if took == 0 { // the process has failed
			return batch
		}
		best, spent = min(best, took/float64(calls)), spent+took
		if took < batch/8 {
			calls *= 4
		}
	}
	return best
}
