package cpu

import (
	"runtime"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// sortShared is quicksort on all threads. It divides level by level until the parts can be shared out evenly, since
// threads that wait for each other at every division would spend much of their time so.
func sortShared[W word](words []W, tries int) {
	threads := runtime.GOMAXPROCS(0)
	enough := max(len(words)/(4*threads), grain(8), networkSize[W]())
	long, short := [][]W{words}, [][]W(nil)
	for ; len(long) > 0 && tries > 0; tries-- {
		sides, shares := make([][]W, 2*len(long)), threads/len(long)
		parallel(len(long), 1, func(k, _ int) {
			sides[2*k], sides[2*k+1] = divide(long[k], func(words []W, pivot W) int { return partitionShared(words, pivot, shares) })
		})
		long = nil
		for _, side := range sides {
			if len(side) > enough {
				long = append(long, side)
			} else {
				short = append(short, side)
			}
		}
	}
	parts, interrupt := slices.Concat(short, long), fault.NewWatch()
	slices.SortFunc(parts, func(a, b []W) int { return len(b) - len(a) })
	parallel(len(parts), 1, func(k, _ int) { sortWatched(parts[k], tries, interrupt) })
}

// sortWatched is quicksort that soon notices an interrupt.
func sortWatched[W word](words []W, tries int, interrupt fault.Watch) {
	if interrupt.Check(); tries == 0 || len(words) <= max(grain(1), networkSize[W]()) {
		quicksort(words, tries)
		return
	}
	lows, highs := divide(words, partition[W])
	sortWatched(lows, tries-1, interrupt)
	sortWatched(highs, tries-1, interrupt)
}

// partitionShared is partition on some threads. Each half is partitioned, and then the highs of the first change
// places with the lows of the second.
func partitionShared[W word](words []W, pivot W, threads int) int {
	if threads < 2 || len(words) <= 4*max(grain(sizeOf[W]()), networkSize[W]()) {
		return partition(words, pivot)
	}
	middle := len(words) / 2
	halves, lows := [2][]W{words[:middle], words[middle:]}, [2]int{}
	parallel(2, 1, func(k, _ int) { lows[k] = partitionShared(halves[k], pivot, threads/2) })
	n := min(middle-lows[0], lows[1])
	highs, strays := words[lows[0]:][:n], halves[1][lows[1]-n:][:n]
	parallel(n, grain(2*sizeOf[W]()), func(lo, hi int) {
		var room [512]W
		for a, b := highs[lo:hi], strays[lo:hi]; len(a) > 0; {
			k := copy(room[:], a)
			copy(a, b[:k])
			copy(b, room[:k])
			a, b = a[k:], b[k:]
		}
	})
	return lows[0] + lows[1]
}
