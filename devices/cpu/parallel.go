package cpu

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// taskBytes is the work in one task: enough to repay waking a thread, and little enough to stop soon
// after an interrupt. Tests lower it to reach the seams between tasks with small inputs.
var taskBytes = 256 << 10

// grain returns how many units of the given size make a task.
func grain(unitBytes int) int { return max(taskBytes/max(unitBytes, 1), 1) }

// parallel calls work on consecutive ranges of step units that cover [0, n). The ranges do not depend on
// the number of threads, and so neither do the results.
func parallel(n, step int, work func(lo, hi int)) {
	if n > step {
		(&errand{work: work, n: n, step: step, tasks: (n + step - 1) / step, interrupt: fault.NewWatch()}).run()
	} else if n > 0 {
		work(0, n)
	}
}

// share is parallel for a plain function and its argument, which saves a small job from allocating a closure.
func share[Job any](n, step int, job Job, work func(job Job, lo, hi int)) {
	if n > step {
		bound := job
		parallel(n, step, func(lo, hi int) { work(bound, lo, hi) })
	} else if n > 0 {
		work(job, 0, n)
	}
}

// oneTask reports whether the sequences are too little to share out.
func oneTask(offsets []int, rowBytes int) bool {
	return offsets[len(offsets)-1]+len(offsets)-1 <= grain(rowBytes)
}

// parallelSequences calls work on ranges of sequences that hold about the same number of bytes,
// counting a row for each sequence, so that empty ones are shared out too.
func parallelSequences(offsets []int, rowBytes int, work func(lo, hi int)) {
	n := len(offsets) - 1
	if oneTask(offsets, rowBytes) {
		if n > 0 {
			work(0, n)
		}
		return
	}
	find := func(at int) int { return sort.Search(n, func(s int) bool { return offsets[s]+s >= at }) }
	parallel(offsets[n]+n, grain(rowBytes), func(lo, hi int) {
		if first, end := find(lo), find(hi); first < end {
			work(first, end)
		}
	})
}

// parallelPieces is parallelSequences for work that can split a sequence. One that is worth several tasks
// goes to long instead, which shares out its rows.
func parallelPieces(offsets []int, rowBytes int, work func(lo, hi int), long func(s int)) {
	parallelSequences(offsets, rowBytes, func(lo, hi int) {
		// Only a task's last sequence can be longer than the task.
		if offsets[hi]-offsets[hi-1] <= 4*pieceRows(rowBytes) {
			work(lo, hi)
			return
		}
		if lo < hi-1 {
			work(lo, hi-1)
		}
		long(hi - 1)
	})
}

// pieceRows is the rows in a piece of a long sequence: enough that a row for each piece is little memory.
func pieceRows(rowBytes int) int { return max(grain(rowBytes), 16) }

// serial is parallel on one thread, in order.
func serial(n, step int, work func(lo, hi int)) {
	interrupt := fault.NewWatch()
	for lo := 0; lo < n; lo += step {
		interrupt.Check()
		work(lo, min(lo+step, n))
	}
}
