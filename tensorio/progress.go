package tensorio

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

const (
	progressDelay    = time.Second // that a load runs before it shows progress
	progressInterval = 100 * time.Millisecond
)

// ProgressBar shows how far a load is.
type ProgressBar interface {
	Add(n int)
	Done()
}

var progressHook atomic.Pointer[func(string, int) ProgressBar]

// ShowProgress has each load that takes over a second report to a bar from start, in megabytes of the file.
// The prompt and the kernel call it; nil turns the reports off.
func ShowProgress(start func(label string, total int) ProgressBar) { progressHook.Store(&start) }

// reportProgress reports on the reading of f until the function that it returns is called.
// The bar fills only if the load is complete, since work remains after the last byte is read.
func reportProgress(path string, f *source.File) (stop func(complete bool)) {
	start := progressHook.Load()
	if start == nil || *start == nil {
		return func(bool) {}
	}
	megabytes := func(size int) int { return (size + 1e6 - 1) / 1e6 }
	total, ended, completed := megabytes(f.Size()), make(chan struct{}), false
	wait := func(d time.Duration) (running bool) {
		select {
		case <-ended:
			return false
		case <-time.After(d):
			return true
		}
	}
	var reporter sync.WaitGroup
	reporter.Go(func() {
		if !wait(progressDelay) {
			return
		}
		bar := (*start)(fmt.Sprintf("%q (MB)", filepath.Base(path)), total)
		defer bar.Done()
		for shown, running := 0, true; running; {
			running = wait(progressInterval)
			done := min(megabytes(f.Progress()), max(total-1, 0))
			if !running && completed {
				done = total
			}
			bar.Add(done - shown)
			shown = done
		}
	})
	return func(complete bool) {
		completed = complete
		close(ended)
		reporter.Wait()
	}
}
