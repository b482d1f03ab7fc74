package main

import (
	"math"
	"slices"
)

// A timer makes some calls in a loop, and returns the seconds that they took.
type timer func(calls int) float64

// rounds is how often each side is timed, in turn. The least time stands, since a shared machine only ever adds to it.
const rounds = 2

func keepLeast(least *float64, seconds float64) {
	if *least == 0 || seconds < *least {
		*least = seconds
	}
}

// perCall returns the median of three batches' mean time of a call, so that memory management counts. A batch lasts
// about so many seconds. Memory that a process touches for the first time is slow, so batches go on until the last
// three are near the best. If they do not settle in time, the best batch stands.
func perCall(seconds timer, batch float64) float64 {
	best := estimate(seconds, batch)
	calls, spent := max(int(math.Round(batch/best)), 1), 0.0
	var means []float64
	for len(means) < 10 && spent < 30*batch {
		took := seconds(calls)
		means, spent = append(means, took/float64(calls)), spent+took
		best = min(best, took/float64(calls))
		if last := slices.Sorted(slices.Values(means[max(len(means)-3, 0):])); len(last) == 3 && last[2] <= 1.3*best {
			return last[1]
		}
	}
	return slices.Min(means)
}

// warmed makes the first calls, in which our pool grows to what an op needs. The peers' allocators have no such phase.
func warmed(seconds timer) timer {
	for calls, spent := 0, 0.0; calls < 6 && spent < 1.5; calls++ {
		spent += seconds(1)
	}
	return seconds
}

// estimate returns a rough time of a call, and warms it up.
func estimate(seconds timer, batch float64) float64 {
	best := math.Inf(1)
	for calls, spent := 1, 0.0; spent < batch || math.IsInf(best, 1); {
		took := seconds(calls)
		switch spent += took; {
		case took == 0: // the process has failed
			return batch
		case took < batch/8:
			calls *= 4
		default:
			best = min(best, took/float64(calls))
		}
	}
	return best
}
