package soak_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var cells = flag.Int("cells", 1500, "mixed cells for the kernel; a full soak is 20000")

func TestOneKernelTakesManyMixedCells(t *testing.T) {
	t.Parallel()
	c, r := launch(t), rand.New(rand.NewPCG(*seed, 0))
	c.run(prelude)
	const stages = 5
	var usages []usage
	for stage := range stages {
		for range *cells / stages {
			c.use(r)
		}
		usages = append(usages, c.usage())
		t.Logf("after %d cells: %+v", (stage+1)**cells/stages, usages[stage])
	}

	// The first stage loads packages and fills caches. After that only two things grow, by a
	// hundred bytes or two a cell: the history of the cells' text, and run-time types, which Go never frees.
	first, last, later := usages[0], usages[stages-1], *cells-*cells/stages
	c.awaitRest(last.worker, 64<<20+4*last.workerHeap)
	fresh := launch(t)
	fresh.run(prelude)
	for _, measure := range []struct {
		name                  string
		before, after, margin int
	}{
		{"the worker's live heap", first.workerHeap, last.workerHeap, 2<<20 + 200*later},
		{"the worker's goroutines", first.workerGoroutines, last.workerGoroutines, 3},
		{"the worker's descriptors", first.workerDescriptors, last.workerDescriptors, 0},
		{"the front's resident memory", first.frontMemory, last.frontMemory, 8<<20 + 300*later},
		{"the front's descriptors", first.frontDescriptors, last.frontDescriptors, 3},
		{"the front's goroutines", fresh.lastGoroutines(), c.lastGoroutines(), 6},
	} {
		if measure.before <= 0 || measure.after > measure.before+measure.margin {
			t.Errorf("%s went from %d to %d", measure.name, measure.before, measure.after)
		}
	}
}

// use runs one cell and checks its reply and output, now and then with what else a front end does.
func (c *client) use(r *rand.Rand) {
	s := draw(r)
	if r.IntN(100) == 0 {
		c.reconnect()
	}
	if r.IntN(20) == 0 {
		kind := []string{"complete_request", "inspect_request", "is_complete_request", "kernel_info_request"}[r.IntN(4)]
		c.reply(c.shell, c.send(c.shell, kind, object{"code": s.code, "cursor_pos": r.IntN(len(s.code))}))
	}
	id, shown := c.execute(s.code), ""
	if s.ends == interrupted {
		shown = c.shown(id, s.shows)
		if r.IntN(2) == 0 { // the reply must find the new connection
			c.reconnect()
		}
		c.reply(c.control, c.send(c.control, "interrupt_request", object{}))
	}
	ends, _ := c.reply(c.shell, id)["ename"].(string)
	if shown += c.shown(id, ""); ends != s.ends || !strings.Contains(shown, s.shows) {
		c.t.Fatalf("%s\nended with %q and showed %.1000s\nwant %q and %s", s.code, ends, shown, s.ends, s.shows)
	}
}

// awaitRest waits for the idle worker to give back the buffers that it keeps for reuse, which is most of what it holds.
func (c *client) awaitRest(worker, limit int) {
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		if memory, _ := c.holdings(worker); memory < limit {
			c.t.Logf("at rest the worker holds %d bytes", memory)
			return
		} else if time.Now().After(deadline) {
			c.t.Fatalf("the idle worker still holds %d bytes", memory)
		}
	}
}

// usage is what the kernel's two processes hold.
type usage struct {
	worker                                                        int // its process id
	workerHeap, workerMemory, workerGoroutines, workerDescriptors int
	frontMemory, frontDescriptors                                 int
}

// report prints the heap without its large objects, among which are the spare buffers.
const report = `import ("os"; "runtime")
var stats runtime.MemStats
runtime.GC(); runtime.GC(); runtime.ReadMemStats(&stats)
var small uint64
for _, class := range stats.BySize { small += uint64(class.Size) * (class.Mallocs - class.Frees) }
fmt.Println(os.Getpid(), small, runtime.NumGoroutine())`

func (c *client) usage() (u usage) {
	if _, err := fmt.Sscan(c.run(report), &u.worker, &u.workerHeap, &u.workerGoroutines); err != nil {
		c.t.Fatal(err)
	}
	u.workerMemory, u.workerDescriptors = c.holdings(u.worker)
	u.frontMemory, u.frontDescriptors = c.holdings(c.kernel.Process.Pid)
	return u
}

// holdings returns a process's resident bytes, without those of its program, and counts its descriptors.
func (c *client) holdings(pid int) (memory, descriptors int) {
	status, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/status"))
	open, err := os.ReadDir(fmt.Sprint("/proc/", pid, "/fd"))
	if err != nil {
		c.t.Fatal(err)
	}
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))
	return kilobytes << 10, len(open)
}

// lastGoroutines ends the front process, and counts the goroutines that are not the runtime's.
func (c *client) lastGoroutines() int {
	stacks := c.quit()
	return strings.Count(stacks, "\ncreated by ") - strings.Count(stacks, "\ncreated by runtime.")
}
